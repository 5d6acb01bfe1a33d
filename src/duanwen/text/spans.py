"""Spans, and choosing among overlapping ones."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """`text[start:end]`, in code points, is a mention of `type`."""

    start: int
    end: int
    type: str


def best_set(starts: Sequence[int], ends: Sequence[int], weights: Sequence[float]) -> list[int]:
    """Positions, left to right, of the non-overlapping ranges with the greatest total weight."""
    order = sorted(range(len(starts)), key=ends.__getitem__)
    sorted_ends = [ends[position] for position in order]
    before = [bisect_right(sorted_ends, starts[position]) for position in order]
    best: list[float] = [0]
    for position, earlier in zip(order, before, strict=True):
        best.append(max(best[-1], best[earlier] + weights[position]))
    chosen, count = [], len(order)
    while count:
        if best[count] > best[count - 1]:
            chosen.append(order[count - 1])
            count = before[count - 1]
        else:
            count -= 1
    return chosen[::-1]
