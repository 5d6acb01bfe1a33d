"""The texts of CCKS 2019: JSON with mentions and the ids that they link to."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.lines import TextFile
from duanwen.formats.records import read_records
from duanwen.formats.source import Source
from duanwen.text.units import check_length

NIL = "NIL"
NO_ID = "-1"
"""Some corpora write this for NIL, so no entity may have it."""

_EXAMPLE = '{"text": "北京", "mention_data": [{"mention": "北京", "offset": "0", "kb_id": "7"}]}'
_AN_ID = re.compile(r'"kb_id"\s*:\s*(?!\s|null|"")')


class Mention(NamedTuple):
    start: int
    end: int
    kb_id: str | None = None
    """An entity's id, `NIL`, or None for a mention that has no label."""


class Document(NamedTuple):
    text_id: str | int
    text: str
    mentions: tuple[Mention, ...] | None = None
    """None if the line has no `mention_data`."""

    @property
    def given(self) -> list[tuple[int, int]] | None:
        """The mentions to be linked as they are, or None if the system is to detect its own."""
        return [(m.start, m.end) for m in self.mentions or () if m.kb_id is None] or None

    @property
    def labelled(self) -> bool:
        """Whether every mention has a `kb_id`. An empty `mention_data` says that there is none."""
        return self.mentions is not None and not self.given

    @property
    def gold(self) -> list[Mention]:
        return list(self.mentions or ()) if self.labelled else []


class _Mention(msgspec.Struct):
    mention: str
    offset: int
    kb_id: str | int | None = ""


class _Document(msgspec.Struct):
    text: str
    text_id: str | int | None = None
    mention_data: list[_Mention] | None = None


def read_documents(path: StrPath, encoding: str = "utf-8") -> Iterator[Document]:
    return parse_documents(TextFile(Source.of(path, encoding).allow(), encoding))


def has_links(path: StrPath, encoding: str = "utf-8") -> bool:
    """Whether any of a file's first thousand texts has a gold mention."""
    return any(document.gold for document in islice(read_documents(path, encoding), 1000))


def parse_documents(file: TextFile) -> Iterator[Document]:
    """Stream the texts. One without a `text_id` takes its line's number.

    Among ids, `null` is NIL. In a file that has none, it holds the place of the id to be found.
    """
    has_ids = any(map(_AN_ID.search, file.head))
    for number, value, where in read_records(file):
        try:
            record = msgspec.convert(value, _Document, strict=False)
        except msgspec.ValidationError as error:
            raise DuanwenError(
                f"{where}: {error}. Each text must be one whole JSON object, like {_EXAMPLE}. "
                "For other JSON, name the key of the texts with --column."
            ) from None
        check_length(record.text, where)
        mentions = None
        if record.mention_data is not None:
            has_ids = has_ids or any(read_id(mention.kb_id) for mention in record.mention_data)
            null = NIL if has_ids else None
            mentions = tuple(_mention(mention, record.text, where, null) for mention in record.mention_data)
        yield Document(str(number) if record.text_id is None else record.text_id, record.text, mentions)


def format_result(
    document: Document, links: Iterable[tuple[int, int, str | None, float]], *, keep_nil: bool
) -> str:
    """A line of the official result format, from each link's start, end, id and confidence."""
    mentions = [
        {
            "kb_id": NIL if kb_id is None else kb_id,
            "mention": document.text[start:end],
            "offset": str(start),
            "confidence": round(confidence, 4),
        }
        for start, end, kb_id, confidence in links
        if keep_nil or kb_id is not None
    ]
    record = {"text_id": document.text_id, "text": document.text, "mention_data": mentions}
    return msgspec.json.format(msgspec.json.encode(record), indent=0).decode()


def _mention(record: _Mention, text: str, where: str, null: str | None) -> Mention:
    start, end = record.offset, record.offset + len(record.mention)
    if not record.mention:
        raise DuanwenError(f"{where}: the mention at offset {start} is empty. Remove it.")
    if start < 0 or text[start:end] != record.mention:
        found = text.find(record.mention)
        advice = f"It is at {found}" if found >= 0 else "It is not in the text"
        raise DuanwenError(
            f"{where}: the mention {record.mention!r} is not at offset {start}. {advice}; "
            "offsets count characters from 0."
        )
    return Mention(start, end, null if record.kb_id is None else read_id(record.kb_id))


def read_id(value: str | int | None) -> str | None:
    """The 2020 task writes a type after NIL, as in `NIL_Work`."""
    kb_id = "" if value is None else str(value).strip()
    return NIL if kb_id.upper().partition("_")[0] == NIL else kb_id or None
