from duanwen.jobs import job
from duanwen.linking.ccks import read_documents
from duanwen.linking.detection import write_texts

with job(snakemake):
    write_texts(read_documents(snakemake.input.file, snakemake.params.encoding), snakemake.output.texts)
