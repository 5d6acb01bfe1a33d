"""Soft templates: whole sentences with a typed slot in the place of each entity."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import ahocorasick
import numpy as np

from duanwen.text.keys import Spans
from duanwen.text.units import Text

MAX_FILL_UNITS = 40


class Template(NamedTuple):
    literals: tuple[str, ...]
    """The normalised text before, between and after the slots."""
    types: tuple[int, ...]
    support: int = 0
    """The different sentences that it was mined from."""
    precision: float = 0.0
    """The share of the fills that it proposed in the mined text that were labelled so."""

    def pattern(self, types: Sequence[str]) -> str:
        """For people to read, as in `播放[CW]`. It is never parsed."""
        slots = [*(f"[{types[kind]}]" for kind in self.types), ""]
        return "".join(literal + slot for literal, slot in zip(self.literals, slots, strict=True))

    def fills(self, text: Text) -> list[tuple[int, int, int]]:
        """Each slot's units and type, or nothing if the text does not fit. Slots take the least they can."""
        normalised, (first, *middle, last) = text.normalised, self.literals
        if not (normalised.startswith(first) and normalised.endswith(last)):
            return []
        position, stop, cuts = len(first), len(normalised) - len(last), []
        for literal in middle:
            found = normalised.find(literal, position + 1, stop)
            if found < 0:
                return []
            cuts.append((position, found))
            position = found + len(literal)
        unit_at = {bound: unit for unit, bound in enumerate(text.bounds)}
        fills = []
        for (begin, end), kind in zip([*cuts, (position, stop)], self.types, strict=True):
            if begin not in unit_at or not 0 < unit_at.get(end, 0) - unit_at[begin] <= MAX_FILL_UNITS:
                return []
            fills.append((unit_at[begin], unit_at[end], kind))
        return fills


class TemplateSet:
    def __init__(self, templates: Iterable[Template]) -> None:
        self.templates = list(templates)
        self.support = np.array([template.support for template in self.templates], np.float32)
        self.precision = np.array([template.precision for template in self.templates], np.float32)
        by_literal: dict[str, list[int]] = {}
        for number, template in enumerate(self.templates):
            by_literal.setdefault(max(template.literals, key=len), []).append(number)
        self._automaton = ahocorasick.Automaton()
        for literal, numbers in by_literal.items():
            self._automaton.add_word(literal, tuple(numbers))
        self._automaton.make_automaton()

    def match(self, texts: Sequence[Text]) -> tuple[Spans, np.ndarray]:
        """What fills the slots, and the template that proposed each fill."""
        rows, proposers = [], []
        for sentence, text in enumerate(texts if self.templates else ()):
            for number in self._likely(text):
                for fill in self.templates[number].fills(text):
                    rows.append((sentence, *fill))
                    proposers.append(number)
        return Spans.from_rows(rows), np.array(proposers, np.int64)

    def _likely(self, text: Text) -> Iterator[int]:
        for numbers in dict.fromkeys(numbers for _, numbers in self._automaton.iter(text.normalised)):
            yield from numbers
