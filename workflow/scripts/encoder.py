from duanwen.encoder.prepare import prepare_encoder
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    prepare_encoder(params.encoder, outputs.encoder)
