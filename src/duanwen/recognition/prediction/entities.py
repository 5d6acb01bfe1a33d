"""The second pass over a file: templates from the whole of it, then what each system makes of it."""

import json
from collections.abc import Iterator, Mapping, Sequence

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.compute.batches import chunks
from duanwen.files import StrPath, atomic
from duanwen.recognition.ranker.choose import choose
from duanwen.recognition.ranker.systems import FINAL, SAVED
from duanwen.recognition.recogniser import Recogniser
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.recognition.tagger.saved import TaggerInfo
from duanwen.recognition.tagger.vote import Votes
from duanwen.recognition.templates.mine import Labelled, mine_templates
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.recognition.templates.template import Template
from duanwen.text.keys import Spans
from duanwen.text.normalising import normalise
from duanwen.text.sentences import read_strings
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


def write_entities(
    strings: Sequence[str],
    votes: Votes,
    recogniser: Recogniser,
    path: StrPath,
    *,
    templates: TemplateSettings,
    threshold: float | None,
    learned_from: Mapping[str, StrPath],
) -> None:
    """A `threshold` replaces the rankers' own. `learned_from` names the tables of training sentences."""
    ranker, mined = recogniser.ranker, mine_predicted(strings, votes, templates)
    for system in ranker.info.systems.values() if threshold is not None else ():
        system.threshold = threshold or 0.0
    variants = dict.fromkeys(TaggerInfo.read(folder).variant for folder in recogniser.parts.taggers)
    alone = [name if name not in ("vote", FINAL) else f"variant {name}" for name in variants]
    *earlier, final = ranker.info.systems
    keys = list(map(normalise, strings))
    known = {name: set(map(normalise, read_strings(table))) for name, table in learned_from.items()}
    facts = {
        "systems": [*alone, "vote", *earlier, *([SAVED] if mined else []), final],
        "threshold": ranker.threshold,
        "also_in": {name: sum(key in texts for key in keys) for name, texts in known.items()},
    }
    schema, informed = SCHEMA.with_metadata({"duanwen": json.dumps(facts)}), recogniser.with_templates(mined)
    with atomic(path) as scratch, pq.ParquetWriter(scratch, schema) as writer:
        for part in chunks(strings, "ranking"):
            analysis = Analysis.of(strings[part], recogniser.lexicon)
            some = votes.of(np.arange(part.start, part.stop))
            for table in _tables(analysis, some, informed, alone, part.start):
                writer.write(table)
            if mined:
                for table in _tables(analysis, some, recogniser, None, part.start):
                    writer.write(table)


def _tables(
    analysis: Analysis, votes: Votes, recogniser: Recogniser, variants: Sequence[str] | None, first: int
) -> Iterator[pa.Table]:
    """Every system's rows or, with no `variants`, those of the final one under the name `SAVED`."""
    candidates, columns = recogniser.describe(analysis, votes)
    if variants is None:
        systems = {SAVED: (recogniser.ranker.confidence(columns), recogniser.ranker.threshold)}
    else:
        systems = {name: (share, 0.5) for name, share in zip(variants, candidates.share.T, strict=True)}
        systems["vote"] = columns["votes"], 0.5
        for name, info in recogniser.ranker.info.systems.items():
            systems[name] = recogniser.ranker.confidence(columns, name), info.threshold
    for name, (confidence, threshold) in systems.items():
        chosen = choose(candidates.spans, confidence, threshold)
        rows = np.arange(len(confidence)) if name == FINAL else chosen
        evidence = np.full(len(rows), None)
        if name == FINAL:
            evidence[:] = [
                _json(e.evidence) for _, e in recogniser.entities(analysis, candidates, confidence, rows)
            ]
        spans = candidates.spans.take(rows)
        yield pa.table(
            [
                [name] * len(rows),
                spans.sentence + first,
                *_characters(spans, analysis),
                np.array(recogniser.types)[spans.type],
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
