from duanwen.knowledge.vectors import filter_vectors
from duanwen.pipeline.jobs import job
from duanwen.text.sentences import read_strings

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    filter_vectors(params.vectors, outputs.vectors, lexicon=inputs.table, texts=read_strings(inputs.labelled))
