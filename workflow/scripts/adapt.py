from pathlib import Path

from duanwen.adapt.run import adapt
from duanwen.corpus.sentences import read_sentences, read_strings
from duanwen.jobs import job
from duanwen.recipe import Recipe
from duanwen.recogniser import Parts
from duanwen.tagger.held_out import StoredExamples

with job(snakemake):
    inputs = snakemake.input
    adapt(
        Parts.of(dict(inputs)),
        Parts.of(dict(inputs) | dict(snakemake.output)),
        base=StoredExamples.open(inputs.examples, inputs.states, inputs.matcher, inputs.vectors),
        labelled=read_sentences(inputs.labelled) if inputs.get("labelled") else [],
        labelled_types=snakemake.params.labelled_types,
        unlabelled=read_strings(inputs.unlabelled) if inputs.get("unlabelled") else [],
        recipe=Recipe(**snakemake.params.recipe),
        encoders=Path("results/encoders"),
        seed=snakemake.params.seed,
    )
