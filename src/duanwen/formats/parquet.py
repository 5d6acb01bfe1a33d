"""Users' Parquet files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.compute.batches import batched
from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic
from duanwen.formats.cells import Row, text_of, value_of
from duanwen.formats.lines import MAX_UNPACKED

_BATCH = 8192
_FIELDS = {
    **dict.fromkeys(("start", "end"), pa.int32()),
    **dict.fromkeys(("text", "type"), pa.string()),
    "confidence": pa.float64(),
}
_LINK_FIELDS = _FIELDS | {"kb_id": pa.string(), "link_confidence": pa.float64()}


@contextmanager
def _opened(path: StrPath) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(str(path)) as file:
            yield file
    except (OSError, pa.ArrowException, OverflowError) as error:
        raise DuanwenError(f"Cannot read {path} as a Parquet file: {error}") from None


def read_parquet(path: StrPath) -> tuple[list[str], Iterator[Row]]:
    with _opened(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        parts = (group.column(place) for group in groups for place in range(group.num_columns))
        if any(part.total_uncompressed_size > MAX_UNPACKED for part in parts):
            raise DuanwenError(
                f"{path} has a column of over {MAX_UNPACKED:,} bytes in one row group. Write smaller groups."
            )
        return file.schema_arrow.names, _rows(path)


def _rows(path: StrPath) -> Iterator[Row]:
    with _opened(path) as file:
        batches = (batch.columns for batch in file.iter_batches(_BATCH))
        rows = (row for batch in batches for row in zip(*(one.to_pylist() for one in batch), strict=True))
        yield from (Row(number, list(row)) for number, row in enumerate(rows, 1))


def entities_field(*, links: bool) -> pa.Field:
    return pa.field("entities", pa.list_(pa.struct(_LINK_FIELDS if links else _FIELDS)))


def copy_with_column(source: StrPath, path: StrPath, field: pa.Field, values: Iterator[Any]) -> None:
    """The columns are copied as Arrow arrays, since not every type survives as Python's values."""
    with pq.ParquetFile(str(source)) as file:
        schema = file.schema_arrow.append(field)
        batches = (
            batch.append_column(field, pa.array(list(islice(values, len(batch))), field.type))
            for batch in file.iter_batches(_BATCH)
        )
        _write(path, schema, batches)


def write_parquet(
    path: StrPath, names: Sequence[str], field: pa.Field, rows: Iterable[Sequence[Any]], *, all_text: bool
) -> None:
    """Each row ends in `field`. Unless the rest is `all_text`, its types are known only at the end."""
    schema = pa.schema([*((name, pa.string()) for name in names), field])
    if all_text:
        parts = (list(zip(*some, strict=True)) for some in batched(rows, _BATCH))
        _write(path, schema, (pa.record_batch(list(map(list, part)), schema=schema) for part in parts))
    else:
        *columns, last = list(zip(*rows, strict=True)) or [()] * len(schema)
        table = pa.table([*map(_array, columns), pa.array(last, field.type)], schema.names)
        _write(path, table.schema, table.to_batches())


def _array(cells: Sequence[Any]) -> pa.Array:
    """A column of mixed types becomes text."""
    values = [value_of(cell) for cell in cells]
    kinds = {float if type(value) is int else type(value) for value in values if value is not None}
    try:
        if len(kinds) < 2 and "struct<>" not in str((array := pa.array(values)).type):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    return pa.array([None if value is None else text_of(value) for value in values], pa.string())


def _write(path: StrPath, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    with atomic(path) as scratch, pq.ParquetWriter(scratch, schema) as writer:
        for batch in batches:
            writer.write(batch)
