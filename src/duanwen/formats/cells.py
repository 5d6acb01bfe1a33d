"""What a table's cells hold, as text, as a list or as a count."""

import math
import re
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any, NamedTuple

import msgspec

from duanwen.errors import DuanwenError

ABSENT = msgspec.UNSET
"""In the place of a key that a JSON object lacks."""

_FORMULA = re.compile(r"\s*(=|[-+@][^(|]*([A-Za-z]\(|\|[^!]*!))")
_COUNT = re.compile(r"(\d{1,3}(,\d{3})+|\d{1,30})(\.\d*)?([eE]\+?[012]?\d)?")
# A comma in "Paris, Texas" or in "1,000" belongs to the name.
_BETWEEN_ITEMS = re.compile(r"[|;；、，\n]|,(?![ \d])|(?<![ -~]),")
_PRINTED_LIST = re.compile(r"""\[\s*(["'].*["'])?\s*\]""")
_ENDS = [re.compile(r"^\d+[ |]+\D"), re.compile(r"[^\x00-\x7f][ |]+\d+$")]


class Row(NamedTuple):
    number: int
    cells: list[Any]


class Formatted(NamedTuple):
    """A number or a date in a workbook, with how it is shown there."""

    value: Any
    number_format: str


def value_of(cell: Any) -> Any:
    """For a format that has types but no number formats. A code that Excel shows as 007 is that text."""
    if not isinstance(cell, Formatted):
        return None if cell is ABSENT else cell
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    if isinstance(cell.value, datetime) and cell.value.time() == time() and "h" not in cell.number_format:
        return cell.value.date()
    return cell.value


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    value = value_of(cell)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return to_json(value) if isinstance(value, list | dict) else str(value)


def name_in(cell: Any) -> str:
    """pandas saves whole numbers as floats where some are missing, and 7.0 is then the id 7."""
    return text_of(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def names_in(cell: Any) -> list[str]:
    """A list, or a text with separators."""
    if isinstance(cell, str):
        printed = _PRINTED_LIST.fullmatch(cell)
        cell = (
            re.split(r"""["'],\s*["']""", (printed[1] or "")[1:-1]) if printed else _BETWEEN_ITEMS.split(cell)
        )
    return list(filter(None, map(name_in, cell if isinstance(cell, list) else [cell])))


def count_in(cell: Any) -> float | None:
    """None for what is not a count."""
    text = name_in(cell.value if isinstance(cell, Formatted) else cell)
    return min(float(text.replace(",", "")), 1e30) if _COUNT.fullmatch(text) else None


def to_json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


def as_literal(text: str) -> str:
    """A spreadsheet that opens a CSV file would run a formula. After an apostrophe, it is text."""
    return f"'{text}" if _FORMULA.match(text) else text


def refuse_loose_counts(name: str, lines: Sequence[str], remedy: str) -> None:
    """Where nearly every line has a number set off at one end, as `uniq -c` writes, it may be text or not."""
    filled = [line.strip()[:10_000] for line in lines if line.strip()]
    if len(filled) > 2 and any(sum(map(bool, map(end.search, filled))) > 0.9 * len(filled) for end in _ENDS):
        raise DuanwenError(
            f"{name}: in lines such as {filled[-1][:80]!r}, the number may be a count or an id. Make it a "
            f"column, with a tab between it and the rest. If it belongs there, {remedy}."
        )
