"""Tag schemes, and the probability of each span under a tagger's scores."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from duanwen.recognition.tagger.settings import Decoder
from duanwen.text.keys import MAX_SPAN_UNITS, Spans

MIN_PROBABILITY = 0.003
"""Less likely spans are not proposed."""
FORBIDDEN = -1e4


class Scheme(NamedTuple):
    """For each type, the tag of a one-unit span and of a longer span's parts. Tag 0 is O."""

    single: np.ndarray
    begin: np.ndarray
    middle: np.ndarray
    last: np.ndarray
    legal: np.ndarray
    """`legal[a, b]`: b may follow a. The extra row and column stand for the edges of the text."""

    @property
    def size(self) -> int:
        return len(self.legal) - 1

    def tags(self, length: int, kind: int) -> list[int]:
        if length == 1:
            return [self.single[kind]]
        return [self.begin[kind], *[self.middle[kind]] * (length - 2), self.last[kind]]


@cache
def scheme(decoder: Decoder, types: int) -> Scheme:
    parts = (0, 0, 1, 1) if decoder == "bio" else (0, 1, 2, 3)
    width = max(parts) + 1
    single, begin, middle, last = (1 + width * np.arange(types) + part for part in parts)
    edge = 1 + width * types
    legal = np.zeros((edge + 1, edge + 1), bool)
    legal[np.ix_([0, edge, *single, *last], [0, edge, *single, *begin])] = True
    for before in (begin, middle):
        legal[before, middle] = legal[before, last] = True
    return Scheme(single, begin, middle, last, legal)


def crf_spans(emissions: np.ndarray, transitions: np.ndarray, tags: Scheme) -> tuple[Spans, np.ndarray]:
    """The marginal probability of each likely span, by the forward-backward algorithm.

    `emissions` is (sequences, length, tags), with as many sequences from each tagger, one tagger after
    another. `transitions` holds each tagger's matrix, laid out like `Scheme.legal`. In the result,
    `sentence` is the sequence.
    """
    count, length, size = emissions.shape
    weights = np.exp((emissions - emissions.max(axis=2, keepdims=True)).clip(min=-80), dtype=np.float64)
    moves, tagger = np.exp(transitions, dtype=np.float64), np.arange(count) // (count // len(transitions))
    steps, opening, closing = moves[:, :-1, :-1].copy(), moves[tagger, -1, :-1], moves[tagger, :-1, -1]
    back = steps.transpose(0, 2, 1).copy()

    def step(values: np.ndarray, matrices: np.ndarray) -> np.ndarray:
        return (values.reshape(len(matrices), -1, size) @ matrices).reshape(values.shape)

    # `weights` is rescaled on the way, so that forward * backward is each tag's marginal.
    forward, backward = np.empty((2, count, length, size))
    for position in range(length):
        mass = (step(forward[:, position - 1], steps) if position else opening) * weights[:, position]
        total = mass.sum(axis=1, keepdims=True)
        forward[:, position] = mass / total
        weights[:, position] /= total
    backward[:, -1] = closing / (forward[:, -1] * closing).sum(axis=1, keepdims=True)
    for position in range(length - 1, 0, -1):
        backward[:, position - 1] = step(weights[:, position] * backward[:, position], back)
    # What follows a span's last unit must not continue it.
    leaving = backward.copy()
    leaving[:, :-1] = step((weights * backward * tags.legal[0, :-1])[:, 1:], back)

    singles = (forward * leaving)[:, :, tags.single]
    row, start, kind = np.nonzero(singles >= MIN_PROBABILITY)
    found = [(row, start, start + 1, kind, singles[row, start, kind])]
    row, start, kind = np.nonzero((forward * backward)[:, :-1, tags.begin] >= MIN_PROBABILITY)
    state = tags.begin[kind]
    mass = forward[row, start, state]
    for distance in range(1, MAX_SPAN_UNITS):
        if not len(row):
            break
        at, last, middle = start + distance, tags.last[kind], tags.middle[kind]
        ending = mass * steps[tagger[row], state, last] * weights[row, at, last] * leaving[row, at, last]
        found.append((row, start, at + 1, kind, ending))
        mass = mass * steps[tagger[row], state, middle] * weights[row, at, middle]
        alive = (mass * backward[row, at, middle] >= MIN_PROBABILITY) & (at + 1 < length)
        row, start, kind, state, mass = row[alive], start[alive], kind[alive], middle[alive], mass[alive]
    return _likely(found)


def pointer_spans(logits: np.ndarray) -> tuple[Spans, np.ndarray]:
    """Pair each start with the nearest end. `logits` is (sequences, length, starts then ends by type).

    A span is as likely as the weaker of its two pointers, given that no end comes sooner.
    """
    starts, ends = np.split(0.5 + 0.5 * np.tanh(logits.astype(np.float64) / 2), 2, axis=2)
    row, start, kind = np.nonzero(starts >= MIN_PROBABILITY)
    unended, found = np.ones(len(row)), []
    for distance in range(MAX_SPAN_UNITS):
        at = start + distance
        opened, closed = starts[row, start, kind], ends[row, at, kind]
        found.append((row, start, at + 1, kind, unended * np.minimum(opened, closed)))
        unended = unended * (1 - closed)
        alive = (unended * opened >= MIN_PROBABILITY) & (at + 1 < logits.shape[1])
        row, start, kind, unended = row[alive], start[alive], kind[alive], unended[alive]
        if not len(row):
            break
    return _likely(found)


def _likely(found: Iterable[tuple[np.ndarray, ...]]) -> tuple[Spans, np.ndarray]:
    *columns, probability = map(np.concatenate, zip(*found, strict=True))
    keep = probability >= MIN_PROBABILITY
    return Spans(*columns).take(keep), probability[keep]
