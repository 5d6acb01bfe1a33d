"""The ranker's training table: each fold's candidates, described without anything that saw the fold."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from duanwen.files import StrPath, atomic
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.recognition.labels import types_of, unit_spans
from duanwen.recognition.ranker.candidates import Proposer, label_matrix
from duanwen.recognition.ranker.features import features
from duanwen.recognition.ranker.name_counts import Occurrences
from duanwen.recognition.tagger.stored_inputs import analyse
from duanwen.recognition.tagger.vote import Votes
from duanwen.recognition.templates.mine import mine_sentences
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.recognition.templates.template import TemplateSet
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence


def write_candidates(
    examples: Sequence[Sentence],
    votes: Votes,
    lexicon: Lexicon,
    path: StrPath,
    *,
    type_map: Mapping[str, str],
    templates: TemplateSettings,
) -> None:
    """`start` and `end` count units, and `type` is a place in the list under the metadata key `types`."""
    types = types_of(examples)
    real = [example for example in examples if not example.synthetic]
    labels = label_matrix(lexicon.info.types, types, type_map)
    table = held_out_candidates(examples, real, votes, lexicon, labels, types, templates)
    with atomic(path) as scratch:
        pq.write_table(table.replace_schema_metadata({"types": json.dumps(types)}), scratch)


def held_out_candidates(
    examples: Sequence[Sentence],
    real: Sequence[Sentence],
    votes: Votes,
    lexicon: Lexicon,
    labels: np.ndarray,
    types: Sequence[str],
    templates: TemplateSettings,
) -> pa.Table:
    """Each fold of the examples, with name counts and templates from the other folds of `real`."""
    occurrences, tables = Occurrences.of(real, lexicon, types), []
    for fold in sorted({example.fold for example in examples}):
        others = np.array([sentence.fold != fold for sentence in real])
        mined = mine_sentences([s for s in real if s.fold != fold], types, templates)
        proposer = Proposer(lexicon.info, labels, occurrences.name_counts(others), TemplateSet(mined))
        numbers = np.flatnonzero([example.fold == fold for example in examples])
        tables.append(labelled_candidates(examples, numbers, votes, lexicon, proposer, types))
    return pa.concat_tables(tables)


def labelled_candidates(
    examples: Sequence[Sentence],
    numbers: np.ndarray,
    votes: Votes,
    lexicon: Lexicon,
    proposer: Proposer,
    types: Sequence[str],
) -> pa.Table:
    """The candidates of some examples, less those that may be entities or not. Features have a dot."""
    some = [examples[number] for number in numbers]
    analysis = analyse(some, lexicon)
    candidates = proposer.propose(analysis, votes.of(numbers))
    spans = candidates.spans
    gold = unit_spans(analysis.texts, (example.spans for example in some), types)
    unknown = unit_spans(analysis.texts, (example.unknown for example in some), types)
    right = np.isin(candidates.keys, gold.keys())
    table = {
        **spans._replace(sentence=numbers[spans.sentence])._asdict(),
        "made": pa.array([example.synthetic for example in some], pa.string()).take(spans.sentence),
        "sources": candidates.sources,
        "votes": candidates.share.mean(axis=1),
        "label": right,
        **features(candidates, analysis, proposer),
    }
    return pa.table(table).filter(pa.array(right | ~_touching(spans, unknown, analysis.offsets, len(types))))


def columns_of(table: pa.Table) -> dict[str, np.ndarray]:
    return {name: table[name].to_numpy() for name in table.column_names}


def _touching(spans: Spans, others: Spans, offsets: np.ndarray, types: int) -> np.ndarray:
    """Which spans share a unit with another of the same type."""
    (rows, units), (other_rows, other_units) = spans.units(offsets), others.units(offsets)
    shared = np.isin(units * types + spans.type[rows], other_units * types + others.type[other_rows])
    return np.bincount(rows, shared, len(spans.start)) > 0
