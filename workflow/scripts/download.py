from duanwen.knowledge.download import download
from duanwen.pipeline.jobs import reported

outputs, params = snakemake.output, snakemake.params

with reported(snakemake):
    download(params.source, outputs.file)
