"""What the training links say of each name and entity."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from duanwen.compute.arrays import gather, locate, map_array
from duanwen.compute.hash_table import HashTable, table_files

NO_ENTITY = -1
_LINK = np.dtype([("entity", "<i4"), ("count", "<i4")])


class TrainingLinks(NamedTuple):
    names: HashTable
    """From a name to each entity that it was linked to, `NO_ENTITY` among them, and how often."""
    entities: np.ndarray
    """The rows of the entities that were linked, sorted."""
    counts: np.ndarray
    vectors: np.ndarray
    """For each of `entities`, the mean vectors of its mentions."""

    @classmethod
    def of(cls, keys: np.ndarray, gold: np.ndarray, vectors: np.ndarray, rows: np.ndarray) -> "TrainingLinks":
        """Sum up some `rows` of the mentions, given each one's name, entity and vectors."""
        pairs, counts = np.unique(np.rec.fromarrays([keys[rows], gold[rows]]), return_counts=True)
        order = np.argsort(-counts, kind="stable")
        links = np.asarray(np.rec.fromarrays([pairs["f1"][order], counts[order]], _LINK))
        linked = rows[gold[rows] != NO_ENTITY]
        linked = linked[np.argsort(gold[linked], kind="stable")]
        entities, firsts, sizes = np.unique(gold[linked], return_index=True, return_counts=True)
        means = vectors[linked[firsts]]
        for row in np.flatnonzero(sizes > 1):
            means[row] = vectors[linked[firsts[row] : firsts[row] + sizes[row]]].mean(
                axis=0, dtype=np.float32
            )
        return cls(HashTable.build(pairs["f0"][order], links), entities, sizes, means)

    @classmethod
    def load(cls, folder: Path) -> "TrainingLinks":
        arrays = (map_array(folder / f"linked_{name}.npy") for name in cls._fields[1:])
        return cls(HashTable.load(table_files(folder, "links")), *arrays)

    def save(self, folder: Path) -> None:
        self.names.save(table_files(folder, "links"))
        for name in self._fields[1:]:
            np.save(folder / f"linked_{name}.npy", getattr(self, name))

    def links_to(self, entities: np.ndarray) -> np.ndarray:
        return gather(self.counts, locate(self.entities, entities))

    def vectors_of(self, entities: np.ndarray) -> np.ndarray:
        """Zeros for an entity that was never linked."""
        return gather(self.vectors, locate(self.entities, entities))
