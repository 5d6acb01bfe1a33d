from duanwen.jobs import job
from duanwen.knowledge.wikidata import read_dump

with job(snakemake):
    read_dump(
        snakemake.input.dump,
        snakemake.output.entities,
        languages=snakemake.params.languages,
        threads=snakemake.threads,
    )
