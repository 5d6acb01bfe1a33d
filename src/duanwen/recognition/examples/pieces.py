"""Training sentences cut into mentions and words, and what the corpus says of those words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.recognition.labels import unit_spans
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span
from duanwen.text.words import PROPER_CLASSES, is_common_word

# The segmenter knows no words in an alphabet, so one is common when the corpus uses it this often.
_MIN_LATIN_COUNT = 10


class Piece(NamedTuple):
    text: str
    type: str | None = None
    doubtful: bool = False
    """Not labelled, yet it looks like a name or like part of one."""

    @property
    def is_sign(self) -> bool:
        return not self.type and not self.text[0].isalnum()


class Pieces:
    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, types: Sequence[str]) -> None:
        analysis = Analysis.of([sentence.text for sentence in sentences], lexicon)
        gold, words = unit_spans(analysis.texts, (s.spans for s in sentences), types), analysis.words
        self._analysis = analysis
        labelled, firsts = (
            Counter(analysis.names(gold)),
            analysis.offsets[words.spans.sentence] + words.spans.start,
        )
        inside = _covered(gold, analysis)
        self._outside = ~inside[firsts]
        plain = Counter(compress(words.names, self._outside))
        self.ordinary = {
            name
            for name, count in plain.items()
            if count > 2 * labelled[name]
            and (count >= _MIN_LATIN_COUNT if name.isascii() else is_common_word(name))
        }
        """Normalised common words that the corpus mostly leaves unlabelled."""
        matches = analysis.matches
        typed = (
            matches.longest
            & matches.entries["types"].any(axis=1)
            & (matches.spans.end - matches.spans.start > 2)
        )
        unusual = np.array([name not in self.ordinary for name in analysis.match_names], bool)
        suspects = [
            len(name) > 1
            and name not in self.ordinary
            and (proper or name in labelled or name.encode().isalpha())
            for name, proper in zip(words.names, np.isin(words.spans.type, PROPER_CLASSES), strict=True)
        ]
        doubtful = _covered(matches.spans.take(typed & unusual), analysis)
        doubtful |= _covered(words.spans.take(np.array(suspects, bool)), analysis)
        begins = np.zeros(analysis.size, bool)
        begins[firsts] = self._outside
        mentions: list[dict[tuple[int, int], str]] = [{} for _ in sentences]
        for sentence, start, end, kind in gold.rows():
            mentions[sentence][start, end] = types[kind]
        self.sentences: list[list[Piece]] = []
        for text, first, found in zip(analysis.texts, analysis.offsets.tolist(), mentions, strict=False):
            cuts = {0, len(text), *np.flatnonzero(begins[first : first + len(text)]).tolist()}.union(*found)
            self.sentences.append(
                [
                    Piece(
                        text.raw[slice(*text.to_characters(start, end))],
                        found.get((start, end)),
                        (start, end) not in found and bool(doubtful[first + start] or inside[first + start]),
                    )
                    for start, end in pairwise(sorted(cuts))
                ]
            )

    def unlabelled_names(self, class_types: Mapping[int | None, str]) -> list[list[Span]]:
        """For each sentence, the unlabelled words whose class in the segmenter stands for a type."""
        found: list[list[Span]] = [[] for _ in self.sentences]
        words = self._analysis.words.spans
        for sentence, start, end, word_class in words.take(
            (words.end - words.start > 1) & self._outside
        ).rows():
            if kind := class_types.get(word_class):
                found[sentence].append(Span(*self._analysis.texts[sentence].to_characters(start, end), kind))
        return found


def _covered(spans: Spans, analysis: Analysis) -> np.ndarray:
    covered = np.zeros(analysis.size, bool)
    covered[spans.units(analysis.offsets)[1]] = True
    return covered
