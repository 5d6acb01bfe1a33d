"""A candidate's features, computed a column at a time. Each name begins with its group."""

import numpy as np

from duanwen.compute.arrays import gather
from duanwen.knowledge.lexicon.index import COUNTS, LexiconInfo
from duanwen.recognition.ranker.candidates import Candidates, Proposer
from duanwen.recognition.ranker.paper_features import paper_features
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.text.keys import Spans, untyped
from duanwen.text.words import word_of_unit

Columns = dict[str, np.ndarray]


class _Layout:
    """Where the candidates lie among the units of all the texts."""

    def __init__(self, spans: Spans, offsets: np.ndarray) -> None:
        self.first, self.last = offsets[spans.sentence] + spans.start, offsets[spans.sentence] + spans.end - 1
        self.before = np.where(spans.start > 0, self.first - 1, -1)
        self.after = np.where(self.last + 1 < offsets[spans.sentence + 1], self.last + 1, -1)
        self.length = spans.end - spans.start
        self.rows, self.units = spans.units(offsets)
        self.size = int(offsets[-1])

    def mean(self, by_unit: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, by_unit[self.units], len(self.length)) / self.length

    def highest(self, by_unit: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(by_unit[self.units], np.cumsum(self.length) - self.length)


def features(candidates: Candidates, analysis: Analysis, proposer: Proposer) -> Columns:
    lexicon, labels, _, templates = proposer
    layout = _Layout(candidates.spans, analysis.offsets)
    groups = {
        "paper": paper_features(candidates, analysis, lexicon),
        "text": _text(candidates, analysis, layout),
        "lexicon": _lexicon(candidates, analysis, layout, lexicon, labels),
        "taggers": _taggers(candidates, layout),
        "training": _training(candidates),
        "templates": {
            "support": gather(templates.support, candidates.template),
            "precision": gather(templates.precision, candidates.template),
        },
    }
    return {
        f"{group}.{name}": values.astype(np.float32)
        for group, columns in groups.items()
        for name, values in columns.items()
    }


def _text(candidates: Candidates, analysis: Analysis, layout: _Layout) -> Columns:
    word = word_of_unit(analysis.words)
    classes = analysis.words.spans.type[word] + 1
    return {
        "type": candidates.spans.type,
        "words": word[layout.last] - word[layout.first] + 1,
        "starts_word": gather(word + 1, layout.before) != word[layout.first] + 1,
        "ends_word": gather(word + 1, layout.after) != word[layout.last] + 1,
        "first_class": classes[layout.first],
        "last_class": classes[layout.last],
        "class_before": gather(classes, layout.before),
        "class_after": gather(classes, layout.after),
        "sign_before": gather(analysis.is_sign, layout.before),
        "sign_after": gather(analysis.is_sign, layout.after),
        "signs": layout.mean(analysis.is_sign),
        "respelt": layout.mean(analysis.is_respelt),
    }


def _lexicon(
    candidates: Candidates, analysis: Analysis, layout: _Layout, lexicon: LexiconInfo, labels: np.ndarray
) -> Columns:
    entries, matches = candidates.entries, analysis.matches
    own = labels.T[candidates.spans.type]
    rows, units, _ = analysis.match_roles
    longest, opening, closing = np.zeros((3, layout.size))
    length = (matches.spans.end - matches.spans.start)[rows]
    np.maximum.at(longest, units, length)
    # The longest matches that run on from a unit into the next, and into it from the one before.
    onward = np.flatnonzero(rows[:-1] == rows[1:])
    np.maximum.at(closing, units[onward], length[onward])
    np.maximum.at(opening, units[onward + 1], length[onward])
    return {
        "match": candidates.match >= 0,
        "longest": gather(matches.longest, candidates.match),
        "typed_so": (entries["types"] * own).sum(axis=1),
        "hinted_so": (entries["hints"] * own).sum(axis=1),
        "types": entries["types"].sum(axis=1),
        "top_hint": entries["hints"].max(axis=1, initial=0),
        **{f"type.{name}": column for name, column in zip(lexicon.types, entries["types"].T, strict=True)},
        **{
            f"source.{name}": column
            for name, column in zip(lexicon.sources, entries["sources"].T, strict=True)
        },
        **{count: entries[count] for count in COUNTS},
        "longer_by": layout.highest(longest) - layout.length,
        "across_start": opening[layout.first],
        "across_end": closing[layout.last],
    }


def _taggers(candidates: Candidates, layout: _Layout) -> Columns:
    """Probabilities only: a share of votes is 0 or 1 out of fold, and anything between on new text."""
    probability = candidates.probability.mean(axis=1, dtype=np.float64)
    _, span = np.unique(untyped(candidates.keys), return_inverse=True)
    any_type = np.bincount(span, probability)[span]
    covered = np.bincount(layout.units, probability[layout.rows], layout.size)
    _, slot = np.unique(candidates.spans.type[layout.rows] * layout.size + layout.units, return_inverse=True)
    same_type = np.bincount(layout.rows, np.bincount(slot, probability[layout.rows])[slot], len(span))
    best = np.zeros(layout.size)
    np.maximum.at(best, layout.units, probability[layout.rows])
    by_variant = candidates.probability.T if candidates.probability.shape[1] > 1 else ()
    return {
        "probability": probability,
        **{f"variant.{number}": column for number, column in enumerate(by_variant)},
        "any_type": any_type,
        "type_given_span": probability / np.maximum(any_type, 1e-9),
        "covered": layout.mean(covered),
        "covered_so": same_type / layout.length,
        "covered_before": gather(covered, layout.before),
        "covered_after": gather(covered, layout.after),
        "behind_best": layout.highest(best) - probability,
    }


def _training(candidates: Candidates) -> Columns:
    counts = candidates.counts
    own, labelled = counts[np.arange(len(counts)), candidates.spans.type], counts[:, :-1].sum(axis=1)
    return {
        "labelled_so": own,
        "labelled_otherwise": labelled - own,
        "unlabelled": counts[:, -1] - labelled,
        "share": own / (counts[:, -1] + 0.5),
    }
