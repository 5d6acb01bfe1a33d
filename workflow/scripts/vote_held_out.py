from pathlib import Path

from duanwen.jobs import job
from duanwen.tagger.held_out import StoredExamples

with job(snakemake):
    inputs = snakemake.input
    stored = StoredExamples.open(inputs.examples, inputs.states, inputs.matcher, inputs.vectors)
    stored.vote_held_out(list(map(Path, inputs.taggers))).write(snakemake.output.votes)
