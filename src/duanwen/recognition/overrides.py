"""Names that a user adds or blocks, with no retraining."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from duanwen.errors import DuanwenError
from duanwen.knowledge.lexicon.names import MAX_NAME_LENGTH, NameSet
from duanwen.recognition.entity import Entity, Evidence
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.text.keys import Spans, sentence_key
from duanwen.text.spans import best_set
from duanwen.text.units import Text


class Overrides:
    """An added name is an entity wherever it occurs, and a blocked one never is. Blocking wins."""

    def __init__(self, added: Mapping[str, str], blocked: Iterable[str]) -> None:
        if not isinstance(added, Mapping):
            raise DuanwenError("add_names takes a map from each name to its type, as in {'稻香': 'CW'}.")
        if isinstance(blocked, str):
            raise DuanwenError(f"block_names takes a list of names: write [{blocked!r}].")
        self._blocked = set(map(_key, blocked))
        types: dict[str, str] = {}
        for name, kind in added.items():
            if (key := _key(name)) not in self._blocked and types.setdefault(key, kind) != kind:
                raise DuanwenError(
                    f"{name!r} is added as {kind}, and in another spelling as {types[key]}. Keep one."
                )
        if long := next((key for key in types if len(key) > MAX_NAME_LENGTH), None):
            raise DuanwenError(
                f"An added name may have up to {MAX_NAME_LENGTH} characters, and {long!r} has more."
            )
        self._types, self._added = list(types.values()), NameSet.build(list(types))

    def apply(self, analysis: Analysis, spans: Spans, confidence: np.ndarray) -> list[tuple[int, Entity]]:
        """Return the added names in the texts, and zero the confidence of the spans that give way."""
        if self._blocked:
            confidence[[name in self._blocked for name in analysis.names(spans)]] = 0
        if not self._types:
            return []
        found, values = self._added.find(analysis.texts)
        offset, length = sentence_key(found.sentence), found.end - found.start
        # Squared lengths: a long name beats the shorter ones that make it up.
        kept = np.array(
            best_set((offset + found.start).tolist(), (offset + found.end).tolist(), (length**2).tolist()),
            int,
        )
        found, values = found.take(kept), values[kept]
        taken = np.zeros(analysis.size, bool)
        taken[found.units(analysis.offsets)[1]] = True
        rows, units = spans.units(analysis.offsets)
        confidence[rows[taken[units]]] = 0
        return list(self._entities(analysis, found._replace(type=values)))

    def _entities(self, analysis: Analysis, spans: Spans) -> Iterator[tuple[int, Entity]]:
        for sentence, start, end, value in spans.rows():
            text = analysis.texts[sentence]
            first, last = text.to_characters(start, end)
            yield (
                sentence,
                Entity(
                    first, last, text.raw[first:last], self._types[value], 1.0, Evidence(sources=["user"])
                ),
            )


def _key(name: str) -> str:
    if not isinstance(name, str) or not (key := Text(name).normalised):
        raise DuanwenError(
            f"{name!r} cannot be added or blocked: a name is a string with a visible character."
        )
    return key
