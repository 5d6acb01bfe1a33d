from duanwen.formats.ccks import read_documents
from duanwen.linking.detection import write_texts
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_texts(read_documents(params.file, params.file.encoding), outputs.texts)
