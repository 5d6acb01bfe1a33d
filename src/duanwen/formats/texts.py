"""Unlabelled texts: one a line, or a column of a table."""

import csv
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from duanwen.formats.cells import refuse_loose_counts, text_of
from duanwen.formats.lines import TextFile
from duanwen.formats.records import holds_records
from duanwen.formats.source import Source, table_format
from duanwen.formats.tables import Roles, Table
from duanwen.text.units import check_length

_ROLES = Roles(
    {"text": ()},
    ["text"],
    "Name the column of texts with --column NAME, or in a config with `columns: {text: NAME}`. With no "
    "header, give its number from 1. If each whole line is a text, use --input text.",
)
_USUAL_HEADER = re.compile(
    "(?i)id|text|query|title|content|sentence|keyword|文本|查询|搜索词|关键词|标题|内容"
)
_NUMBER = re.compile(r"\s*[A-Za-z]{0,3}-?\d[-\d:.,/ T]*")
"""A count, an id or a time."""


class Passage(NamedTuple):
    """A text, and the row that it is in."""

    text: str
    cells: list[Any]


def read_texts(source: Source) -> Iterator[str]:
    """Stream a text for each line or row. An empty one keeps its place."""
    for passage in passages(open_texts(source)):
        yield passage.text


def open_texts(source: Source, file: TextFile | None = None) -> Table | TextFile:
    """A table is known by its name, by its `columns` or by its first lines."""
    source.allow(_ROLES.headers)
    if not (table_format(source) or source.columns):
        file = file or TextFile(source, source.encoding)
        if not (holds_records(file) or _has_columns(file)):
            refuse_loose_counts(file.name, file.head[:100], "use --input text, or in a config a CSV file")
            return file
    return Table(source, _ROLES, file).require_roles()


def passages(texts: Table | TextFile) -> Iterator[Passage]:
    if isinstance(texts, TextFile):
        for number, line in texts.lines():
            yield Passage(check_length(line, f"{texts.name}, line {number}"), [line])
    else:
        for row in texts:
            text = check_length(text_of(texts.cell(row, "text")), texts.where(row))
            yield Passage(text, texts.fit(row).cells)


def _has_columns(file: TextFile) -> bool:
    """Tabs make a table in nearly every line, or beside numbers. Commas need a header, or numbers."""
    lines = [line.strip()[:10_000].replace("\r", "") for line in file.head[:100] if line.strip()]
    if 2 * sum("\t" in line and any(map(_NUMBER.fullmatch, line.split("\t"))) for line in lines) > len(lines):
        return True
    if len(lines) < 2:
        return False
    if sum("\t" in line for line in lines) > 0.9 * len(lines):
        return True
    for delimiter in ",;":
        first, *rows = [next(csv.reader([line], delimiter=delimiter)) for line in lines]
        alike = [row for row in rows if len(row) == len(first) > 1]
        if alike and any(_USUAL_HEADER.fullmatch(cell.strip()) for cell in first):
            return True
        columns = zip(*alike, strict=True) if len(alike) > 0.9 * len(rows) else ()
        if any(all(map(_NUMBER.fullmatch, column)) for column in columns):
            return True
    return False
