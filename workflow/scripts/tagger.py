from duanwen.pipeline.jobs import job
from duanwen.recognition.labels import types_of
from duanwen.recognition.tagger.train import Examples, train_tagger
from duanwen.text.sentences import read_sentences

inputs, outputs, params, wildcards = snakemake.input, snakemake.output, snakemake.params, snakemake.wildcards

with job(snakemake) as running:
    train_tagger(
        [Examples.open(inputs.examples, [*inputs.states, inputs.inputs])],
        outputs.tagger,
        name=wildcards.variant,
        fold=int(wildcards.fold),
        types=types_of(read_sentences(inputs.sentences)),
        checkpoint=running.checkpoint,
        **dict(params),
    )
