from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.jobs import job

with job(snakemake):
    prepare_encoder(EncoderSettings(**snakemake.params.encoder), snakemake.output.encoder)
