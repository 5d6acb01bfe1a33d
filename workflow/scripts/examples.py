from duanwen.pipeline.jobs import job
from duanwen.recognition.examples.make import write_examples

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_examples(inputs.labelled, inputs.lexicon, inputs.table, **dict(outputs), **dict(params))
