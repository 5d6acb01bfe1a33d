"""Units: the steps that taggers take through a text.

A unit is a Chinese character, a word in an alphabet, a run of digits or any other visible sign.
Entities begin and end on units, so none lies inside a Latin word or a number.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import regex

from duanwen.compute.arrays import write_rows
from duanwen.compute.batches import chunks
from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.text.normalising import normaliser

MAX_CHARACTERS = 100_000

_LETTER = r"[\p{L}--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Bopomofo}]]"
_UNIT = regex.compile(
    rf"(?V1){_LETTER}[{_LETTER}\p{{M}}]*|\p{{Nd}}+|[^\p{{Z}}\p{{Cc}}\p{{Cf}}\p{{Cs}}\p{{M}}]\p{{M}}*"
)
ALPHANUMERIC = regex.compile(rf"(?V1)[{_LETTER}\p{{Nd}}]")


class Text:
    """A string with its units. Unit `i` is `raw[starts[i]:ends[i]]`, and `keys[i]` once normalised."""

    __slots__ = ("bounds", "ends", "keys", "normalised", "raw", "starts")

    def __init__(self, raw: str) -> None:
        check_length(raw)
        found = [match.span() for match in _UNIT.finditer(raw)]
        self.raw = raw
        self.starts = [start for start, _ in found]
        self.ends = [end for _, end in found]
        # A spacing accent folds to nothing, and every unit needs a place in the normalised string.
        current = normaliser()
        self.keys = [raw[start:end].translate(current.plain) or raw[start] for start, end in found]
        self.bounds = [0, *accumulate(map(len, self.keys))]
        self.normalised = current.in_words(joined := "".join(self.keys))
        if self.normalised != joined:
            self.keys = [self.normalised[start:end] for start, end in pairwise(self.bounds)]

    def __len__(self) -> int:
        return len(self.starts)

    def name(self, start: int, end: int) -> str:
        """The normalised form of a range of units."""
        return self.normalised[self.bounds[start] : self.bounds[end]]

    def to_characters(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def to_units(self, start: int, end: int) -> tuple[int, int]:
        """The units that a range of characters touches; an empty range if it has none."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


def check_length(raw: str, where: str | None = None) -> str:
    """Return a text that is within the limit. `where` says where it came from, as a file and line."""
    if len(raw) > MAX_CHARACTERS:
        raise DuanwenError(
            f"{f'{where}: the text' if where else f'The text that begins {raw[:20]!r}'} has {len(raw):,} "
            f"characters, and the limit is {MAX_CHARACTERS:,}. Split it into paragraphs."
        )
    return raw


def write_unit_rows(
    texts: Sequence[Text], rows: Callable[[slice], np.ndarray], path: StrPath, checkpoint: Path | None = None
) -> None:
    """Write an array with a row for each unit as a `.npy` file. `rows` makes those of some of the texts."""
    parts = list(chunks(texts))
    sizes = [sum(map(len, texts[part])) for part in parts]
    write_rows(path, sizes, lambda number: rows(parts[number]), checkpoint=checkpoint)


def unit_offsets(texts: Sequence[Text]) -> np.ndarray:
    """Where each text begins, and the last one ends, in an array with a row for each unit."""
    return np.fromiter(accumulate(map(len, texts), initial=0), np.int64, len(texts) + 1)
