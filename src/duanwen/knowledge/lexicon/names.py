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

from duanwen.compute.hash_table import HashTable, hash_keys
from duanwen.text.keys import Spans
from duanwen.text.units import Text

MAX_NAME_LENGTH = 62
"""Normalised characters. A name's length is a bit in a 64-bit integer."""
_HEAD = 2
_HEADS = pa.schema([("head", pa.string()), ("lengths", pa.int64())])
_TABLE_FILES = ("hashes.npy", "values.npy")


class NameSet:
    def __init__(self, table: HashTable, heads: dict[str, int]) -> None:
        self._table, self._heads = table, heads
        self._automaton = ahocorasick.Automaton()
        for head, lengths in heads.items():
            self._automaton.add_word(head, lengths << 1 | (len(head) - 1))
        self._automaton.make_automaton()

    def __len__(self) -> int:
        return len(self._table.keys)

    @classmethod
    def build(cls, names: Sequence[str], values: np.ndarray | None = None) -> "NameSet":
        """Index distinct normalised names. Each has an integer value: by default, its position."""
        heads: dict[str, int] = {}
        for name in names:
            if 0 < len(name) <= MAX_NAME_LENGTH:
                heads[name[:_HEAD]] = heads.get(name[:_HEAD], 0) | 1 << len(name)
        values = np.arange(len(names)) if values is None else values
        return cls(HashTable.build(hash_keys(names), values.astype(np.int32)), heads)

    @classmethod
    def load(cls, folder: Path) -> "NameSet":
        heads = pq.read_table(folder / "heads.parquet").to_pydict()
        table = HashTable.load(folder / name for name in _TABLE_FILES)
        return cls(table, dict(zip(heads["head"], heads["lengths"], strict=True)))

    def save(self, folder: Path) -> None:
        self._table.save(folder / name for name in _TABLE_FILES)
        heads = pa.table([list(self._heads), list(self._heads.values())], _HEADS)
        pq.write_table(heads, folder / "heads.parquet")

    def lookup(self, names: Sequence[str]) -> np.ndarray:
        """Each normalised name's value, or -1."""
        return self._table.first(hash_keys(names))

    def find(self, texts: Sequence[Text]) -> tuple[Spans, np.ndarray]:
        """Every occurrence that begins and ends on a unit, sorted, with its name's value."""
        rows, names = [], []
        for sentence, text in enumerate(texts if self._heads else ()):
            unit_at = dict(zip(text.bounds, range(len(text) + 1), strict=True))
            for last, entry in self._automaton.iter(text.normalised):
                begin = last - (entry & 1)
                if (start := unit_at.get(begin)) is None:
                    continue
                lengths = entry >> 1 & (2 << min(len(text.normalised) - begin, MAX_NAME_LENGTH)) - 1
                while lengths:
                    length = lengths.bit_length() - 1
                    lengths ^= 1 << length
                    if end := unit_at.get(begin + length):
                        rows.append((sentence, start, end, 0))
                        names.append(text.normalised[begin : begin + length])
        spans, values = Spans.from_rows(rows), self.lookup(names)
        found = np.flatnonzero(values >= 0)
        found = found[np.argsort(spans.keys()[found])]
        return spans.take(found), values[found]
