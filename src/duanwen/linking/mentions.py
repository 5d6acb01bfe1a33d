"""Mentions to be linked, each with the stretch of text around it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from duanwen.compute.hash_table import hash_keys
from duanwen.text.keys import Spans
from duanwen.text.normalising import name_key
from duanwen.text.units import Text

CONTEXT = 48
"""Units on either side of a mention that bear on its link."""


class Mentions:
    def __init__(self, texts: Sequence[Text], ranges: Sequence[Sequence[tuple[int, int]]]) -> None:
        """`ranges` holds each text's mentions, in characters."""
        self.texts, self.ranges = texts, ranges
        rows = [(sentence, start, end) for sentence, some in enumerate(ranges) for start, end in some]
        self.spellings = [texts[sentence].raw[start:end] for sentence, start, end in rows]
        self.names = [name_key(spelling) for spelling in self.spellings]
        self.keys = hash_keys(self.names)
        self.spans = Spans.from_rows([(n, *texts[n].to_units(start, end), 0) for n, start, end in rows])

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def contexts(self) -> Spans:
        lengths = np.array([len(text) for text in self.texts], np.int64)[self.spans.sentence]
        return self.spans._replace(
            start=np.maximum(self.spans.start - CONTEXT, 0), end=np.minimum(self.spans.end + CONTEXT, lengths)
        )
