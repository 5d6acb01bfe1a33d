"""Sentences as they cross from stage to stage."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.files import StrPath, atomic
from duanwen.text.spans import Span


class Sentence(NamedTuple):
    text: str
    spans: tuple[Span, ...] = ()
    fold: int = -1
    """The fold whose taggers hold this sentence out, or -1 outside the training data."""
    unknown: tuple[Span, ...] = ()
    """Ranges that may be an entity of the given type or not: training takes no side."""
    synthetic: Literal["sentence", "fragment"] | None = None
    """What it is, if it was put together from other sentences and names."""


_SPANS = pa.list_(pa.struct([("start", pa.int32()), ("end", pa.int32()), ("type", pa.string())]))
SCHEMA = pa.schema(
    {"text": pa.string(), "spans": _SPANS, "fold": pa.int16(), "unknown": _SPANS, "made": pa.string()}
)


def write_sentences(sentences: Iterable[Sentence], path: StrPath) -> None:
    rows = [dict(zip(SCHEMA.names, sentence, strict=True)) for sentence in sentences]
    with atomic(path) as scratch:
        pq.write_table(pa.Table.from_pylist(rows, SCHEMA), scratch)


def read_sentences(path: StrPath) -> list[Sentence]:
    return [
        Sentence(
            row["text"],
            tuple(Span(**span) for span in row["spans"]),
            row["fold"],
            tuple(Span(**span) for span in row["unknown"]),
            row["made"],
        )
        for row in pq.read_table(path).to_pylist()
    ]


def read_strings(path: StrPath) -> list[str]:
    return pq.read_table(path, columns=["text"])["text"].to_pylist()
