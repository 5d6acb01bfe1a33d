"""Names to put into fragments, by type."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.text.words import PROPER_CLASSES, dictionary_class, dictionary_words

PLAIN_NAME = regex.compile(r"[\p{L}\p{N}]+([ ·][\p{L}\p{N}]+)*")

_MIN_HINT = 0.7
_MAX_CHARACTERS, _MAX_WORD_CHARACTERS = 20, 5
_MAX_NAMES = 500_000
# How often each kind of evidence is drawn from, once it has this many names of the type.
_GROUP_WEIGHTS, _FULL_GROUP = {"typed": 3, "hinted": 2, "classed": 3}, 1000
# A word class stands for a type with the first share of it, and rules out any under the second.
_PURE, _STRAY, _MIN_WITNESSES = 0.75, 0.15, 20


class _Name(NamedTuple):
    normalised: str
    spelling: str
    types: list[str]
    hint: str | None
    fame: float
    word_class: int | None


class NamePool:
    """The lexicon's names, under the corpus's types. Short and well-known ones are drawn more often.

    A name has a type from the lexicon, from its qualifiers, or from its class in the segmenter's
    dictionary. What each class stands for is learned from the names whose type is known.
    """

    def __init__(
        self,
        table: pa.Table,
        lexicon: Lexicon,
        *,
        labels: Mapping[str, str],
        mentions: Iterable[tuple[str, str]],
        ordinary: set[str],
    ) -> None:
        """`labels` maps lexicon types to the corpus's, and `mentions` are its normalised names and types."""
        names = [name for name in _names(table, lexicon, labels) if name.normalised not in ordinary]
        known = [(name.word_class, name.types[0]) for name in names if len(name.types) == 1]
        shares = _class_shares([*known, *((dictionary_class(name), kind) for name, kind in mentions)])
        self.class_types = {
            word_class: kind
            for word_class, share in shares.items()
            for kind, part in share.items()
            if part >= _PURE
        }
        groups: dict[tuple[str, str], list[tuple[str, float]]] = defaultdict(list)
        self.phrases: list[list[str]] = []
        """The words of titles that are made of ordinary words alone: everyday language, as queries are."""
        for name in names:
            share, brevity = shares.get(name.word_class), max(len(name.normalised), 3) ** -2
            claims = [(kind, "typed", name.fame / len(name.types) ** 2) for kind in name.types]
            if name.word_class in self.class_types:
                claims.append((self.class_types[name.word_class], "classed", name.fame))
            claims = claims or ([(name.hint, "hinted", 1.0)] if name.hint else [])
            for kind, group, weight in claims:
                if share is None or share.get(kind, 0) >= _STRAY:
                    groups[kind, group].append((name.spelling, weight * brevity))
            if (name.types or name.hint) and len(name.normalised) > 3 and name.normalised.isalpha():
                words = dictionary_words(name.normalised)
                if len(words) > 2 and ordinary.issuperset(words):
                    self.phrases.append(words)
        weighted: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for (kind, group), members in groups.items():
            scale = (
                _GROUP_WEIGHTS[group] * min(len(members), _FULL_GROUP) / sum(weight for _, weight in members)
            )
            weighted[kind] += [(spelling, weight * scale) for spelling, weight in members]
        self._spellings = {kind: [spelling for spelling, _ in pairs] for kind, pairs in weighted.items()}
        self._totals = {
            kind: list(accumulate(weight for _, weight in pairs)) for kind, pairs in weighted.items()
        }

    def size(self, kind: str) -> int:
        return len(self._spellings.get(kind, ()))

    def draw(self, kind: str, rng: random.Random) -> str:
        return rng.choices(self._spellings[kind], cum_weights=self._totals[kind])[0]


def _names(table: pa.Table, lexicon: Lexicon, labels: Mapping[str, str]) -> Iterator[_Name]:
    """The names that could have a type: those with evidence of one, and the dictionary's proper nouns."""
    length = pc.utf8_length(table["name"]).to_numpy()
    described = sum(pc.list_value_length(table[column]).to_numpy() for column in ("types", "hints")) > 0
    rows = np.flatnonzero(described & (length > 1) & (length <= _MAX_CHARACTERS))
    rows = rows[np.argsort(-table["inlinks"].to_numpy()[rows], kind="stable")[:_MAX_NAMES]]
    short = np.flatnonzero((length > 1) & (length <= _MAX_WORD_CHARACTERS))
    proper = [dictionary_class(name) in PROPER_CLASSES for name in table["name"].take(short).to_pylist()]
    some = table.select(["name", "spelling"]).take(np.union1d(rows, short[proper])).to_pydict()
    entries = lexicon.entries(some["name"])
    fame = np.sqrt(1 + entries["extensions"] + entries["inlinks"] + entries["sitelinks"])
    kinds = [labels.get(kind) for kind in lexicon.info.types]
    columns = (
        some["name"],
        some["spelling"],
        entries["types"].tolist(),
        entries["hints"].tolist(),
        fame.tolist(),
    )
    for name, spelling, typed, hints, weight in zip(*columns, strict=True):
        if PLAIN_NAME.fullmatch(spelling):
            types = sorted({kind for kind, is_so in zip(kinds, typed, strict=True) if kind and is_so})
            hint = next((kind for kind, share in zip(kinds, hints, strict=True) if share >= _MIN_HINT), None)
            yield _Name(name, spelling, types, None if any(typed) else hint, weight, dictionary_class(name))


def _class_shares(witnesses: Iterable[tuple[int | None, str]]) -> dict[int | None, dict[str, float]]:
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    for word_class, kind in witnesses:
        counts[word_class][kind] += 1
    return {
        word_class: {kind: count / kinds.total() for kind, count in kinds.items()}
        for word_class, kinds in counts.items()
        if word_class in PROPER_CLASSES and kinds.total() >= _MIN_WITNESSES
    }
