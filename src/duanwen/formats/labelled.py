"""Any file of texts, labelled or not: CoNLL, spans in JSON, a table, or a text a line."""

import logging
from collections.abc import Iterator, Sequence
from typing import Literal

from duanwen.errors import DuanwenError
from duanwen.formats.annotated import Annotated, without_overlaps
from duanwen.formats.conll import holds_conll, read_conll
from duanwen.formats.lines import TextFile
from duanwen.formats.source import Source, table_format
from duanwen.formats.span_files import has_labels, holds_spans, read_spans
from duanwen.formats.texts import read_texts
from duanwen.settings import listed

logger = logging.getLogger(__name__)


def format_of(source: Source) -> Literal["conll", "spans", "texts"]:
    """By content, since CoNLL is as often named `.txt` or `.tsv`."""
    if table_format(source.allow(["text"])) in ("xlsx", "parquet"):
        return "texts"
    file = TextFile(source, source.encoding)
    if holds_spans(file):
        return "spans"
    return "conll" if not source.columns and holds_conll(file) else "texts"


def read_annotated(source: Source) -> Iterator[Annotated]:
    """Every text of a file, in order."""
    match format_of(source):
        case "conll":
            return (block.annotated() for block in read_conll(source, source.encoding))
        case "spans":
            return read_spans(TextFile(source, source.encoding), _text_key(source))
    return (Annotated(text, None, f"text {number}") for number, text in enumerate(read_texts(source), 1))


def is_labelled(source: Source) -> bool:
    match format_of(source):
        case "conll":
            return next((block.labelled for block in read_conll(source, source.encoding)), False)
        case "spans":
            return has_labels(TextFile(source, source.encoding), _text_key(source))
    return False


def read_labelled(source: Source) -> list[Annotated]:
    """The labelled texts of a file that must have some."""
    texts = [] if format_of(source) == "texts" else list(read_annotated(source))
    if not (labelled := [text for text in texts if text.spans is not None]):
        raise DuanwenError(
            f"{source} has no labelled sentences. It must be CoNLL, with a token and then its tag on each "
            "row, or JSON with spans: see docs/labelled.md."
        )
    report_remarks(texts, str(source))
    return labelled


def report_remarks(texts: Sequence[Annotated], name: str) -> None:
    """One counted warning for each way in which a labelled file is not taken just as it is."""
    places: dict[str, list[str]] = {}
    for text in texts:
        if remark := text.remark or (
            text.spans is None and "have no key for labels, and count as unlabelled"
        ):
            places.setdefault(remark, []).append(text.place)
    for remark, found in places.items():
        logger.warning("%s: %d texts, from %s, %s.", name, len(found), found[0], remark)
    nested = [(text, len(text.spans) - len(without_overlaps(text.spans))) for text in texts if text.spans]
    if total := sum(count for _, count in nested):
        logger.warning(
            "%s: %d labels, from %s, are nested in another or overlap it. Training keeps the longest, and "
            "then the first. Scores count them all.",
            *(name, total, next(text.place for text, count in nested if count)),
        )


def _text_key(source: Source) -> str | None:
    return str(listed(source.columns["text"])[0]) if source.columns else None
