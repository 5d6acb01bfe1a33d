"""Excel workbooks."""

import logging
import math
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any

import openpyxl
import xlsxwriter
from openpyxl.utils.escape import unescape

from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic
from duanwen.formats.cells import Formatted, Row, text_of
from duanwen.formats.lines import MAX_UNPACKED
from duanwen.formats.source import Source

logger = logging.getLogger(__name__)

_EXACT = 10**15
"""Excel keeps 15 digits of a number."""
_DATE_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def read_sheet(source: Source) -> tuple[str, list[Row]]:
    """A sheet's name, and its rows down to the last that is not empty."""
    try:
        with zipfile.ZipFile(source.path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise DuanwenError(f"{source} unpacks to over {MAX_UNPACKED:,} bytes. Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that are not read
            title, rows = _read(source)
    except DuanwenError:
        raise
    except OSError as error:
        raise DuanwenError(f"Cannot read {source}: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise DuanwenError(
            f"{source} is not a whole .xlsx workbook ({error}). Save it as .xlsx, with no password."
        ) from None
    for row in rows:
        while row and row[-1] is None:
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    return title, [Row(number, row) for number, row in enumerate(rows, 1)]


def _read(source: Source) -> tuple[str, list[list[Any]]]:
    """A formula gives its last result, which takes a second pass, or else its own text."""
    rows, formulas = [], []
    with open(source, "rb") as file, closing(openpyxl.load_workbook(file, read_only=True)) as book:  # noqa: PTH123
        title = _choose_sheet(source, book)
        for number, cells in enumerate(_rows(book[title])):
            rows.append([_value(cell) for cell in cells])
            formulas += [(number, place) for place, cell in enumerate(cells) if cell.data_type == "f"]
        if formulas:
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as computed:
                results = list(_rows(computed[title]))
                for number, place in formulas:
                    if (cell := results[number][place]).value is not None or cell.data_type == "str":
                        rows[number][place] = _value(cell)
    return title, rows


def _rows(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # which some programs write wrongly
    return sheet.iter_rows()


def _choose_sheet(source: Source, book: Any) -> str:
    titles = [sheet.title for sheet in book.worksheets]
    if source.sheet is None:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        first, *others = [
            sheet.title for sheet in shown if next(iter(_rows(sheet)), None) is not None
        ] or titles[:1]
        if others:
            logger.warning("%s: reading %r, and not %s. `sheet` (--sheet) chooses.", source, first, others)
        return first
    numbered = {str(number): title for number, title in enumerate(titles, 1)}
    if title := (numbered | {title: title for title in titles}).get(str(source.sheet)):
        return title
    raise DuanwenError(f"{source} has no sheet {source.sheet!r}. Give one of {titles}, or its number from 1.")


def _value(cell: Any) -> Any:
    value = getattr(cell.value, "text", cell.value)  # of an array formula
    if value is None or isinstance(value, str):
        return value and unescape(value)
    return value if cell.number_format == "General" else Formatted(value, cell.number_format)


def write_sheet(path: StrPath, title: str | None, rows: Iterable[Sequence[Any]]) -> None:
    with atomic(path) as scratch, TemporaryDirectory(dir=scratch.parent, prefix=scratch.name) as spool:
        book = xlsxwriter.Workbook(scratch, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        sheet, style = book.add_worksheet(title), cache(lambda shown: book.add_format({"num_format": shown}))
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                if _write(sheet, number, place, cell, style):
                    raise DuanwenError(
                        f"{path}, row {number + 1}: a sheet holds 1,048,576 rows, and a cell 32,767 "
                        "characters. Write a .csv or .parquet file instead."
                    )
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise DuanwenError(f"Cannot write {path}: {error}.") from None


def _write(sheet: Any, row: int, column: int, cell: Any, style: Any) -> int:
    """Returns 0 if the cell fits. A text is written as one, whatever it begins with."""
    value, shown = cell if isinstance(cell, Formatted) else (cell, None)
    if isinstance(value, bool):
        return sheet.write_boolean(row, column, value)
    if isinstance(value, int | float | Decimal) and (
        math.isfinite(value) if isinstance(value, float) else -_EXACT < value < _EXACT
    ):
        return sheet.write_number(row, column, value, shown and style(shown))
    if not isinstance(value, str) and not getattr(value, "tzinfo", None):
        for kind, usual in _DATE_FORMATS.items():
            if isinstance(value, kind):
                return sheet.write_datetime(row, column, value, style(shown or usual))
    return sheet.write_string(row, column, text) if (text := text_of(value)) else 0
