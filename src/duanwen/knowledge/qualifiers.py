"""The type of a qualified name, from its qualifier and its own characters.

P(type | name, qualifier) is proportional to P(type | qualifier) P(name | type). The second factor is naive
Bayes over the name's characters. The first is a mixture, fitted by EM to all the names that carry the
qualifier, drawn towards what Wikidata says about the qualifier, and backing off to its shorter suffixes,
since a Chinese phrase ends in its head. So (嘉靖进士) comes to mean a person because its bearers are named
like people.

Every array has a column for each type, and a last one for "none of them".
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from scipy import sparse

MAX_SUFFIX = 8
"""Qualifiers that agree in this many final characters count as one."""

# Each round trains the character model, then fits the qualifiers' mixtures in a few steps of EM.
_ROUNDS = 2
_EM_STEPS = 4
# Every estimate starts from this many imagined observations, so that a few real ones move it little.
_PSEUDO_COUNT = 5.0
# An item of no type is weak evidence for "none": often the dump just lacks a step of its class's ancestry.
_UNTYPED_WEIGHT = 0.1
# A name teaches the character model once its qualifier gives one type this share.
_SEED_SHARE = 0.8
# A name's features overlap, so naive Bayes counts the same evidence about twice.
_TEMPERATURE = 2.0
# Films and bands can be called anything, so characters alone shift the odds by at most e to this power.
_MAX_LOG_RATIO = 3.0
# Longer names are not told apart by their length, nor by the characters after these.
_LONG_NAME = 5

_DIGITS = regex.compile(r"\d+")


class TypeCounts(NamedTuple):
    """For each distinct string, how many witnesses of each type it has."""

    strings: Sequence[str]
    counts: np.ndarray


class _Level(NamedTuple):
    """The qualifiers' suffixes of one length."""

    rows: np.ndarray
    """The names whose qualifier is at least that long."""
    suffix: np.ndarray
    """The suffix of each of those names."""
    members: sparse.csr_array
    """The same, as a matrix of suffixes by names."""
    parent: np.ndarray
    """Each suffix's place in the level before, without its first character."""
    witnessed: np.ndarray
    """What the witnesses add to each suffix's counts."""


def type_shares(
    names: Sequence[str], qualifiers: Sequence[str], *, examples: TypeCounts, witnesses: Sequence[TypeCounts]
) -> np.ndarray:
    """A distribution over the types for each name with its qualifier.

    `examples` are names of known type. Each of `witnesses` is one source's view of the qualifiers' suffixes.
    """
    levels = list(_levels(qualifiers, witnesses))
    features = _features([*names, *examples.strings])
    own, taught = features[: len(names)], features[len(names) :]
    counts = taught.T @ examples.counts
    prior = _priors(levels, np.zeros((len(names), counts.shape[1])))
    for _ in range(_ROUNDS):
        seeds = prior * (prior > _SEED_SHARE)
        likelihood = _likelihood(own, counts + own.T @ seeds, seeds)
        for _ in range(_EM_STEPS):
            prior = _priors(levels, _normalised(prior * likelihood))
    return _normalised(prior * likelihood)


def _levels(qualifiers: Sequence[str], witnesses: Sequence[TypeCounts]) -> Iterator[_Level]:
    lengths = np.fromiter(map(len, qualifiers), int)
    rows, suffix = np.arange(len(qualifiers)), np.zeros(len(qualifiers), int)
    opinion = np.zeros((1, witnesses[0].counts.shape[1]))
    opinions = [_opinions(source) for source in witnesses]
    for length in range(1, min(lengths.max(), MAX_SUFFIX) + 1):
        long_enough = lengths[rows] >= length
        rows, shorter = rows[long_enough], suffix[long_enough]
        suffix, strings = pd.Index([qualifiers[row][-length:] for row in rows.tolist()]).factorize()
        parent = np.zeros(len(strings), int)
        parent[suffix] = shorter
        members = sparse.csr_array((np.ones(len(rows)), (suffix, rows)), (len(strings), len(qualifiers)))
        opinion = opinion[parent] + sum(
            source.reindex(strings, fill_value=0).to_numpy() for source in opinions
        )
        # A source with many witnesses has as much say as all the names that carry the suffix.
        weight = members.sum(1)[:, None] + _PSEUDO_COUNT
        yield _Level(rows, suffix, members, parent, weight * opinion)


def _opinions(source: TypeCounts) -> pd.DataFrame:
    """Shares of each type, which sum to less the fewer witnesses there are."""
    shares = source.counts / (source.counts.sum(1, keepdims=True) + _PSEUDO_COUNT)
    shares[:, -1] *= _UNTYPED_WEIGHT
    return pd.DataFrame(shares, pd.Index(source.strings))


def _priors(levels: Sequence[_Level], shares: np.ndarray) -> np.ndarray:
    """P(type | qualifier) for each name, given the present `shares` of the other names."""
    prior = np.empty_like(shares)
    mixture = _normalised(np.ones((1, shares.shape[1])))
    for level in levels:
        counts = level.members @ shares + level.witnessed + _PSEUDO_COUNT * mixture[level.parent]
        mixture = _normalised(counts)
        prior[level.rows] = _normalised(np.maximum(counts[level.suffix] - shares[level.rows], 0))
    return prior


def _features(names: Sequence[str]) -> sparse.csr_array:
    """A name's first character (a surname), its last ones (a head), the inner ones, its length and itself."""
    vocabulary: dict[str, int] = {}
    columns: list[int] = []
    ends = [0]
    for name in (_DIGITS.sub("0", name) for name in names):
        size = min(len(name), _LONG_NAME)
        keys = [f"first {size} {name[:1]}", f"last {name[-1:]}", f"end {name[-2:]}", f"whole {name}"]
        keys += [f"size {size} {name.isascii()}", *dict.fromkeys(name[:-1][1:_LONG_NAME])]
        columns += [vocabulary.setdefault(key, len(vocabulary)) for key in keys]
        ends.append(len(columns))
    return sparse.csr_array((np.ones(len(columns)), columns, ends))


def _likelihood(features: sparse.csr_array, counts: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """P(name | type) / P(name), from each feature's `counts` without what the name itself added to them."""
    rows = np.repeat(np.arange(len(seeds)), np.diff(features.indptr))
    seen = counts.sum(1)[features.indices] - seeds.sum(1)[rows]
    base_rates = _normalised(counts.sum(0, keepdims=True) + 1)[0]
    # "None of them" is too varied to have a look of its own, and keeps a ratio of 1.
    scores = np.zeros(seeds.shape)
    for column, base_rate in enumerate(base_rates[:-1]):
        others = np.maximum(counts[features.indices, column] - seeds[rows, column], 0)
        ratios = (others / base_rate + _PSEUDO_COUNT) / (seen + _PSEUDO_COUNT)
        scores[:, column] = np.bincount(rows, np.log(ratios))
    return np.exp(np.clip(scores / _TEMPERATURE, -_MAX_LOG_RATIO, _MAX_LOG_RATIO))


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(1, keepdims=True)
