"""Word vectors as word2vec text: a word and its numbers on each line, with or without a count line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from statistics import multimode
from typing import NamedTuple

import numpy as np

from duanwen.errors import DuanwenError
from duanwen.formats.lines import read_lines
from duanwen.formats.source import Source

_SAMPLE = 100
_SPACES = re.compile(" {2,}")
_ENDS_IN_FRACTIONS = re.compile(r"(?: -?\d+\.\d+(?:[eE][-+]?\d+)?){2}$")


class Row(NamedTuple):
    """Most rows are dropped, so the numbers stay text until they are wanted."""

    source: Source
    line: int
    word: str
    numbers: str

    def vector(self) -> np.ndarray:
        try:
            vector = np.array(self.numbers.split(" "), np.float32)
            if np.isfinite(vector).all():
                return vector
        except ValueError:
            pass
        raise DuanwenError(
            f"{self.source}, line {self.line}: the vector is not finite numbers. Correct or remove the line."
        )


def read_word2vec(source: Source) -> tuple[int, Iterator[Row]]:
    """The dimension, and a stream of the rows."""
    spaced = ((number, _single_spaced(line)) for number, line in read_lines(source, source.encoding))
    lines = ((number, line) for number, line in spaced if line)
    sample = list(islice(lines, _SAMPLE))
    header = sample[0][1].split() if sample else []
    count = announced = 0
    if len(header) == 2 and all(map(str.isdecimal, header)):
        count, announced = map(int, header)
        del sample[0]
    # A word may end in a number, as "iphone 13" does, and a line may be cut, so the majority decides.
    usual = min(multimode(_trailing_numbers(line) for _, line in sample), default=0)
    if 0 < announced < usual:
        raise DuanwenError(
            f"{source} announces {announced} dimensions, but its words are followed by {usual} numbers. "
            "Correct or remove its first line."
        )
    if not (dimension := announced or usual):
        bad = next((number for number, line in sample if not _trailing_numbers(line)), 1)
        raise DuanwenError(
            f"{source}, line {bad}: not a word followed by numbers. Give word vectors as word2vec text."
        )
    return dimension, _rows(chain(sample, lines), dimension, count, source)


def _single_spaced(line: str) -> str:
    line = line.replace("\t", " ").rstrip()
    return _SPACES.sub(" ", line) if "  " in line else line


def _trailing_numbers(line: str) -> int:
    return sum(1 for _ in takewhile(_is_number, line.split(" ")[:0:-1]))


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _rows(lines: Iterable[tuple[int, str]], dimension: int, count: int, source: Source) -> Iterator[Row]:
    read = 0
    for number, line in lines:
        pieces = line.count(" ") + 1 - dimension
        *words, numbers = line.split(" ", max(pieces, 0))
        word = " ".join(words)
        if pieces < 1 or (pieces > 2 and _ENDS_IN_FRACTIONS.search(word)):
            raise DuanwenError(
                f"{source}, line {number}: not a word followed by {dimension} numbers, as the start of the "
                "file leads one to expect. If the file is cut short, copy or download it again."
            )
        read += 1
        yield Row(source, number, word, numbers)
    if read < count:
        raise DuanwenError(
            f"{source} is cut short: it announces {count:,} words and holds {read:,}. Copy or download it "
            "again or, if you cut it yourself, remove its first line."
        )
