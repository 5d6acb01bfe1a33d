"""A user's table given back, with a column of entities."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import Any

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.cells import ABSENT, name_in, to_json, value_of
from duanwen.formats.delimited import text_output, write_delimited
from duanwen.formats.source import table_format
from duanwen.formats.tables import Table
from duanwen.formats.tagged import entity_records
from duanwen.recognition.entity import Entity

COLUMN = "entities"

Batch = Iterable[tuple[list[Any], Sequence[Entity]]]
"""Rows, each with its entities."""


def write_tagged(path: StrPath | None, table: Table | None, batches: Iterable[Batch], *, links: bool) -> None:
    """Write the format of the name, or JSON Lines to standard output. With no `table`, rows are lines."""
    kind = table_format(path) if path else "jsonl"
    _names(table)
    if not path or kind in ("json", "jsonl"):
        _write_json(path, table, batches, links=links, array=kind == "json")
        return
    rows = _flat_rows(table, batches, links=links)
    if kind == "parquet":
        _write_parquet(path, table, rows, links=links)
        return
    # The first row tells how wide a table with no header is, and the last one how wide JSON is.
    first = list(rows) if table and table.format == "jsonl" else [row for row in [next(rows, None)] if row]
    width = len(_names(table))
    header = table.header if table else ["text"]
    top = [*(table.titles if table else ()), *([_widened([*header, COLUMN], width)] if header else ())]
    everything = chain(top, (_widened(row, width) for row in chain(first, rows)))
    if kind == "xlsx":
        from duanwen.formats.workbooks import write_sheet

        write_sheet(path, table.sheet if table else None, everything)
    else:
        write_delimited(path, everything)


def _names(table: Table | None) -> list[str]:
    """Distinct names for the columns so far. One with no header of its own is named by its number."""
    if table is None:
        return ["text"]
    names: dict[str, None] = {}
    for place in range(max(table.width, len(table.header))):
        cell = table.header[place] if place < len(table.header) else None
        name = cell if isinstance(cell, str) and cell else name_in(cell) or str(place + 1)
        if name == COLUMN:
            raise DuanwenError(f"{table.name} already has a column {COLUMN!r}. Rename or remove it.")
        while name in names:
            name += f".{place + 1}"
        names[name] = None
    return list(names)


def _widened(row: list[Any], width: int) -> list[Any]:
    return [*row[:-1], *[None] * (width + 1 - len(row)), row[-1]]


def _flat_rows(table: Table | None, batches: Iterable[Batch], *, links: bool) -> Iterator[list[Any]]:
    """The evidence is left out, since it would swamp a cell."""
    for cells, entities in chain.from_iterable(batches):
        records = entity_records(entities, links=links)
        for record in records:
            del record["evidence"]
        yield [*cells, records]


def _write_json(
    path: StrPath | None, table: Table | None, batches: Iterable[Batch], *, links: bool, array: bool
) -> None:
    with text_output(path) if path else nullcontext(sys.stdout) as file:
        before, between, after = ("\n", ",\n", "") if array else ("", "", "\n")
        file.write("[" * array)
        for batch in batches:
            names = _names(table)
            for cells, entities in batch:
                pairs = zip(names, cells, strict=False)
                record = {name: value_of(cell) for name, cell in pairs if cell is not ABSENT}
                file.write(before + to_json(record | {COLUMN: entity_records(entities, links=links)}) + after)
                before = between
            if not path:
                file.flush()
        file.write("\n]\n" * array)


def _write_parquet(path: StrPath, table: Table | None, rows: Iterator[list[Any]], *, links: bool) -> None:
    from duanwen.formats import parquet

    field = parquet.entities_field(links=links)
    if table and table.format == "parquet":
        parquet.copy_with_column(table.source, path, field, (row[-1] for row in rows))
        return
    all_text = not table or table.format == "csv"
    first = [row for row in [next(rows, None)] if row] if all_text else list(rows)
    names = _names(table)
    everything = (_widened(row, len(names)) for row in chain(first, rows))
    parquet.write_parquet(path, names, field, everything, all_text=all_text)
