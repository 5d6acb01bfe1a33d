"""Aho-Corasick matching for a set of names of any size.

An automaton of three million whole names takes seconds to load and hundreds of megabytes. This one
holds only each name's first two characters, with the lengths at which names that begin so can end.
A table of sorted hashes, which can be memory-mapped, confirms the rest.
"""

from collections.abc import Sequence
from pathlib import Path

import ahocorasick
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from xxhash import xxh3_64_intdigest

from duanwen.text.keys import Spans, locate
from duanwen.text.units import Text

MAX_NAME_LENGTH = 62
"""Folded characters. A name's length is a bit in a 64-bit integer."""
_HEAD = 2


class NameSet:
    def __init__(self, hashes: np.ndarray, values: np.ndarray, heads: dict[str, int]) -> None:
        self._hashes, self._values, self._heads = hashes, values, heads
        self._automaton = ahocorasick.Automaton()
        for head, lengths in heads.items():
            self._automaton.add_word(head, lengths << 1 | (len(head) - 1))
        self._automaton.make_automaton()

    def __len__(self) -> int:
        return len(self._hashes)

    @classmethod
    def build(cls, names: Sequence[str], values: np.ndarray | None = None) -> "NameSet":
        """Index distinct folded names. Each has an integer value: by default, its position."""
        heads: dict[str, int] = {}
        for name in names:
            if 0 < len(name) <= MAX_NAME_LENGTH:
                heads[name[:_HEAD]] = heads.get(name[:_HEAD], 0) | 1 << len(name)
        hashes = _hash(names)
        order = np.argsort(hashes)
        return cls(hashes[order], (order if values is None else values[order]).astype(np.int32), heads)

    @classmethod
    def load(cls, folder: Path) -> "NameSet":
        heads = pq.read_table(folder / "heads.parquet").to_pydict()
        hashes, values = (np.asarray(np.load(folder / f"{name}.npy", "r")) for name in ("hashes", "values"))
        return cls(hashes, values, dict(zip(heads["head"], heads["lengths"], strict=True)))

    def save(self, folder: Path) -> None:
        np.save(folder / "hashes.npy", self._hashes)
        np.save(folder / "values.npy", self._values)
        heads = pa.table([list(self._heads), list(self._heads.values())], _HEADS)
        pq.write_table(heads, folder / "heads.parquet")

    def lookup(self, names: Sequence[str]) -> np.ndarray:
        """Each folded name's value, or -1."""
        values = locate(self._hashes, _hash(names))
        values[values >= 0] = self._values[values[values >= 0]]
        return values

    def find(self, texts: Sequence[Text]) -> tuple[Spans, np.ndarray]:
        """Every occurrence that begins and ends on a unit, sorted, with its name's value."""
        rows, names = [], []
        for sentence, text in enumerate(texts if self._heads else ()):
            unit_at = dict(zip(text.bounds, range(len(text) + 1), strict=True))
            for last, entry in self._automaton.iter(text.folded):
                begin = last - (entry & 1)
                if (start := unit_at.get(begin)) is None:
                    continue
                lengths = entry >> 1 & (2 << min(len(text.folded) - begin, MAX_NAME_LENGTH)) - 1
                while lengths:
                    length = lengths.bit_length() - 1
                    lengths ^= 1 << length
                    if end := unit_at.get(begin + length):
                        rows.append((sentence, start, end, 0))
                        names.append(text.folded[begin : begin + length])
        spans, values = Spans.from_rows(rows), self.lookup(names)
        found = np.flatnonzero(values >= 0)
        found = found[np.argsort(spans.keys()[found])]
        return spans.take(found), values[found]


_HEADS = pa.schema([("head", pa.string()), ("lengths", pa.int64())])


def _hash(names: Sequence[str]) -> np.ndarray:
    return np.fromiter((xxh3_64_intdigest(name.encode()) for name in names), np.uint64, len(names))
