"""CSV and TSV files."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import chain, tee
from typing import IO, Any

from xopen import xopen

from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic
from duanwen.formats.cells import Row, as_literal, text_of
from duanwen.formats.lines import MAX_LINE, TextFile
from duanwen.formats.source import table_format

_SAMPLE = 50


def find_delimiter(file: TextFile) -> str:
    from clevercsv import Detector

    lines = [line[:500] for line in file.head if line.strip()][:_SAMPLE] or [""]
    if not table_format(file.name) and sum("\t" in line for line in lines) > 0.9 * len(lines):
        return "\t"  # texts are full of commas, and seldom hold a tab
    # In a table of one column, a semicolon in a few of the texts would pass for a delimiter.
    usual = [
        mark for mark in ",;\t" if mark in lines[0] or 2 * sum(mark in line for line in lines) > len(lines)
    ]
    dialect = Detector().detect("\n".join(lines), delimiters=usual) if len(usual) > 1 else None
    return (dialect and dialect.delimiter) or [*usual, ","][0]


def read_delimited(file: TextFile, delimiter: str) -> Iterator[Row]:
    """Stream rows with the numbers of their first lines. Quotes that enclose no whole cell are text."""
    csv.field_size_limit(MAX_LINE)
    (lines,) = tee(file.lines(keep_ends=True), 1)
    while numbered := next(lines, None):
        number, line = numbered
        if '"' in line and (quoted := _quoted_row(file, numbered, copy(lines), delimiter)):
            cells, lines = quoted
        else:
            cells = line.rstrip("\r\n").split(delimiter)
        yield Row(number, cells)


def _quoted_row(
    file: TextFile, first: tuple[int, str], rest: Any, delimiter: str
) -> tuple[list[str], Any] | None:
    """The cells, and the lines after them. Many TSV files know no quoting, so there a quote may stay open."""
    lines = (line for _, line in chain([first], rest))
    spaced = f'{delimiter} "' in first[1] and f'{delimiter}"' not in first[1]
    reader = csv.reader(_limited(lines), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    try:
        cells = next(reader)
    except csv.Error as error:
        if delimiter == "\t" or (reader.line_num == 1 and "end of data" not in str(error)):
            return None
        raise DuanwenError(
            f"{file.name}, line {first[0]}: a quote opens a cell that is not closed within {MAX_LINE:,} "
            'characters. Close it. Inside a quoted cell, write a quote as "".'
        ) from None
    if delimiter == "\t" and reader.line_num > 1 and (len(cells) == 1 or "\t" in "".join(cells)):
        return None
    return cells, rest


def _limited(lines: Iterable[str]) -> Iterator[str]:
    size = 0
    for line in lines:
        if (size := size + len(line)) > MAX_LINE:
            return
        yield line


@contextmanager
def text_output(path: StrPath, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """A file that appears whole or not at all, compressed if its name says so."""
    with atomic(path) as scratch, xopen(scratch, "wt", encoding=encoding, newline="", threads=0) as file:
        yield file


def write_delimited(path: StrPath, rows: Iterable[Iterable[Any]]) -> None:
    """Write TSV or, for any other name, CSV with the byte order mark by which Excel knows UTF-8."""
    is_tsv = table_format(path) == "tsv"
    with text_output(path, "utf-8" if is_tsv else "utf-8-sig") as file:
        writer = csv.writer(file, "excel-tab" if is_tsv else "excel")
        writer.writerows([as_literal(text_of(cell)) for cell in row] for row in rows)
