"""`duanwen tag`."""

import logging
import re
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from duanwen.cli.stream import Input, stream
from duanwen.formats.conll import CONLL_NAME, Block, read_conll
from duanwen.formats.lines import TextFile
from duanwen.formats.source import Source, table_format
from duanwen.formats.texts import Passage, open_texts
from duanwen.text.spans import Span

if TYPE_CHECKING:
    from duanwen import Entity, Model

logger = logging.getLogger(__name__)

_CONLL_ROW = re.compile(r"# id\s.*|-DOCSTART-.*|\S+([ \t]_)*[ \t](O|[BS]-\S+)")


def main(arguments: Namespace) -> None:
    stream(arguments, _open, _predict)


def _open(source: Source, layout: str | None) -> Input:
    if not layout and (source.columns or table_format(source)):
        return Input.of(open_texts(source))
    if layout == "conll" or (not layout and CONLL_NAME.search(source.path)):
        return Input(read_conll(source, source.encoding), _conll)
    file = TextFile(source, source.encoding)
    if not layout and file.head and _CONLL_ROW.fullmatch(file.head[0]):
        logger.warning("Each line is tagged as a text of its own. For CoNLL, add --input conll.")
        return Input.of(file)
    return Input.of(file if layout else open_texts(source, file))


def _predict(model: "Model", records: Sequence[Passage | Block]) -> list[list["Entity"]]:
    return model.predict([record.text for record in records])


def _conll(block: Block, entities: Sequence["Entity"]) -> str:
    return block.format(block.tags_for(Span(entity.start, entity.end, entity.type) for entity in entities))
