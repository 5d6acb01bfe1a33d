"""The paper's similarity at prediction: a BiLSTM with max-pooling, then a feed-forward network."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from duanwen.compute.batches import equal_length_batches
from duanwen.compute.runtime import open_session, thread_count
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.candidates import Candidates
from duanwen.linking.features import Columns
from duanwen.linking.mentions import Mentions
from duanwen.text.units import Text

_PAIRS_AT_ONCE = 16_384


class Passage(NamedTuple):
    """Normalised units, of which `start` to `end` are a mention or an entity's subject."""

    keys: list[str]
    start: int
    end: int

    def ids(self, vocabulary: dict[str, int]) -> np.ndarray:
        """For each unit its number, 0 if unknown, and whether it is part of the name."""
        rows = [(vocabulary.get(key, 0), self.start <= at < self.end) for at, key in enumerate(self.keys)]
        return np.array(rows or [(0, False)], np.int64)


def mention_passages(mentions: Mentions, rows: np.ndarray) -> list[Passage]:
    spans, contexts = mentions.spans.take(rows).rows(), mentions.contexts.take(rows).rows()
    return [
        Passage(mentions.texts[sentence].keys[first:last], start - first, end - first)
        for (sentence, start, end, _), (_, first, last, _) in zip(spans, contexts, strict=True)
    ]


def entity_passages(base: KnowledgeBase, rows: np.ndarray, length: int) -> list[Passage]:
    texts = ((Text(string), start, end) for string, start, end in base.descriptions(rows, length))
    return [Passage(text.keys, *text.to_units(start, end)) for text, start, end in texts]


class PaperInfo(msgspec.Struct, frozen=True):
    """The contents of `paper.json`."""

    characters: list[str]
    description_length: int
    types: list[str]


class PaperModel:
    def __init__(self, folder: Path) -> None:
        self._info = msgspec.json.decode((folder / "paper.json").read_bytes(), type=PaperInfo)
        self._vocabulary = {key: number for number, key in enumerate(self._info.characters, 1)}
        self._encoder = open_session(folder / "bilstm.onnx", threads=thread_count())
        self._comparer = open_session(folder / "similarity.onnx", threads=1)

    def features(self, mentions: Mentions, candidates: Candidates, base: KnowledgeBase) -> Columns:
        """The similarity, and the paper's f5: a weight for each type is its embedding."""
        similarity = np.zeros(len(candidates.entity), np.float32)
        for first in range(0, len(similarity), _PAIRS_AT_ONCE):
            some = slice(first, first + _PAIRS_AT_ONCE)
            rows, of_mention = np.unique(candidates.mention[some], return_inverse=True)
            entities, of_entity = np.unique(candidates.entity[some], return_inverse=True)
            left = self._encode(mention_passages(mentions, rows))[of_mention]
            right = self._encode(entity_passages(base, entities, self._info.description_length))[of_entity]
            similarity[some] = self._comparer.run(None, {"pairs": np.hstack([left, right])})[0][:, 0]
        types = base.types(candidates.entity)
        typed = {
            f"type.{kind}": np.array([kind in some for some in types], bool) for kind in self._info.types
        }
        return {"paper.similarity": similarity} | typed

    def _encode(self, passages: Sequence[Passage]) -> np.ndarray:
        ids = [passage.ids(self._vocabulary) for passage in passages]
        vectors: dict[int, np.ndarray] = {}
        for batch in equal_length_batches(map(len, ids), 4096):
            encoded = self._encoder.run(None, {"ids": np.stack([ids[row] for row in batch])})[0]
            vectors.update(zip(batch, encoded, strict=True))
        return np.stack([vectors[row] for row in range(len(ids))])
