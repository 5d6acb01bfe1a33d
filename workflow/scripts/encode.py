from duanwen.encoder.states import Encoder
from duanwen.pipeline.jobs import job
from duanwen.text.sentences import read_strings

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake) as running:
    Encoder(inputs.encoder).store(read_strings(inputs.examples), outputs.states, running.checkpoint)
