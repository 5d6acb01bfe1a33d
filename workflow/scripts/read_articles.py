from duanwen.jobs import job
from duanwen.knowledge.wikipedia import read_articles

with job(snakemake):
    read_articles(snakemake.input.dump, snakemake.output.articles)
