"""A knowledge base as linking needs it: entities by row, name and id, all memory-mapped."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from duanwen.compute.arrays import map_array
from duanwen.compute.batches import batched
from duanwen.compute.hash_table import HashTable, hash_keys, table_files
from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic_folder
from duanwen.formats.catalogues import SUMMARY, Entry, read_entries, read_popularity
from duanwen.formats.ccks import NIL
from duanwen.formats.source import Source
from duanwen.text.normalising import name_key

logger = logging.getLogger(__name__)

MAX_DESCRIPTION = 512
_SUMMARIES = {"义项描述": 0, "标签": 1, SUMMARY: 2}
"""The predicates that say most about an entity in the fewest characters, best first."""
_BATCH = 16_384
_ENTITIES = pa.schema(
    {"id": pa.string(), "subject": pa.string(), "types": pa.list_(pa.string()), "description": pa.string()}
)
_BEARER = np.dtype([("entity", "<i4"), ("subject", "?"), ("spelling", "<u8")])


class Description(NamedTuple):
    text: str
    start: int
    end: int
    """`text[start:end]` is the entity's subject."""


def describe(entry: Entry) -> str:
    """All of an entity's facts as one text that opens with its subject."""
    subject = entry.names[0]
    facts = sorted(entry.facts, key=lambda fact: _SUMMARIES.get(fact[0], len(_SUMMARIES)))
    text = "；".join(value if predicate in _SUMMARIES else predicate + value for predicate, value in facts)
    if not text.removeprefix("《").startswith(subject):
        text = f"{subject}：{text}" if text else subject
    return text[:MAX_DESCRIPTION]


def index_base(kb: StrPath, folder: StrPath, *, popularity: StrPath | None = None) -> None:
    """Write the folder that `KnowledgeBase` opens. Descriptions are never all in memory."""
    entries, size = read_entries(Source.of(kb)), 0
    ids, keys, bearers, own = [], [], [], []
    with atomic_folder(folder) as scratch:
        with pa.ipc.new_file(str(scratch / "entities.arrow"), _ENTITIES) as writer:
            for batch in batched(entries, _BATCH):
                rows = [(entry.id, entry.names[0], entry.types, describe(entry)) for entry in batch]
                writer.write(pa.record_batch(list(map(list, zip(*rows, strict=True))), schema=_ENTITIES))
                names, entities, subjects, spellings = zip(*_names(batch, size), strict=True)
                ids.append(hash_keys(entry.id for entry in batch))
                keys.append(hash_keys(names))
                bearers.append(np.rec.fromarrays([entities, subjects, hash_keys(spellings)], _BEARER))
                own += [entry.popularity for entry in batch]
                size += len(batch)
        by_id = HashTable.build(np.concatenate(ids), np.arange(size, dtype=np.int32))
        counts = np.array(own, np.float32)
        if popularity is not None:
            counts += _counts(Source.of(popularity), by_id, size)
        by_id.save(table_files(scratch, "ids"))
        np.save(scratch / "popularity.npy", counts)
        names_found, records = np.concatenate(keys), np.concatenate(bearers)
        order = np.argsort(-counts[records["entity"]], kind="stable")
        HashTable.build(names_found[order], records[order]).save(table_files(scratch, "names"))
    logger.info(f"{size:,} entities under {len(np.unique(names_found)):,} names")


def _names(entries: Iterable[Entry], first_row: int) -> Iterator[tuple[str, int, bool, str]]:
    for row, entry in enumerate(entries, first_row):
        for key, spelling in {name_key(name): name for name in reversed(entry.names)}.items():
            yield key, row, spelling == entry.names[0], spelling


def _counts(path: Source, by_id: HashTable, size: int) -> np.ndarray:
    ids, counts = list(zip(*read_popularity(path), strict=True)) or [(), ()]
    lines, rows = by_id.find(hash_keys(ids))
    if not len(rows):
        raise DuanwenError(f"No line of {path} has an id of the knowledge base. Check both files.")
    if len(rows) < len(ids):
        logger.warning(f"{len(ids) - len(rows):,} ids in {path} are not in the knowledge base")
    return np.bincount(rows, np.array(counts)[lines], size).astype(np.float32)


class KnowledgeBase:
    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        self._entities = pa.ipc.open_file(pa.memory_map(str(self.folder / "entities.arrow"))).read_all()
        self._ids = HashTable.load(table_files(self.folder, "ids"))
        self.names = HashTable.load(table_files(self.folder, "names"))
        """From `name_key` to the entities that bear the name, the most popular first."""
        self.popularity = map_array(self.folder / "popularity.npy")

    def __len__(self) -> int:
        return len(self._entities)

    def rows(self, ids: Sequence[str]) -> np.ndarray:
        """Each id's row, or -1."""
        return self._ids.first(hash_keys(ids))

    def gold_rows(self, ids: Sequence[str], kind: str) -> np.ndarray:
        """The rows that labels link to. An id that the base lacks is NIL, in training and scoring alike."""
        rows = self.rows(ids)
        if missing := [kb_id for kb_id, row in zip(ids, rows, strict=True) if row < 0 and kb_id != NIL]:
            logger.warning(
                f"{len(missing):,} {kind} links, such as to {missing[0]!r}, are to ids that the base lacks. "
                "They count as NIL."
            )
        return rows

    def ids(self, rows: np.ndarray) -> list[str]:
        return self._read("id", rows)

    def types(self, rows: np.ndarray) -> list[list[str]]:
        return self._read("types", rows)

    def descriptions(self, rows: np.ndarray, length: int = MAX_DESCRIPTION) -> list[Description]:
        result = []
        for subject, text in zip(self._read("subject", rows), self._read("description", rows), strict=True):
            start = max(text.find(subject), 0)
            result.append(Description(text[:length], start, min(start + len(subject), length)))
        return result

    def _read(self, name: str, rows: np.ndarray) -> list:
        # `take` would first join the column's chunks, which reads the whole base.
        column = self._entities[name]
        return [column[row].as_py() for row in rows.tolist()]
