"""JSON files: an array, JSON Lines, or indented values one after another."""

import json
import logging
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from duanwen.errors import DuanwenError
from duanwen.formats.lines import MAX_LINE, TextFile, too_long
from duanwen.formats.source import Source

logger = logging.getLogger(__name__)

_DECODER = json.JSONDecoder(strict=False)
_JSON_START = re.compile(r'\s*(\[\s*){0,2}\{\s*("[^"]*"\s*:|$)|\s*\[[ \t]*($|\n\s*(\]$|"[^"\n]+"))')
_WHOLE_LINE = re.compile(r'\s*(\{.*\}|".*"|\[\s*".*[\]}]\s*\]),?\s*', re.DOTALL)
"""An object, a string, or a text and its annotations as a pair."""
_GAP = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_HALF = re.compile("[\ud800-\udfff]")
_BLOCK = 1_000_000


class Record(NamedTuple):
    number: int
    """Of the line in JSON Lines, and otherwise of the item, from 1."""
    value: Any
    where: str
    """For messages: `labels.json, item 3`."""


def read_records(source: Source | TextFile) -> Iterator[Record]:
    """Stream the values of a file. Half of an escaped surrogate pair, as of a cut emoji, becomes U+FFFD."""
    file = source if isinstance(source, TextFile) else TextFile(source, source.encoding)
    values = _lines(file) if _WHOLE_LINE.fullmatch(_first_line(file)) else _items(file)
    warned = False
    for record, raw in values:
        if _SURROGATE.search(raw):
            mended, halves = _HALF.subn("\ufffd", json.dumps(record.value, ensure_ascii=False))
            if halves and not warned:
                warned = True
                logger.warning(
                    "%s: half of a surrogate pair is read as U+FFFD, here and below.", record.where
                )
            record = record._replace(value=json.loads(mended))
        yield record


def holds_records(file: TextFile) -> bool:
    """Whether a file begins as JSON objects do. Texts and CoNLL too may begin with a lone bracket."""
    return bool(_JSON_START.match("\n".join(filter(str.strip, file.head[:100]))))


def _first_line(file: TextFile) -> str:
    return next((line for line in file.head if line.strip()), "")


def _lines(file: TextFile) -> Iterator[tuple[Record, str]]:
    for number, line in file.lines():
        if line := line.strip().removesuffix(","):
            where = f"{file.name}, line {number}"
            try:
                yield Record(number, _DECODER.decode(line), where), line
            except (ValueError, RecursionError) as error:
                raise _unreadable(where, error, "Each line must be one whole JSON value.") from None


def _items(file: TextFile) -> Iterator[tuple[Record, str]]:
    """An array may be one line of any length, so the limit is on each of its items."""
    text, pieces, position, line, in_array = "", file.pieces(), 0, 1, False

    def read_more() -> bool:
        nonlocal text, position, line
        parts, size = [text[position:]], 0
        while size < _BLOCK and (piece := next(pieces, None)):
            parts.append(piece[1])
            size += len(piece[1])
        line += text.count("\n", 0, position)
        text, position = "".join(parts), 0
        return size > 0

    for number in count(1):
        where = f"{file.name}, item {number}"
        while True:
            position = _GAP.match(text, position).end()  # type: ignore[union-attr]
            if position == len(text):
                if read_more():
                    continue
                if in_array:
                    raise DuanwenError(f"{file.name} is cut short: its array has no `]`. Copy it again.")
                return
            if text[position] == "[]"[in_array]:
                position, in_array = position + 1, not in_array
                continue
            try:
                value, end = _DECODER.raw_decode(text, position)
                break
            except (ValueError, RecursionError) as error:
                at = line + getattr(error, "lineno", 1) - 1
                # Only an error at the end of what has been read, or in an open string, may be mended by more.
                cut = getattr(error, "pos", 0) > len(text) - 10 or "Unterminated" in str(error)
                if cut and len(text) - position > MAX_LINE:
                    raise too_long(where) from None
                if not (cut and read_more()):
                    raise _unreadable(f"{where}, line {at}", error, "Mend it, or export it again.") from None
        yield Record(number, value, where), text[position:end]
        position = end


def _unreadable(where: str, error: Exception, advice: str) -> DuanwenError:
    if isinstance(error, json.JSONDecodeError):
        near = error.doc[max(error.pos - 20, 0) : error.pos + 20]
        return DuanwenError(f"{where}: not JSON near {near!r} ({error.msg.removesuffix(' at')}). {advice}")
    return DuanwenError(f"{where}: the JSON cannot be read ({error}). {advice}")
