from duanwen.jobs import job
from duanwen.linking.base import index_base

with job(snakemake):
    index_base(
        snakemake.input.kb,
        snakemake.output.base,
        popularity=snakemake.input.popularity or None,
        encoding=snakemake.params.encoding,
    )
