from duanwen.jobs import job
from duanwen.linking.vectors import store_entity_vectors

with job(snakemake):
    store_entity_vectors(
        snakemake.input.base,
        snakemake.input.encoder,
        snakemake.output.vectors,
        length=snakemake.params.length,
    )
