"""Labelling text with a recogniser, for taggers to learn from."""

from collections.abc import Sequence

import numpy as np

from duanwen.compute.batches import chunks
from duanwen.recognition.ranker.choose import choose
from duanwen.recognition.ranker.ranker import shifted
from duanwen.recognition.recogniser import Recogniser
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span


class Guesses:
    """Every candidate in some texts, with its confidence. `spans` count characters."""

    def __init__(self, strings: Sequence[str], recogniser: Recogniser) -> None:
        self.strings, self.types = strings, recogniser.types
        rows, confidences = [], []
        for part in chunks(strings, "labelling"):
            analysis, votes, _ = recogniser.read(strings[part])
            candidates, columns = recogniser.describe(analysis, votes)
            confidences.append(recogniser.ranker.confidence(columns))
            rows += [
                (part.start + sentence, *analysis.texts[sentence].to_characters(start, end), kind)
                for sentence, start, end, kind in candidates.spans.rows()
            ]
        self.spans, self.confidence = Spans.from_rows(rows), np.concatenate(confidences)

    def sentences(self, *, sure: float, possible: float, shifts: np.ndarray | None = None) -> list[Sentence]:
        """Candidates over `sure` become labels. The others over `possible` are left unknown."""
        confidence = self.confidence if shifts is None else shifted(self.confidence, shifts[self.spans.type])
        chosen = choose(self.spans, confidence, sure)
        labels, unknown = map(
            self._by_text, (chosen, np.setdiff1d(np.flatnonzero(confidence > possible), chosen))
        )
        return [
            Sentence(text, tuple(spans), unknown=tuple(doubts))
            for text, spans, doubts in zip(self.strings, labels, unknown, strict=True)
        ]

    def _by_text(self, rows: np.ndarray) -> list[list[Span]]:
        found: list[list[Span]] = [[] for _ in self.strings]
        for sentence, start, end, kind in self.spans.take(rows).rows():
            found[sentence].append(Span(start, end, self.types[kind]))
        return found
