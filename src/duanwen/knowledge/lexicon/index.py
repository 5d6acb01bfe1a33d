"""The lexicon as prediction needs it: names that can be matched, and what is known of each."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from duanwen.compute.arrays import gather, map_array
from duanwen.files import StrPath
from duanwen.knowledge.lexicon.names import NameSet
from duanwen.text.keys import Spans
from duanwen.text.units import Text, unit_offsets

COUNTS = ("documents", "inlinks", "sitelinks", "qualifiers", "extensions")
"""`extensions` counts the longer names that begin with a name."""


class LexiconInfo(msgspec.Struct, frozen=True):
    types: list[str]
    sources: list[str]
    pages: int
    names: int


def entry_dtype(info: LexiconInfo) -> np.dtype:
    """One record for each distinct set of facts. Most names share theirs with many others."""
    by_type = (len(info.types),)
    return np.dtype(
        [
            ("types", "u1", by_type),
            ("hints", "<f2", by_type),
            ("links", "<f4", by_type),
            ("sources", "u1", (len(info.sources),)),
            *((count, "<i4") for count in COUNTS),
        ]
    )


class Matches(NamedTuple):
    """Occurrences of lexicon names, sorted by position."""

    spans: Spans
    entries: np.ndarray
    """Records of `entry_dtype`."""
    longest: np.ndarray
    """Whether no other match contains this one."""

    def take(self, selection: np.ndarray) -> "Matches":
        return Matches(self.spans.take(selection), self.entries[selection], self.longest[selection])


class Lexicon:
    def __init__(self, folder: StrPath) -> None:
        folder = Path(folder)
        self.info = msgspec.json.decode((folder / "lexicon.json").read_bytes(), type=LexiconInfo)
        self._names = NameSet.load(folder)
        self._entries = map_array(folder / "entries.npy")

    def entries(self, names: Sequence[str]) -> np.ndarray:
        """The records of some normalised names, with zeros for those that are not in the lexicon."""
        return gather(self._entries, self._names.lookup(names))

    def match(self, texts: Sequence[Text]) -> Matches:
        spans, values = self._names.find(texts)
        return Matches(spans, self._entries[values], uncontained(spans, unit_offsets(texts)))


def uncontained(spans: Spans, offsets: np.ndarray) -> np.ndarray:
    """Which of some distinct spans lie inside no other."""
    start, end = offsets[spans.sentence] + spans.start, offsets[spans.sentence] + spans.end
    order = np.lexsort((-end, start))
    result = np.ones(len(order), bool)
    result[order[1:]] = end[order[1:]] > np.maximum.accumulate(end[order])[:-1]
    return result
