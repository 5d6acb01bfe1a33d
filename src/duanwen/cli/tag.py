"""`duanwen tag`."""

import logging
import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from duanwen.cli.stream import HasText, Line, json_line, name_of, stream, texts_of
from duanwen.formats.conll import Block, read_conll
from duanwen.formats.lines import read_lines
from duanwen.text.spans import Span

if TYPE_CHECKING:
    from duanwen import Entity, Model

logger = logging.getLogger(__name__)

_CONLL_NAME = re.compile(r"(?i)\.(conll|bio|bmes)(\.(gz|bz2|xz|zst))?$")
_CONLL_ROW = re.compile(r"# id\s.*|-DOCSTART-.*|\S+([ \t]_)*[ \t](O|[BS]-\S+)")


def main(arguments: Namespace) -> None:
    if arguments.input == "conll" or (not arguments.input and _CONLL_NAME.search(arguments.file)):
        stream(arguments, read_conll(arguments.file, arguments.encoding), _predict, _conll)
    else:
        stream(arguments, _texts(arguments), _predict, partial(json_line, links=False))


def _texts(arguments: Namespace) -> Iterator[Line]:
    lines = read_lines(arguments.file, arguments.encoding)
    for position, line in enumerate(texts_of(lines, name_of(arguments.file))):
        if position == 0 and not arguments.input and _CONLL_ROW.fullmatch(line.text):
            logger.warning("Each line is tagged as a text of its own. For CoNLL, add --input conll.")
        yield line


def _predict(model: "Model", records: Sequence[HasText]) -> list[list["Entity"]]:
    return model.predict([record.text for record in records])


def _conll(block: Block, entities: Sequence["Entity"]) -> str:
    return block.format(block.tags_for(Span(entity.start, entity.end, entity.type) for entity in entities))
