from duanwen.knowledge.wikidata import read_dump
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    read_dump(params.dump, outputs.entities, languages=params.languages, threads=snakemake.threads)
