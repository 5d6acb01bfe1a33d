"""The second pass over a file: templates from the whole of it, then what each system makes of it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.corpus.sentences import read_strings
from duanwen.files import StrPath, atomic
from duanwen.ranker.choose import choose
from duanwen.ranker.systems import FINAL
from duanwen.recogniser import Judge
from duanwen.tagger.inputs import Analysis
from duanwen.tagger.vote import Votes
from duanwen.templates.mine import Labelled, mine_templates
from duanwen.templates.settings import TemplateSettings
from duanwen.templates.template import Template
from duanwen.text.chunks import chunks
from duanwen.text.folding import fold
from duanwen.text.keys import Spans
from duanwen.text.units import Text

SCHEMA = pa.schema(
    {
        "system": pa.string(),
        "sentence": pa.int64(),
        "start": pa.int64(),
        "end": pa.int64(),
        "type": pa.string(),
        "confidence": pa.float64(),
        "chosen": pa.bool_(),
        "evidence": pa.string(),
    }
)
"""The final system has a row for every candidate, and the others only for their entities."""


def mine_predicted(strings: Sequence[str], votes: Votes, settings: TemplateSettings) -> list[Template]:
    """Templates from the text itself, with the taggers' majority as pseudo-labels."""

    def labelled() -> Iterator[Labelled]:
        for part in chunks(strings):
            yield list(map(Text, strings[part])), votes.of(np.arange(part.start, part.stop)).majority()

    return mine_templates(labelled, settings) if settings.from_predicted_text else []


def overlaps(strings: Sequence[str], others: Sequence[StrPath]) -> dict[str, int]:
    """How many of the texts are also in each of some tables of sentences, by the table's name."""
    keys = list(map(fold, strings))
    known = {Path(path).stem: set(map(fold, read_strings(path))) for path in others}
    return {name: sum(key in texts for key in keys) for name, texts in known.items()}


def write_entities(
    strings: Sequence[str],
    votes: Votes,
    judge: Judge,
    path: StrPath,
    *,
    variants: Sequence[str],
    threshold: float | None,
    facts: Mapping[str, Any],
) -> None:
    """A `threshold` replaces the rankers' own. `facts` go into the table's metadata."""
    if threshold is not None:
        for system in judge.ranker.info.systems.values():
            system.threshold = threshold
    alone = [name if name not in ("vote", FINAL) else f"variant {name}" for name in variants]
    systems = [*alone, "vote", *judge.ranker.info.systems]
    metadata = {"duanwen": json.dumps({"systems": systems, "threshold": judge.ranker.threshold, **facts})}
    with atomic(path) as scratch, pq.ParquetWriter(scratch, SCHEMA.with_metadata(metadata)) as writer:
        for part in chunks(strings, "ranking"):
            analysis = Analysis.of(strings[part], judge.lexicon)
            for table in _tables(
                analysis, votes.of(np.arange(part.start, part.stop)), judge, alone, part.start
            ):
                writer.write(table)


def _tables(
    analysis: Analysis, votes: Votes, judge: Judge, variants: Sequence[str], first: int
) -> Iterator[pa.Table]:
    candidates, columns = judge.describe(analysis, votes)
    systems = {name: (share, 0.5) for name, share in zip(variants, candidates.share.T, strict=True)}
    systems["vote"] = columns["votes"], 0.5
    for name, info in judge.ranker.info.systems.items():
        systems[name] = judge.ranker.confidence(columns, name), info.threshold
    for name, (confidence, threshold) in systems.items():
        chosen = choose(candidates.spans, confidence, threshold)
        rows = np.arange(len(confidence)) if name == FINAL else chosen
        evidence = np.full(len(rows), None)
        if name == FINAL:
            evidence[:] = [
                _json(e.evidence) for _, e in judge.entities(analysis, candidates, confidence, rows)
            ]
        spans = candidates.spans.take(rows)
        yield pa.table(
            [
                [name] * len(rows),
                spans.sentence + first,
                *_characters(spans, analysis),
                np.array(judge.types)[spans.type],
                confidence[rows],
                np.isin(rows, chosen),
                evidence,
            ],
            SCHEMA,
        )


def _characters(spans: Spans, analysis: Analysis) -> np.ndarray:
    pairs = [analysis.texts[sentence].to_characters(start, end) for sentence, start, end, _ in spans.rows()]
    return np.array(pairs, np.int64).reshape(-1, 2).T


def _json(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()
