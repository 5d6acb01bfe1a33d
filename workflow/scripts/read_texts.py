from duanwen.pipeline.jobs import job
from duanwen.recognition.prediction.conll import write_texts

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_texts(params.file, outputs.texts, params.file.encoding)
