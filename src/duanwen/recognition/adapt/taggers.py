"""Train each tagger on, with the domain's sentences and a sample of what it has learned from."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from duanwen.recognition.parts import Parts
from duanwen.recognition.tagger.held_out import StoredExamples
from duanwen.recognition.tagger.saved import TaggerInfo
from duanwen.recognition.tagger.settings import TaggerSettings
from duanwen.recognition.tagger.train import Examples, train_tagger

_EPOCHS = 3
# As shares of the first training's learning rate, and of the number of the domain's examples.
_RATE, _REPLAY = 0.5, 0.5


def continue_taggers(
    first: Parts,
    folders: Sequence[Path],
    *,
    base: StoredExamples,
    domain: StoredExamples,
    settings: TaggerSettings,
    seed: int,
) -> None:
    """Each still holds out its fold, of the domain's sentences too."""
    wanted = min(round(_REPLAY * _EPOCHS * len(domain.examples)), len(base.examples))
    replayed = np.array(sorted(random.Random(seed).sample(range(len(base.examples)), wanted)), int)
    sources = [(domain, np.arange(len(domain.examples)), 1.0), (base, replayed, 1 / _EPOCHS)]
    loaded = [
        ([stored.examples[n] for n in numbers], *stored.load(numbers), share)
        for stored, numbers, share in sources
    ]
    before = settings.training
    training = before.model_copy(update={"epochs": _EPOCHS, "learning_rate": _RATE * before.learning_rate})
    parts: dict[str, list[Examples]] = {}
    for start, folder in zip(first.taggers, folders, strict=True):
        info = TaggerInfo.read(start)
        if info.variant not in parts:
            parts = {
                info.variant: [
                    Examples(
                        examples,
                        [*([states[info.encoder]] if info.encoder else []), analysis.features(info.inputs)],
                        share,
                    )
                    for examples, analysis, states, share in loaded
                ]
            }
        encoder = first.encoders[info.encoder] if info.encoder else start / "encoder"
        train_tagger(
            parts[info.variant],
            folder,
            name=info.variant,
            variant=settings.variants[info.variant],
            fold=info.fold,
            types=info.types,
            training=training,
            seed=seed,
            encoder=encoder if "encoder" in info.inputs else None,
            start=start,
        )
