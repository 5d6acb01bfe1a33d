from duanwen.pipeline.jobs import job
from duanwen.recognition.adapt.domain import read_sample
from duanwen.recognition.labels import types_of
from duanwen.text.sentences import read_sentences, write_sentences

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake):
    types = types_of(read_sentences(inputs.training))
    write_sentences(
        read_sample(params.adapt, wildcards.sample, types=types, seed=params.seed), outputs.sample
    )
