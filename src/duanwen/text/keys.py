"""A typed span of units as one integer, so that tables of spans join and sort as plain arrays."""

from typing import NamedTuple

import numpy as np

from duanwen.compute.arrays import ragged_ranges

MAX_SPAN_UNITS = 255
MAX_TYPES = 255
_TYPE_BITS, _LENGTH_BITS, _START_BITS = 10, 8, 17
_TYPE_MASK = (1 << _TYPE_BITS) - 1
_START_SHIFT = _TYPE_BITS + _LENGTH_BITS
_SENTENCE_SHIFT = _START_SHIFT + _START_BITS


class Spans(NamedTuple):
    """Columns of equal length. `start` and `end` count units, and `type` indexes the model's types."""

    sentence: np.ndarray
    start: np.ndarray
    end: np.ndarray
    type: np.ndarray

    def keys(self) -> np.ndarray:
        """Keys sort by sentence, start, end and type."""
        sentence, start, end, kind = (np.asarray(column, np.int64) for column in self)
        return sentence << _SENTENCE_SHIFT | start << _START_SHIFT | (end - start) << _TYPE_BITS | kind

    @staticmethod
    def from_keys(keys: np.ndarray) -> "Spans":
        start = keys >> _START_SHIFT & (1 << _START_BITS) - 1
        length = keys >> _TYPE_BITS & MAX_SPAN_UNITS
        return Spans(keys >> _SENTENCE_SHIFT, start, start + length, keys & _TYPE_MASK)

    @staticmethod
    def from_rows(rows: list[tuple[int, int, int, int]]) -> "Spans":
        return Spans(*np.array(rows, np.int64).reshape(-1, 4).T)

    def rows(self) -> list[tuple[int, int, int, int]]:
        return list(zip(*(column.tolist() for column in self), strict=True))

    def take(self, selection: np.ndarray) -> "Spans":
        return Spans(*(column[selection] for column in self))

    def units(self, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each unit that a span covers, as (the span's row, the unit's row). See `unit_offsets`."""
        return ragged_ranges(offsets[self.sentence] + self.start, self.end - self.start)


def sentence_key(sentence: int | np.ndarray) -> np.ndarray:
    """What a key grows by when its span moves on by so many sentences."""
    return np.left_shift(sentence, _SENTENCE_SHIFT, dtype=np.int64)


def untyped(keys: np.ndarray) -> np.ndarray:
    return keys & ~_TYPE_MASK
