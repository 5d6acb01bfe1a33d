"""What the training data says of a name: how often it occurs, and how often as each type."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from duanwen.compute.arrays import gather, locate
from duanwen.files import StrPath, atomic_folder
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.knowledge.lexicon.names import NameSet
from duanwen.recognition.labels import unit_spans
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.text.keys import Spans, untyped
from duanwen.text.sentences import Sentence


class NameCounts:
    """`counts` has a row for each name: a column for each type, and a last one for all occurrences."""

    def __init__(self, names: NameSet, counts: np.ndarray) -> None:
        self.names, self.counts = names, counts

    @classmethod
    def load(cls, folder: Path) -> "NameCounts":
        return cls(NameSet.load(folder), np.load(folder / "counts.npy"))

    def save(self, folder: StrPath) -> None:
        with atomic_folder(folder) as scratch:
            self.names.save(scratch)
            np.save(scratch / "counts.npy", self.counts)

    def was_labelled(self, names: Sequence[str]) -> np.ndarray:
        return gather(self.counts, self.names.lookup(names))[:, :-1].sum(axis=1) > 0


class Occurrences:
    """The occurrences, in the training sentences, of their mentions and of the lexicon's names."""

    def __init__(self, analysis: Analysis, gold: Spans, types: int) -> None:
        self._names = NameSet.build(sorted({*analysis.names(gold), *analysis.match_names}))
        self._shape = (len(self._names), types + 1)
        spans, self._found = self._names.find(analysis.texts)
        self._sentence = spans.sentence
        labelled = locate(spans.keys(), untyped(gold.keys()))
        self._labelled, self._types = labelled[labelled >= 0], gold.type[labelled >= 0]
        self._matched = np.isin(spans.keys(), analysis.matches.spans.keys())

    @classmethod
    def of(cls, sentences: Sequence[Sentence], lexicon: Lexicon, types: Sequence[str]) -> "Occurrences":
        analysis = Analysis.of([sentence.text for sentence in sentences], lexicon)
        return cls(analysis, unit_spans(analysis.texts, (s.spans for s in sentences), types), len(types))

    def name_counts(self, sentences: np.ndarray | None = None) -> NameCounts:
        """The counts: by default all, or as they would be with only the sentences that are marked true."""
        kept = np.ones(len(self._sentence), bool) if sentences is None else sentences[self._sentence]
        counts = np.zeros(self._shape, np.float32)
        np.add.at(counts, (self._found[self._labelled], self._types), kept[self._labelled])
        known = (counts.sum(axis=1) > 0)[self._found] | self._matched
        np.add.at(counts[:, -1], self._found, kept & known)
        return NameCounts(self._names, counts)
