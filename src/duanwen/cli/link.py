"""`duanwen link`."""

import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from duanwen.cli.stream import Line, json_line, name_of, stream, texts_of
from duanwen.formats.ccks import Document, format_result, parse_documents
from duanwen.formats.lines import read_lines

if TYPE_CHECKING:
    from duanwen import Entity, Model

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*("|$)|\s*\[\s*$')
"""Also of an array or an indented object, so that these are refused as JSON and never read as text."""


def main(arguments: Namespace) -> None:
    stream(arguments, _records(arguments), _link, _render)


def _records(arguments: Namespace) -> Iterator[Line | Document]:
    lines, head = read_lines(arguments.file, arguments.encoding), []
    for numbered in () if arguments.input else lines:
        head.append(numbered)
        if numbered[1].strip():
            break
    is_ccks = arguments.input == "ccks" or (head and _JSON_START.match(head[-1][1]))
    yield from (parse_documents if is_ccks else texts_of)(chain(head, lines), name_of(arguments.file))


def _link(model: "Model", records: Sequence[Line | Document]) -> list[list["Entity"]]:
    given = [record.given if isinstance(record, Document) else None for record in records]
    return model.link([record.text for record in records], given)


def _render(record: Line | Document, entities: Sequence["Entity"]) -> str:
    if isinstance(record, Line):
        return json_line(record, entities, links=True)
    links = [(e.start, e.end, e.kb_id, e.link_confidence or 0.0) for e in entities]
    return format_result(record, links, keep_nil=record.given is not None) + "\n"
