from duanwen.pipeline.jobs import job
from duanwen.recognition.tagger.held_out import StoredExamples

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    stored = StoredExamples.open(inputs.examples, params.states, params.parts)
    stored.vote_held_out(params.parts.taggers).write(outputs.votes)
