from duanwen.linking.vectors import store_entity_vectors
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake) as running:
    store_entity_vectors(
        inputs.base, inputs.encoder, outputs.vectors, length=params.length, checkpoint=running.checkpoint
    )
