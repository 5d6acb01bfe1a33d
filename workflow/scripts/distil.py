from duanwen.pipeline.jobs import job
from duanwen.recognition.distil.student import distil
from duanwen.text.sentences import read_sentences, read_strings

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    distil(
        params.teacher,
        params.teacher.with_paths(dict(outputs)),
        examples=read_sentences(inputs.examples),
        domain=[text for path in params.samples.values() for text in read_strings(path)],
        names=inputs.table,
        settings=params.distil,
        seed=params.seed,
    )
