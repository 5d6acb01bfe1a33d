"""Train one tagger: a fold of a variant."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors.torch import load_model, save_model

from duanwen.compute.arrays import map_array
from duanwen.compute.batches import equal_length_batches
from duanwen.compute.devices import best_device, export_onnx, set_threads
from duanwen.compute.runtime import thread_count
from duanwen.compute.training import fit
from duanwen.encoder.pieces import EncoderInfo, Splitter
from duanwen.files import StrPath, atomic_folder
from duanwen.recognition.labels import unit_spans
from duanwen.recognition.tagger.inputs import Characters
from duanwen.recognition.tagger.network import CrfLoss, TaggerNetwork
from duanwen.recognition.tagger.saved import TRAINING_WEIGHTS, TaggerInfo
from duanwen.recognition.tagger.settings import Training, Variant
from duanwen.recognition.tagger.targets import targets
from duanwen.text.sentences import Sentence, read_sentences
from duanwen.text.units import Text, unit_offsets

_MAX_BATCH_UNITS = 8192
_MIN_STEPS, _MIN_EPOCHS, _MAX_EPOCHS = 1500, 5, 30


@dataclass
class Examples:
    """Sentences with their stored inputs: arrays that have a row for each unit, the encoder's first."""

    sentences: Sequence[Sentence]
    arrays: Sequence[np.ndarray]
    share: float = 1.0
    """How much of it each epoch draws."""

    @classmethod
    def open(cls, sentences: StrPath, arrays: Sequence[StrPath]) -> "Examples":
        return cls(read_sentences(sentences), list(map(map_array, arrays)))


class _Prepared:
    def __init__(self, examples: Examples, variant: Variant, types: list[str], held_out: int) -> None:
        sentences = examples.sentences
        self.arrays, self.share = [np.asarray(array) for array in examples.arrays], examples.share
        self.texts = [Text(sentence.text) for sentence in sentences]
        self.offsets = unit_offsets(self.texts)
        self.usable = [n for n, sentence in enumerate(sentences) if sentence.fold != held_out]
        gold = unit_spans(self.texts, (sentence.spans for sentence in sentences), types)
        unknown = unit_spans(self.texts, (sentence.unknown for sentence in sentences), types)
        self.targets = targets(variant.decoder, gold, unknown, offsets=self.offsets, types=len(types))


def train_tagger(
    parts: Sequence[Examples],
    folder: StrPath,
    *,
    name: str,
    variant: Variant,
    fold: int,
    types: list[str],
    training: Training,
    seed: int,
    encoder: Path | None = None,
    start: Path | None = None,
    checkpoint: Path | None = None,
) -> None:
    """Train on all but the sentences of `fold`, from scratch or on from the tagger in `start`.

    `encoder` is the folder of the encoder behind the stored states, or of the one to fine-tune.
    """
    seed = random.Random(f"{seed} {name} {fold}").getrandbits(32)
    torch.manual_seed(seed)
    device = best_device(for_encoder=bool(encoder and training.fine_tune))
    # A head's operations are too small to gain from more threads.
    set_threads(thread_count() if training.fine_tune else 1)
    data = [_Prepared(part, variant, types, fold) for part in parts]
    vocabulary = TaggerInfo.read(start).characters if start else _vocabulary(data, variant)
    characters = [Characters(vocabulary).ids(part.texts) for part in data]
    width, tuned = sum(array.shape[1] for array in data[0].arrays), None
    if encoder and training.fine_tune:
        from duanwen.encoder.network import EncoderNetwork

        Splitter(encoder).check_vocabulary(data[0].texts)
        tuned = EncoderNetwork(start / "encoder" if start else encoder).to(device)
        width += EncoderInfo.read(encoder).dimension
    network = TaggerNetwork(
        variant,
        types=len(types),
        features=width,
        characters=len(vocabulary),
        hidden=training.hidden,
        dropout=training.dropout,
    )
    if start:
        load_model(network, start / TRAINING_WEIGHTS)
    network.to(device)

    def batches(shuffler: random.Random) -> list[list[tuple[int, int]]]:
        drawn = [
            (number, sentence)
            for number, part in enumerate(data)
            for sentence in shuffler.sample(part.usable, math.ceil(part.share * len(part.usable)))
        ]
        shuffler.shuffle(drawn)
        lengths = (len(data[number].texts[sentence]) for number, sentence in drawn)
        dealt = [
            [drawn[position] for position in group[first : first + training.batch_size]]
            for group in equal_length_batches(lengths, _MAX_BATCH_UNITS)
            for first in range(0, len(group), training.batch_size)
        ]
        shuffler.shuffle(dealt)
        return dealt

    def loss(batch: list[tuple[int, int]]) -> torch.Tensor:
        rows = [(number, slice(*data[number].offsets[n : n + 2])) for number, n in batch]

        def stack(arrays: Sequence[np.ndarray]) -> torch.Tensor:
            return torch.from_numpy(np.stack([arrays[number][units] for number, units in rows])).to(device)

        inputs = [stack(arrays).float() for arrays in zip(*(part.arrays for part in data), strict=True)]
        if tuned:
            states = tuned([data[number].texts[n] for number, n in batch])
            inputs.insert(0, states.float().unflatten(0, (len(batch), -1)))
        scores = network(torch.cat(inputs, dim=2), stack(characters))
        labelled, free = map(stack, zip(*(part.targets for part in data), strict=True))
        return network.loss(scores.float(), labelled, free) / training.batch_size

    steps = max(len(batches(random.Random(0))), 1)
    epochs = training.epochs or min(max(_MIN_EPOCHS, math.ceil(_MIN_STEPS / steps)), _MAX_EPOCHS)
    rates = [(network, training.learning_rate), *([(tuned, training.encoder_learning_rate)] if tuned else [])]
    fit(rates, batches, loss, epochs=epochs, seed=seed, checkpoint=checkpoint)

    network.cpu()
    decoder = network.loss
    info = TaggerInfo(
        variant=name,
        fold=fold,
        types=types,
        inputs=variant.inputs,
        decoder=variant.decoder,
        encoder=EncoderInfo.read(encoder).key if encoder and not tuned else None,
        training_lexicon=variant.training_lexicon,
        characters=vocabulary,
        transitions=decoder.transitions().tolist() if isinstance(decoder, CrfLoss) else [],
    )
    with atomic_folder(folder) as scratch:
        (scratch / "tagger.json").write_bytes(msgspec.json.encode(info))
        example = {"features": torch.zeros(1, 3, width), "characters": torch.zeros(1, 3, dtype=torch.long)}
        export_onnx(network, example, scratch / "tagger.onnx")
        save_model(network, str(scratch / TRAINING_WEIGHTS))
        if tuned:
            tuned.save(scratch / "encoder")


def _vocabulary(data: Sequence[_Prepared], variant: Variant) -> list[str]:
    """Units seen twice or more. The others teach the network what to do with a new one."""
    if "characters" not in variant.inputs:
        return []
    counts = Counter(key for part in data for text in part.texts for key in text.keys)
    return sorted(key for key, count in counts.items() if count > 1)
