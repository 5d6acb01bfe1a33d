"""A text with its labels, whatever file it came from."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from duanwen.errors import DuanwenError
from duanwen.text.spans import Span


class Annotated(NamedTuple):
    text: str
    spans: tuple[Span, ...] | None
    """None if nobody has said what the text's entities are. They may overlap."""
    place: str
    """In its file: `line 3` or `item 3`."""
    domain: str | None = None
    remark: str | None = None
    """What the user should know of how it was read, to follow a count of texts."""


def trimmed(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Distinct spans in order, without the spaces that a double click takes in."""
    kept = set()
    for start, end, kind in spans:
        mention = text[start:end]
        if size := len(mention.strip()):
            start += len(mention) - len(mention.lstrip())
            kept.add(Span(start, start + size, kind))
    return tuple(sorted(kept))


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """Of spans that overlap, the longest, and then the first."""
    kept, taken = [], set[int]()
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        if span.start not in taken and span.end - 1 not in taken:
            kept.append(span)
            taken.update(range(span.start, span.end))
    return sorted(kept)


class TypeSpellings:
    """Refuses two types that differ only in case or width: one of them is a slip."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str]] = {}

    def check(self, kind: str, where: str) -> None:
        first, there = self._first.setdefault(unicodedata.normalize("NFKC", kind).casefold(), (kind, where))
        if kind != first:
            raise DuanwenError(
                f"{where}: the type {kind!r} is spelt {first!r} in {there}. Use one spelling throughout."
            )
