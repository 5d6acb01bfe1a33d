"""The taggers' vote, pooled so that it means the same for one fold's taggers as for all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.compute.arrays import ragged_ranges
from duanwen.files import StrPath, atomic
from duanwen.text.keys import Spans, sentence_key


class Votes(NamedTuple):
    """A row for each span that any tagger finds at all likely, sorted, and a column for each variant."""

    keys: np.ndarray
    probability: np.ndarray
    """The mean over the variant's taggers."""
    share: np.ndarray
    """The share of them that vote for the span, by finding it more likely than not."""

    @staticmethod
    def pool(
        keys: np.ndarray, variant: np.ndarray, probability: np.ndarray, *, variants: int, folds: int
    ) -> "Votes":
        distinct, row = np.unique(keys, return_inverse=True)

        def mean(values: np.ndarray) -> np.ndarray:
            sums = np.bincount(row * variants + variant, values, len(distinct) * variants)
            return (sums / folds).reshape(-1, variants).astype(np.float32)

        return Votes(distinct, mean(probability), mean(probability > 0.5))

    @staticmethod
    def join(parts: Sequence["Votes"]) -> "Votes":
        keys, probability, share = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(keys)
        return Votes(keys[order], probability[order], share[order])

    def majority(self) -> Spans:
        """The spans that more than half of the taggers vote for."""
        return Spans.from_keys(self.keys[self.share.mean(axis=1).round(6) > 0.5])

    def renumbered(self, sentences: np.ndarray) -> "Votes":
        """Sentence `i` becomes sentence `sentences[i]`."""
        old = Spans.from_keys(self.keys).sentence
        return self._replace(keys=self.keys + sentence_key(sentences[old] - old))

    def of(self, sentences: np.ndarray) -> "Votes":
        """The votes on some sentences, given in ascending order, which are numbered again from 0."""
        first, last = (np.searchsorted(self.keys, sentence_key(sentences + step)) for step in (0, 1))
        new, rows = ragged_ranges(first, last - first)
        return Votes(
            self.keys[rows] + sentence_key(new - sentences[new]), self.probability[rows], self.share[rows]
        )

    def write(self, path: StrPath) -> None:
        columns = {"key": self.keys} | {
            name: pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
            for name, values in (("probability", self.probability), ("share", self.share))
        }
        with atomic(path) as scratch:
            pq.write_table(pa.table(columns), scratch)

    @staticmethod
    def read(path: StrPath) -> "Votes":
        table = pq.read_table(path)
        lists = (table[name].combine_chunks() for name in ("probability", "share"))
        matrices = (column.flatten().to_numpy().reshape(-1, column.type.list_size) for column in lists)
        return Votes(table["key"].to_numpy(), *matrices)
