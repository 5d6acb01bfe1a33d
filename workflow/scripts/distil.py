from pathlib import Path

from duanwen.corpus.sentences import read_sentences, read_strings
from duanwen.distil.settings import DistilSettings
from duanwen.distil.student import distil
from duanwen.jobs import job
from duanwen.recogniser import Parts

with job(snakemake):
    inputs = snakemake.input
    distil(
        Parts.of(dict(inputs)),
        Parts.of(dict(inputs) | dict(snakemake.output)),
        examples=read_sentences(inputs.examples),
        domain=[text for path in inputs.domain for text in read_strings(path)],
        names=inputs.lexicon,
        settings=DistilSettings(**snakemake.params.distil),
        encoders=Path("results/encoders"),
        seed=snakemake.params.seed,
    )
