"""Units: the steps that taggers take through a text.

A unit is a Chinese character, a word in an alphabet, a run of digits or any other visible sign.
Entities begin and end on units, so none lies inside a Latin word or a number.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np
import regex

from duanwen.errors import DuanwenError
from duanwen.text.folding import fold

MAX_CHARACTERS = 100_000

_LETTER = r"[\p{L}--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Bopomofo}]]"
_UNIT = regex.compile(
    rf"(?V1){_LETTER}[{_LETTER}\p{{M}}]*|\p{{Nd}}+|[^\p{{Z}}\p{{Cc}}\p{{Cf}}\p{{Cs}}\p{{M}}]\p{{M}}*"
)
ALPHANUMERIC = regex.compile(rf"(?V1)[{_LETTER}\p{{Nd}}]")


class Text:
    """A string with its units. Unit `i` is `raw[starts[i]:ends[i]]`, and `keys[i]` once folded."""

    __slots__ = ("bounds", "ends", "folded", "keys", "raw", "starts")

    def __init__(self, raw: str) -> None:
        check_length(raw)
        found = [match.span() for match in _UNIT.finditer(raw)]
        self.raw = raw
        self.starts = [start for start, _ in found]
        self.ends = [end for _, end in found]
        # A spacing accent folds to nothing, and every unit needs a place in the folded string.
        self.keys = [fold(raw[start:end]) or raw[start] for start, end in found]
        self.folded = "".join(self.keys)
        self.bounds = [0, *accumulate(map(len, self.keys))]

    def __len__(self) -> int:
        return len(self.starts)

    def name(self, start: int, end: int) -> str:
        """The folded form of a range of units."""
        return self.folded[self.bounds[start] : self.bounds[end]]

    def to_characters(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def to_units(self, start: int, end: int) -> tuple[int, int]:
        """The units that a range of characters touches; an empty range if it has none."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


def check_length(raw: str) -> None:
    if len(raw) > MAX_CHARACTERS:
        raise DuanwenError(
            f"The text that begins {raw[:20]!r} has {len(raw):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Split it into paragraphs."
        )


def unit_offsets(texts: Sequence[Text]) -> np.ndarray:
    """Where each text begins, and the last one ends, in an array with a row for each unit."""
    return np.fromiter(accumulate(map(len, texts), initial=0), np.int64, len(texts) + 1)


def equal_length_batches(lengths: Iterable[int], max_units: int) -> Iterator[list[int]]:
    """Group positions by exact length, leaving out empty ones.

    With no padding anywhere, no network needs a mask and no result depends on its batch.
    """
    groups: dict[int, list[int]] = {}
    for position, length in enumerate(lengths):
        if length:
            groups.setdefault(length, []).append(position)
    for length, positions in groups.items():
        size = max(1, max_units // length)
        for first in range(0, len(positions), size):
            yield positions[first : first + size]
