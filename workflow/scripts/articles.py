from duanwen.knowledge.wikipedia import read_articles
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    read_articles(params.dump, outputs.articles)
