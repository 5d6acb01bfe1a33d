"""Records by the hash of a string, in files that are opened without being read."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from duanwen.compute.arrays import locate, map_array, ragged_ranges


def hash_keys(keys: Iterable[str]) -> np.ndarray:
    return np.fromiter((xxh3_64_intdigest(key.encode(errors="surrogatepass")) for key in keys), np.uint64)


def table_files(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / f"{name}.keys.npy", folder / f"{name}.npy"


class HashTable(NamedTuple):
    """Sorted keys, and a record for each. Records that share a key keep their order."""

    keys: np.ndarray
    records: np.ndarray

    @classmethod
    def build(cls, keys: np.ndarray, records: np.ndarray) -> "HashTable":
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], records[order])

    @classmethod
    def load(cls, files: Iterable[Path]) -> "HashTable":
        return cls(*map(map_array, files))

    def save(self, files: Iterable[Path]) -> None:
        for file, array in zip(files, self, strict=True):
            np.save(file, array)

    def counts(self, keys: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.keys, keys, side="right") - np.searchsorted(self.keys, keys)

    def find(self, keys: np.ndarray, *, limit: int = sys.maxsize) -> tuple[np.ndarray, np.ndarray]:
        """The first `limit` records of each key, as (the key's position, the record)."""
        owner, rows = ragged_ranges(np.searchsorted(self.keys, keys), self.counts(keys).clip(max=limit))
        return owner, self.records[rows]

    def first(self, keys: np.ndarray) -> np.ndarray:
        """Each key's first record, or -1, where the records are integers."""
        found = locate(self.keys, keys)
        found[found >= 0] = self.records[found[found >= 0]]
        return found
