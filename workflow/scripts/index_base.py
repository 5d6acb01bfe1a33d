from duanwen.linking.base import index_base
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    index_base(params.kb, outputs.base, popularity=params.popularity)
