"""Exact-match precision, recall and F1 of one set against another."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from collections.abc import Set as AbstractSet
from statistics import fmean

import msgspec

from duanwen.text.spans import Span

Item = tuple[int, int, int, str]
"""A sentence's number, a start, an end and a type."""


class Score(msgspec.Struct, frozen=True):
    """A ratio with nothing to divide by is 0."""

    precision: float
    recall: float
    f1: float
    correct: int
    predicted: int
    gold: int

    @classmethod
    def of(cls, correct: int, predicted: int, gold: int) -> "Score":
        f1 = share(2 * correct, predicted + gold)
        return cls(share(correct, predicted), share(correct, gold), f1, correct, predicted, gold)


class TypedScores(msgspec.Struct, frozen=True):
    macro_f1: float
    """The mean F1 of the types that have a gold entity."""
    micro: Score
    types: dict[str, Score]


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def compare(gold: AbstractSet[Hashable], predicted: AbstractSet[Hashable]) -> Score:
    """Score any two sets, such as of (text, start, end, entity id).

    >>> compare({1, 2}, {2, 3, 4}).f1
    0.4
    """
    return Score.of(len(gold & predicted), len(predicted), len(gold))


def compare_types(
    gold: AbstractSet[Item], predicted: AbstractSet[Item], types: Collection[str] | None = None
) -> TypedScores:
    """Score `types`, by default those in `gold`: a file says nothing of a type that it never labels."""
    correct, made, due = (Counter(item[3] for item in items) for items in (gold & predicted, predicted, gold))
    scored = sorted(due if types is None else types)
    by_type = {kind: Score.of(correct[kind], made[kind], due[kind]) for kind in scored}
    micro = Score.of(*(sum(counts[kind] for kind in scored) for counts in (correct, made, due)))
    return TypedScores(fmean([s.f1 for s in by_type.values() if s.gold] or [0]), micro, by_type)


def items_of(sentences: Iterable[Iterable[Span]]) -> set[Item]:
    return {(number, *span) for number, spans in enumerate(sentences) for span in spans}
