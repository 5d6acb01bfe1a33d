"""Tables that are opened without being read, so that their size costs nothing at prediction."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from duanwen.text.folding import fold

_MARKS = "《》〈〉「」『』【】“”‘’\"'"


def name_key(name: str) -> str:
    """A folded name, without the marks of a title or a quotation around it.

    >>> name_key("《紅樓夢》")
    '红楼梦'
    """
    folded = fold(name)
    return folded.strip(_MARKS) or folded


def hash_keys(keys: Iterable[str]) -> np.ndarray:
    hashes = (xxh3_64_intdigest(key.encode(errors="surrogatepass")) for key in keys)
    return np.fromiter(hashes, np.uint64)


def map_array(path: Path) -> np.ndarray:
    return np.asarray(np.load(path, mmap_mode="r"))


def ranges(firsts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number in each range, as (the range's position, the number)."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, (firsts - np.cumsum(counts) + counts)[owner] + np.arange(len(owner))


class Multimap:
    """Records by a 64-bit key. Those that share a key keep their order."""

    def __init__(self, keys: np.ndarray, records: np.ndarray) -> None:
        self._keys, self._records = keys, records

    @classmethod
    def build(cls, keys: np.ndarray, records: np.ndarray) -> "Multimap":
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], records[order])

    @classmethod
    def load(cls, folder: Path, name: str) -> "Multimap":
        return cls(map_array(folder / f"{name}.keys.npy"), map_array(folder / f"{name}.npy"))

    def save(self, folder: Path, name: str) -> None:
        np.save(folder / f"{name}.keys.npy", self._keys)
        np.save(folder / f"{name}.npy", self._records)

    def count(self, keys: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._keys, keys, side="right") - np.searchsorted(self._keys, keys)

    def find(self, keys: np.ndarray, *, limit: int = sys.maxsize) -> tuple[np.ndarray, np.ndarray]:
        """The first `limit` records of each key, as (the key's position, the record)."""
        owner, rows = ranges(np.searchsorted(self._keys, keys), self.count(keys).clip(max=limit))
        return owner, self._records[rows]
