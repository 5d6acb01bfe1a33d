"""`duanwen link`."""

from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from duanwen.cli.stream import Input, stream
from duanwen.formats.ccks import Document, format_result, parse_documents
from duanwen.formats.lines import TextFile
from duanwen.formats.records import holds_records
from duanwen.formats.source import Source, table_format
from duanwen.formats.texts import Passage, open_texts

if TYPE_CHECKING:
    from duanwen import Entity, Model


def main(arguments: Namespace) -> None:
    stream(arguments, _open, _link)


def _open(source: Source, layout: str | None) -> Input:
    if not layout and (source.columns or table_format(source) not in (None, "json", "jsonl")):
        return Input.of(open_texts(source))
    file = TextFile(source, source.encoding)
    if layout == "ccks" or (not layout and holds_records(file)):
        return Input(parse_documents(file), _render)
    return Input.of(file if layout else open_texts(source, file))


def _link(model: "Model", records: Sequence[Passage | Document]) -> list[list["Entity"]]:
    given = [record.given if isinstance(record, Document) else None for record in records]
    return model.link([record.text for record in records], given)


def _render(record: Document, entities: Sequence["Entity"]) -> str:
    links = [(e.start, e.end, e.kb_id, e.link_confidence or 0.0) for e in entities]
    return format_result(record, links, keep_nil=record.given is not None) + "\n"
