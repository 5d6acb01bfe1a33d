from duanwen.pipeline.jobs import job
from duanwen.recognition.prediction.files import write_texts

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_texts(params.file, outputs.texts)
