"""Name lists: a name a line, then optionally a tab and a type. In a .csv file, a comma or a semicolon."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.lines import read_lines

logger = logging.getLogger(__name__)

MAX_TYPES = 64
"""A second column with more values than this holds something other than types."""

_SAMPLE = 1000
_MAX_TITLE_ROWS = 3
_NAME_HEADERS = {"page_title", "name", "entity", "名称", "名稱", "实体", "實體"}
_TYPE_HEADERS = {"type", "label", "category", "类型", "類型", "类别", "類別"}
_USUAL_TYPE = re.compile(r"[A-Z][A-Z_]+")
_ENDS_IN_TYPE = re.compile(rf"[,;|，；\s]\"?{_USUAL_TYPE.pattern}\"?$")
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def read_names(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[str, str | None]]:
    """Stream (name, type or None). `_` in a name is a space, as in Wikipedia's title dump.

    A header with any title above it, blank lines and comments that begin with "# " are passed over.
    """
    lines = (row for row in read_lines(path, encoding) if row[1].strip() and not row[1].startswith("# "))
    sample = list(islice(lines, _SAMPLE))
    separator = _separator(path, [line for _, line in sample])
    rows = [_columns(line, separator) for _, line in sample]
    start = _header_rows(rows)
    _check_order(path, rows[start:])
    if start == len(sample) < _SAMPLE:
        logger.warning("%s holds no names.", path)
    types = {""}
    for number, line in chain(sample[start:], lines):
        name, kind, rest = _columns(line, separator)
        if rest or (kind and not name):
            raise DuanwenError(
                f"{path}, line {number}: {line[:80]!r} is not a name, or a name and a type. "
                "Remove the other columns, and give a name with several types a line for each."
            )
        if kind not in types:
            if _NUMBER.fullmatch(kind) or len(types) > MAX_TYPES:
                raise DuanwenError(
                    f"{path}, line {number}: {kind[:80]!r} is not a type: a list has at most {MAX_TYPES} "
                    "types, and none is a number. Put a type in the second column, or remove that column."
                )
            types.add(kind)
        if name:
            yield name.replace("_", " "), kind or None


def _separator(path: StrPath, lines: Sequence[str]) -> str:
    if ".csv" in Path(str(path).lower()).suffixes:
        return max(",;\t", key=lambda separator: sum(separator in line for line in lines))
    if any("\t" in line for line in lines):
        return "\t"
    # One line may be a header, and one line alone proves nothing.
    if sum(bool(_ENDS_IN_TYPE.search(line)) for line in lines) >= max(2, len(lines) - 1):
        raise DuanwenError(
            f"{path}: the lines seem to end in a type, as {lines[-1][:80]!r} does, but have no tab before "
            "it. Separate name and type with a tab, or with a comma in a file named .csv. If these are "
            "whole names, end the first one with a tab."
        )
    return "\t"


def _columns(line: str, separator: str) -> tuple[str, str, str]:
    """The name, the type and anything after them."""
    if separator not in line and not line.startswith('"'):
        return line.strip(), "", ""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # the quotes belong to the name, as in: "Heroes" (专辑)
        cells = line.split(separator)
    name, kind, *rest = (cell.strip() for cell in [*cells, ""])
    return name, kind, "".join(rest)


def _header_rows(rows: Sequence[tuple[str, str, str]]) -> int:
    """How many rows the header takes, with the title above it."""
    kinds = [kind.lower() for _, kind, _ in rows]
    for place, kind in enumerate(kinds[: _MAX_TITLE_ROWS + 1]):
        if kind:
            # "label" may be a header, or the type of record labels.
            return place + 1 if kind in _TYPE_HEADERS and kinds.count(kind) == 1 else 0
    return int(bool(rows) and rows[0][0].lower() in _NAME_HEADERS)


def _check_order(path: StrPath, rows: Sequence[tuple[str, str, str]]) -> None:
    names, kinds = ({row[column] for row in rows if row[1]} for column in (0, 1))
    like_types = [sum(bool(_USUAL_TYPE.fullmatch(cell)) for cell in cells) for cells in (names, kinds)]
    if len(kinds) > len(names) == like_types[0] and like_types[1] < len(kinds) / 2:
        raise DuanwenError(f"{path}: the first column seems to hold types. Put the name first.")
