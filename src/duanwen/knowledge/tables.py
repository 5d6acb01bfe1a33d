"""The Parquet tables of the knowledge stage, and the one way that they are written and read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.compute.batches import batched
from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic

FORMAT_VERSION = 1

_ROW_GROUP_BYTES = 4 << 20
_STRINGS = pa.list_(pa.string())
_IDS = pa.list_(pa.int32())

ENTITIES = pa.schema(
    {
        "id": pa.int32(),
        "label": pa.string(),
        "names": _STRINGS,
        "title": pa.string(),
        "sitelinks": pa.int32(),
        "classes": _IDS,
        "parents": _IDS,
        "links": _IDS,
    }
)
"""A Wikidata dump, a row an item. Ids are QIDs without the Q; `classes` is P31 and `parents` P279."""

ARTICLES = pa.schema({"title": pa.string(), "redirect": pa.string(), "links": _STRINGS, "anchors": _STRINGS})
"""A Wikipedia dump, a row an article or redirect. `anchors[i]` is the text of `links[i]`, if it is plain."""

LEXICON = pa.schema(
    {
        "name": pa.string(),
        "spelling": pa.string(),
        "types": _STRINGS,
        "qualifiers": _STRINGS,
        "hints": pa.list_(pa.struct({"type": pa.string(), "share": pa.float32()})),
        "sources": _STRINGS,
        "documents": pa.int32(),
        "inlinks": pa.int32(),
        "sitelinks": pa.int32(),
    }
)
"""A row a normalised name, sorted by name. `page_count` gives the total that `documents` is a share of.

`inlinks` also holds the name's highest count in a name list.
"""

LINK_COUNTS = pa.schema({"name": pa.string(), "type": pa.string(), "links": pa.int64()})
"""The paper's linknum(name, type), where it is not zero, sorted by name and type."""

ITEMS = pa.schema(
    {
        "name": pa.string(),
        "qid": pa.string(),
        "label": pa.string(),
        "types": _STRINGS,
        "sitelinks": pa.int32(),
        "inlinks": pa.int32(),
    }
)
"""A row for each normalised name of each Wikidata item, sorted by name and item."""

ROOTS = pa.schema({"type": pa.string(), "qid": pa.string(), "label": pa.string(), "items": pa.int64()})
"""How many named items each root class brought."""


def vectors_schema(dimension: int) -> pa.Schema:
    """A row a normalised word."""
    return pa.schema({"word": pa.string(), "vector": pa.list_(pa.float32(), dimension)})


def from_rows(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.RecordBatch:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)]
    return pa.record_batch(arrays, schema=schema)


def batches(rows: Iterable[Sequence[Any]], schema: pa.Schema, size: int = 65_536) -> Iterator[pa.RecordBatch]:
    return (from_rows(some, schema) for some in batched(rows, size))


def row_groups(parts: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Gather small batches into parts of a size that is good to store and to scan."""
    return map(pa.Table.from_batches, batched(parts, _ROW_GROUP_BYTES, lambda batch: batch.nbytes))


def write_table(
    path: StrPath,
    schema: pa.Schema,
    parts: Iterable[pa.Table | pa.RecordBatch],
    *,
    metadata: Mapping[str, str] | None = None,
) -> int:
    """Stream `parts` into a table that appears whole or not at all. Returns the number of rows."""
    schema = schema.with_metadata({"format_version": str(FORMAT_VERSION), **(metadata or {})})
    rows = 0
    with atomic(path) as scratch, pq.ParquetWriter(scratch, schema, compression="zstd") as writer:
        for part in parts:
            if len(part):
                writer.write(part.cast(schema))
                rows += len(part)
    return rows


def open_table(path: StrPath) -> pq.ParquetFile:
    """Open a table, refusing one in a newer format."""
    try:
        table = pq.ParquetFile(path)
        version = int((table.schema_arrow.metadata or {})[b"format_version"])
    except (OSError, pa.ArrowInvalid, KeyError) as error:
        raise DuanwenError(
            f"Cannot read {path} as a knowledge table ({error}). Delete it and run the workflow again."
        ) from None
    if version > FORMAT_VERSION:
        raise DuanwenError(
            f"{path} is in format {version}, and this version of duanwen reads up to {FORMAT_VERSION}. "
            "Upgrade duanwen, or build the table again."
        )
    return table


def read_table(path: StrPath, columns: Sequence[str] | None = None) -> pa.Table:
    with open_table(path) as table:
        return table.read(columns)


def page_count(lexicon: StrPath) -> int:
    """The number of pages that a lexicon's `documents` were counted in: the N of IDF."""
    with open_table(lexicon) as table:
        return int(table.schema_arrow.metadata[b"pages"])
