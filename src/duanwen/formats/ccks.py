"""The CCKS 2019 formats: JSON Lines of texts with mentions, and of a knowledge base's entities."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import msgspec

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.lines import read_lines
from duanwen.text.units import check_length

NIL = "NIL"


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


class Entry(NamedTuple):
    """An entity of the knowledge base."""

    id: str
    names: list[str]
    """The subject, then its other aliases."""
    types: list[str]
    facts: list[tuple[str, str]]
    """Predicates and objects."""


class _Mention(msgspec.Struct):
    mention: str
    offset: int
    kb_id: str | int | None = None


class _Document(msgspec.Struct):
    text: str
    text_id: str | int | None = None
    mention_data: list[_Mention] | None = None


class _Fact(msgspec.Struct):
    predicate: str | None = None
    object: Any = None


class _Entry(msgspec.Struct):
    subject_id: str | int
    subject: str
    alias: list[str] | str | None = None
    type: list[str] | str | None = None
    data: list[_Fact] | None = None


Record = TypeVar("Record", _Document, _Entry)
_DOCUMENTS = msgspec.json.Decoder(_Document, strict=False)
_ENTRIES = msgspec.json.Decoder(_Entry, strict=False)
_EXAMPLES: dict[Any, str] = {
    _Document: '{"text": "北京", "mention_data": [{"mention": "北京", "offset": "0", "kb_id": "7"}]}',
    _Entry: '{"subject_id": "7", "subject": "北京", "alias": [], "type": [], "data": []}',
}


def read_documents(path: StrPath, encoding: str = "utf-8") -> Iterator[Document]:
    return parse_documents(read_lines(path, encoding), path)


def has_links(path: StrPath, encoding: str = "utf-8") -> bool:
    """Whether any of a file's first thousand texts has a gold mention."""
    return any(document.gold for document in islice(read_documents(path, encoding), 1000))


def parse_documents(lines: Iterable[tuple[int, str]], source: StrPath) -> Iterator[Document]:
    """Stream the texts of numbered lines. One without a `text_id` takes its line's number."""
    for number, record in _records(lines, source, _DOCUMENTS):
        where = f"{source}, line {number}"
        check_length(record.text, where)
        mentions = None
        if record.mention_data is not None:
            mentions = tuple(_mention(mention, record.text, where) for mention in record.mention_data)
        yield Document(str(number) if record.text_id is None else record.text_id, record.text, mentions)


def read_entries(path: StrPath, encoding: str = "utf-8") -> Iterator[Entry]:
    """Stream a knowledge base, refusing an id that comes twice."""
    lines: dict[str, int] = {}
    for number, record in _records(read_lines(path, encoding), path, _ENTRIES):
        kb_id = _id(record.subject_id)
        if kb_id is None or kb_id == NIL:
            raise DuanwenError(
                f"{path}, line {number}: the subject_id {record.subject_id!r} stands for no entity. "
                "Give the entity another id."
            )
        if (first := lines.setdefault(kb_id, number)) != number:
            raise DuanwenError(
                f"{path}, line {number}: the subject_id {kb_id!r} is on line {first} too. "
                "Merge the two lines, or give each an id of its own."
            )
        if not record.subject.strip():
            raise DuanwenError(f"{path}, line {number}: the subject is empty. Give the entity its name.")
        facts = [(fact.predicate or "", _spell(fact.object)) for fact in record.data or ()]
        names = list(dict.fromkeys([record.subject, *_listed(record.alias)]))
        yield Entry(kb_id, names, _listed(record.type), [fact for fact in facts if fact[1]])
    if not lines:
        raise DuanwenError(f"{path} has no entities. A line should be like {_EXAMPLES[_Entry]}")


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


def _records(
    lines: Iterable[tuple[int, str]], source: StrPath, decoder: msgspec.json.Decoder[Record]
) -> Iterator[tuple[int, Record]]:
    for number, line in lines:
        if line := line.strip():
            try:
                yield number, decoder.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise DuanwenError(
                    f"{source}, line {number}: {error}. Each line must be one whole JSON object, "
                    f"like {_EXAMPLES[decoder.type]}"
                ) from None


def _mention(record: _Mention, text: str, where: str) -> Mention:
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
    return Mention(start, end, _id(record.kb_id))


def _id(value: str | int | None) -> str | None:
    """The 2020 task writes a type after NIL, as in `NIL_Work`."""
    kb_id = "" if value is None else str(value).strip()
    return NIL if kb_id.upper().partition("_")[0] == NIL else kb_id or None


def _listed(value: list[str] | str | None) -> list[str]:
    return [item for item in ([value] if isinstance(value, str) else value or []) if item.strip()]


def _spell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    if isinstance(value, list | dict):
        return "、".join(filter(None, map(_spell, value.values() if isinstance(value, dict) else value)))
    return str(value)
