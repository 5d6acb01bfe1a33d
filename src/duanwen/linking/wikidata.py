"""Linking to Wikidata with no linking labels: among the items that bear a name, by type and popularity."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from duanwen.compute.hash_table import HashTable, hash_keys, table_files
from duanwen.files import StrPath, atomic_folder
from duanwen.knowledge.tables import open_table
from duanwen.text.normalising import name_key

_UNTYPED, _OTHER_TYPE = 0.2, 0.01
"""What is left of an item's weight if it has no type, or only types other than the mention's."""
_NIL = 0.15
"""The weight of an entity that Wikidata lacks. The most obscure item of the right type has 1."""


class WikidataInfo(msgspec.Struct, frozen=True):
    types: list[str]
    """In the corpus's labels. An item has a bit for each."""


def compile_items(items: StrPath, folder: StrPath, *, type_map: Mapping[str, str]) -> None:
    """Turn `items.parquet` into the folder that `WikidataLinker` opens."""
    with open_table(items) as table:
        found: set[str] = set()
        for batch in table.iter_batches(columns=["types"]):
            found.update(pc.unique(batch["types"].flatten()).to_pylist())
        own = sorted(found)
        types = sorted({type_map.get(kind, kind) for kind in own})
        label = np.array([types.index(type_map.get(kind, kind)) for kind in own], np.int64)
        dtype = [("qid", "<i4"), ("popularity", "<f4"), ("types", "u1", (-(-len(types) // 8),))]
        keys = np.zeros(table.metadata.num_rows, np.uint64)
        records, done = np.zeros(len(keys), dtype), 0
        for batch in table.iter_batches(columns=["name", "qid", "types", "sitelinks", "inlinks"]):
            rows, done = slice(done, done + len(batch)), done + len(batch)
            keys[rows] = hash_keys(map(name_key, batch["name"].to_pylist()))
            records["qid"][rows] = pc.utf8_ltrim(batch["qid"], "Q").cast(pa.int32())
            # Links from other items run into the millions, and sitelinks only into the hundreds.
            records["popularity"][rows] = 1 + batch["sitelinks"].to_numpy() + np.sqrt(batch["inlinks"])
            typed = np.zeros((len(batch), len(types)), bool)
            kinds = pc.index_in(batch["types"].flatten(), pa.array(own, pa.string())).to_numpy()
            typed[pc.list_parent_indices(batch["types"]).to_numpy(), label[kinds]] = True
            records["types"][rows] = np.packbits(typed, axis=1)
    with atomic_folder(folder) as scratch:
        (scratch / "wikidata.json").write_bytes(msgspec.json.encode(WikidataInfo(types)))
        HashTable.build(keys, records).save(table_files(scratch, "items"))


class WikidataLinker:
    def __init__(self, folder: StrPath) -> None:
        info = msgspec.json.decode(Path(folder, "wikidata.json").read_bytes(), type=WikidataInfo)
        self._types = {kind: number for number, kind in enumerate(info.types)}
        self._items = HashTable.load(table_files(Path(folder), "items"))

    def link(self, names: Sequence[str], types: Sequence[str | None]) -> list[tuple[str | None, float]]:
        """Each mention's QID, or None for NIL, and that answer's share of the weight of all answers.

        A type that is None, or that no item has, leaves the choice to popularity alone.
        """
        return [self._link(name, kind) for name, kind in zip(names, types, strict=True)]

    def _link(self, name: str, kind: str | None) -> tuple[str | None, float]:
        _, items = self._items.find(hash_keys([name_key(name)]))
        items = items[np.unique(items["qid"], return_index=True)[1]]
        weights = items["popularity"].astype(np.float64)
        if kind in self._types:
            typed = np.unpackbits(items["types"], axis=1)
            others = np.where(typed.any(axis=1), _OTHER_TYPE, _UNTYPED)
            weights *= np.where(typed[:, self._types[kind]], 1, others)
        weights = np.append(weights, _NIL)
        best = int(weights.argmax())
        return f"Q{items['qid'][best]}" if best < len(items) else None, float(weights[best] / weights.sum())
