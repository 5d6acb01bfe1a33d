"""Candidates: the typed spans that the taggers, the lexicon, the training mentions or a template propose."""

from collections.abc import Mapping, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from duanwen.compute.arrays import gather, locate
from duanwen.errors import DuanwenError
from duanwen.knowledge.lexicon.index import LexiconInfo
from duanwen.recognition.ranker.name_counts import NameCounts
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.recognition.tagger.vote import Votes
from duanwen.recognition.templates.template import TemplateSet
from duanwen.text.keys import Spans, untyped

MIN_HINT = 0.3


class Source(IntFlag):
    TAGGERS = 1
    LEXICON = 2
    TRAINING = 4
    TEMPLATES = 8


class Candidates(NamedTuple):
    """Sorted by key. Every array has a row for each candidate."""

    keys: np.ndarray
    spans: Spans
    sources: np.ndarray
    probability: np.ndarray
    share: np.ndarray
    """Like `probability`, a column for each variant. See `Votes`."""
    match: np.ndarray
    """The row in the analysis's matches, or -1."""
    entries: np.ndarray
    """The lexicon's record, or zeros."""
    counts: np.ndarray
    """The name's row in `NameCounts.counts`, or zeros."""
    template: np.ndarray
    """The best supported template that proposes it, or -1."""


def label_matrix(
    lexicon_types: Sequence[str], types: Sequence[str], type_map: Mapping[str, str]
) -> np.ndarray:
    """1 at `[i, j]` where the lexicon's type `i` is proposed as the corpus's type `j`."""
    if strays := sorted(set(type_map.values()) - set(types)):
        raise DuanwenError(
            f"knowledge.type_map names {strays[0]!r}, but the training data's types are {', '.join(types)}."
        )
    pairs = [type_map.get(kind, kind) == label for kind in lexicon_types for label in types]
    return np.array(pairs, np.float32).reshape(-1, len(types))


class Proposer(NamedTuple):
    """All that proposes candidates, the taggers aside."""

    lexicon: LexiconInfo
    labels: np.ndarray
    """See `label_matrix`."""
    name_counts: NameCounts
    templates: TemplateSet

    def propose(self, analysis: Analysis, votes: Votes) -> Candidates:
        matches, trained, templates = analysis.matches, self.name_counts, self.templates
        matched = matches.spans.keys()
        likely = (matches.entries["types"] > 0) | (matches.entries["hints"] >= MIN_HINT)
        row, kind = np.nonzero(likely @ self.labels)
        known, names = trained.names.find(analysis.texts)
        counted, counts = known.keys(), trained.counts[names]
        # A name that is nearly always left unlabelled, such as a single character, would flood the table.
        seen, seen_as = np.nonzero(counts[:, :-1] > counts[:, -1:] / 20)
        fills, proposers = templates.match(analysis.texts)
        order = np.lexsort((-templates.support[proposers], fills.keys()))
        filled = fills.keys()[order]
        proposed = {
            Source.TAGGERS: votes.keys,
            Source.LEXICON: matched[row] + kind,
            Source.TRAINING: counted[seen] + seen_as,
            Source.TEMPLATES: filled,
        }
        keys = np.unique(np.concatenate(list(proposed.values())))
        sources = np.zeros(len(keys), np.uint8)
        for source, some in proposed.items():
            sources[np.searchsorted(keys, some)] |= source.value
        voted, match = locate(votes.keys, keys), locate(matched, untyped(keys))
        return Candidates(
            keys=keys,
            spans=Spans.from_keys(keys),
            sources=sources,
            probability=gather(votes.probability, voted),
            share=gather(votes.share, voted),
            match=match,
            entries=gather(matches.entries, match),
            counts=gather(counts, locate(counted, untyped(keys))),
            template=gather(proposers[order] + 1, locate(filled, keys)) - 1,
        )
