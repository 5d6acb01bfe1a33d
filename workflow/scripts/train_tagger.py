from pathlib import Path

import numpy as np

from duanwen.corpus.labels import types_of
from duanwen.corpus.sentences import read_sentences
from duanwen.jobs import checkpoint_of, job
from duanwen.tagger.settings import Training, Variant
from duanwen.tagger.train import Examples, train_tagger

with job(snakemake):
    inputs, training = snakemake.input, Training(**snakemake.params.training)
    arrays = [np.load(path, mmap_mode="r") for path in (*inputs.states, inputs.inputs)]
    train_tagger(
        [Examples(read_sentences(inputs.examples), arrays)],
        snakemake.output.tagger,
        name=snakemake.wildcards.variant,
        variant=Variant(**snakemake.params.variant),
        fold=int(snakemake.wildcards.fold),
        types=types_of(read_sentences(inputs.sentences)),
        training=training,
        seed=snakemake.params.seed,
        encoder=Path(inputs.encoder) if inputs.encoder else None,
        checkpoint=checkpoint_of(snakemake) if training.fine_tune else None,
    )
