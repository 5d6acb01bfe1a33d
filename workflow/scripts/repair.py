from pathlib import Path

import numpy as np

from duanwen.corpus.labels import types_of
from duanwen.corpus.sentences import write_sentences
from duanwen.jobs import job
from duanwen.ranker.memory import Memory
from duanwen.tagger.held_out import StoredExamples
from duanwen.tagger.repair import apply_changes, find_changes, write_changes

with job(snakemake):
    inputs = snakemake.input
    stored = StoredExamples.open(inputs.examples, inputs.states, inputs.matcher, inputs.vectors)
    real = np.flatnonzero([not example.made for example in stored.examples])
    votes = stored.vote(list(map(Path, inputs.taggers)), real, Memory.load(Path(inputs.memory)).was_labelled)
    changes = find_changes(stored.examples, votes, types_of(stored.examples))
    write_sentences(apply_changes(stored.examples, changes), snakemake.output.examples)
    write_changes(stored.examples, changes, snakemake.output.changes)
