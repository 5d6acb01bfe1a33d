"""Repair of training labels, as in section 3.2 of the CCKS paper."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duanwen.files import StrPath
from duanwen.formats.delimited import write_delimited
from duanwen.recognition.labels import types_of, unit_spans
from duanwen.recognition.parts import Parts
from duanwen.recognition.ranker.name_counts import NameCounts
from duanwen.recognition.tagger.held_out import StoredExamples
from duanwen.recognition.tagger.vote import Votes
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence, write_sentences
from duanwen.text.spans import Span
from duanwen.text.units import Text

logger = logging.getLogger(__name__)


class Change(NamedTuple):
    sentence: int
    added: bool
    span: Span


def repair_labels(stored: StoredExamples, parts: Parts, examples: StrPath, report: StrPath) -> None:
    """Write the examples as the taggers of `parts` would label them, and a table of the changes."""
    real = np.flatnonzero([not example.synthetic for example in stored.examples])
    votes = stored.vote(parts.taggers, real, NameCounts.load(parts.name_counts).was_labelled)
    changes = find_changes(stored.examples, votes, types_of(stored.examples))
    write_sentences(apply_changes(stored.examples, changes), examples)
    write_changes(stored.examples, changes, report)


def find_changes(examples: Sequence[Sentence], votes: Votes, types: Sequence[str]) -> list[Change]:
    """Add what every fold's tagger finds, and drop what none does. Synthetic examples are left alone."""
    texts = [Text(example.text) for example in examples]
    gold = unit_spans(
        texts, (() if example.synthetic else example.spans for example in examples), types
    ).keys()
    share = votes.share.mean(axis=1)
    added, dropped = (
        np.setdiff1d(votes.keys[share > 1 - 1e-6], gold),
        np.setdiff1d(gold, votes.keys[share > 0]),
    )
    logger.info("Of %d labels, %d are dropped, and %d are added", len(gold), len(dropped), len(added))
    return sorted(
        Change(sentence, is_added, Span(*texts[sentence].to_characters(start, end), types[kind]))
        for is_added, keys in ((True, added), (False, dropped))
        for sentence, start, end, kind in Spans.from_keys(keys).rows()
    )


def apply_changes(examples: Sequence[Sentence], changes: Sequence[Change]) -> list[Sentence]:
    repaired = list(examples)
    for number, added, span in changes:
        text = Text(repaired[number].text)
        units = text.to_units(span.start, span.end), span.type
        spans = [
            old for old in repaired[number].spans if (text.to_units(old.start, old.end), old.type) != units
        ]
        repaired[number] = repaired[number]._replace(spans=tuple(sorted([*spans, span] if added else spans)))
    return repaired


def write_changes(examples: Sequence[Sentence], changes: Sequence[Change], path: StrPath) -> None:
    rows: list[list] = [["sentence", "change", "type", "start", "end", "mention", "text"]]
    for number, added, (start, end, kind) in changes:
        text = examples[number].text
        rows.append([number, "add" if added else "drop", kind, start, end, text[start:end], text])
    write_delimited(path, rows)
