from duanwen.pipeline.jobs import job
from duanwen.recognition.adapt.run import adapt
from duanwen.recognition.tagger.held_out import StoredExamples
from duanwen.text.sentences import read_sentences

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    adapt(
        params.first,
        params.first.with_paths(dict(outputs)),
        base=StoredExamples.open(inputs.examples, params.states, params.first),
        **{sample: read_sentences(path) for sample, path in params.samples.items()},
        labelled_types=params.labelled_types,
        taggers=params.taggers,
        templates=params.templates,
        seed=params.seed,
    )
