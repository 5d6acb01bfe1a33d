from duanwen.jobs import job
from duanwen.prediction.conll import write_texts

with job(snakemake):
    write_texts(snakemake.input.file, snakemake.output.texts, snakemake.params.encoding)
