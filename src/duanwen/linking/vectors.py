"""The frozen encoder's view of mentions and entities, and the space in which the two are compared."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from duanwen.compute.arrays import write_rows
from duanwen.compute.batches import batched
from duanwen.compute.progress import track
from duanwen.encoder.states import Encoder
from duanwen.files import StrPath
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.mentions import Mentions
from duanwen.text.units import Text, unit_offsets

MENTION_PARTS = ("mention", "context")
ENTITY_PARTS = ("subject", "description")
_TEXTS_AT_ONCE = 1024
_UNITS_AT_ONCE = 100_000
_SAMPLE = 10_000


def mention_vectors(mentions: Mentions, rows: np.ndarray, source: Encoder | np.ndarray) -> np.ndarray:
    """`MENTION_PARTS` for some `rows`, and zeros for the rest, from an encoder or all the texts' states."""
    dimension = source.shape[1] if isinstance(source, np.ndarray) else source.info.dimension
    vectors = np.zeros((len(mentions), len(MENTION_PARTS), dimension), np.float16)
    offsets, spans, contexts = unit_offsets(mentions.texts), mentions.spans, mentions.contexts
    passed = np.diff(offsets[spans.sentence[rows]], prepend=0)
    for batch in track(list(batched(range(len(rows)), _UNITS_AT_ONCE, passed.item)), "encoding mentions"):
        some = rows[batch]
        if isinstance(source, np.ndarray):
            states, firsts = source, offsets[spans.sentence[some]]
        else:
            needed, which = np.unique(spans.sentence[some], return_inverse=True)
            texts = [mentions.texts[sentence] for sentence in needed]
            states, firsts = source.encode(texts), unit_offsets(texts)[which]
        for row, first in zip(some, firsts, strict=True):
            context = states[first + contexts.start[row] : first + contexts.end[row]].astype(np.float32)
            start, end = spans.start[row] - contexts.start[row], spans.end[row] - contexts.start[row]
            vectors[row] = _mean(context[start:end]), _mean(context)
    return vectors


def entity_vectors(base: KnowledgeBase, rows: np.ndarray, encoder: Encoder, length: int) -> np.ndarray:
    """`ENTITY_PARTS`: the subject as it stands in its description, and the rest of the description."""
    descriptions = base.descriptions(rows, length)
    texts = [Text(description.text) for description in descriptions]
    vectors = np.zeros((len(rows), len(ENTITY_PARTS), encoder.info.dimension), np.float16)
    for row, states in enumerate(np.split(encoder.encode(texts), unit_offsets(texts)[1:-1])):
        start, end = texts[row].to_units(descriptions[row].start, descriptions[row].end)
        vectors[row] = _mean(states[start:end]), _mean(states[end:])
    return vectors


def _mean(states: np.ndarray) -> np.ndarray:
    return states.sum(axis=0, dtype=np.float32) / max(len(states), 1)


def store_entity_vectors(
    base: StrPath, encoder: StrPath, path: StrPath, *, length: int, checkpoint: Path | None = None
) -> None:
    """Write every entity's vectors as a `.npy` file. See `write_rows` for `checkpoint`."""
    opened, network = KnowledgeBase(base), Encoder(encoder)
    parts = np.split(np.arange(len(opened)), range(_TEXTS_AT_ONCE, len(opened), _TEXTS_AT_ONCE))
    write_rows(
        path,
        list(map(len, parts)),
        lambda number: entity_vectors(opened, parts[number], network, length),
        checkpoint=checkpoint,
    )


class Space(NamedTuple):
    """An encoder's states share a large offset and a few loud directions, which would swamp a cosine."""

    centres: np.ndarray
    """The mean of each of `MENTION_PARTS` and `ENTITY_PARTS`."""
    whitening: np.ndarray

    @classmethod
    def fit(cls, mentions: np.ndarray, entities: np.ndarray) -> "Space":
        samples = (vectors[:: len(vectors) // _SAMPLE + 1] for vectors in (mentions, entities))
        parts = [
            part[part.any(axis=1)].astype(np.float32) for some in samples for part in some.swapaxes(0, 1)
        ]
        centres = np.stack([_mean(part) for part in parts])
        spread = np.concatenate([parts[number] - centres[number] for number in (0, -2, -1)])
        variances, axes = np.linalg.eigh((spread.T @ spread).astype(np.float64) / max(len(spread), 1))
        return cls(centres, (axes / np.sqrt(variances + variances.mean() + 1e-9)).astype(np.float32))

    @classmethod
    def load(cls, folder: Path) -> "Space":
        return cls(*(np.load(folder / f"{name}.npy") for name in cls._fields))

    def save(self, folder: Path) -> None:
        for name, array in self._asdict().items():
            np.save(folder / f"{name}.npy", array)

    def place(self, vectors: np.ndarray, parts: tuple[str, ...]) -> np.ndarray:
        """Centred, whitened and of unit length. A part that has no text stays zero."""
        centres = self.centres[[(*MENTION_PARTS, *ENTITY_PARTS).index(part) for part in parts]]
        plain = vectors.astype(np.float32)
        centred = (plain - centres) * plain.any(axis=2, keepdims=True)
        white = (centred.reshape(-1, len(self.whitening)) @ self.whitening).reshape(centred.shape)
        return white / (np.linalg.norm(white, axis=2, keepdims=True) + 1e-9)
