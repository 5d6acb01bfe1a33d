"""How the mix of types in a domain differs from that in training."""

import numpy as np

from duanwen.recognition.ranker.ranker import shifted

_STEPS = 50
# Imagined candidates on which the model is exactly right. They keep a rare type's shift near zero.
_INERTIA = 10.0
_TEMPER = 0.6


def labelled_shifts(kinds: np.ndarray, confidence: np.ndarray, right: np.ndarray, types: int) -> np.ndarray:
    """For each type, what to add to the log odds so that as many entities are expected as are labelled."""
    shifts, labelled = np.zeros(types), np.bincount(kinds, right, types)
    for _ in range(_STEPS):
        probability = shifted(confidence, shifts[kinds])
        slope = labelled - np.bincount(kinds, probability, types) - _INERTIA * shifts
        shifts += (slope / (np.bincount(kinds, probability * (1 - probability), types) + _INERTIA)).clip(
            -1, 1
        )
    return shifts


def estimated_shifts(kinds: np.ndarray, confidence: np.ndarray, trained: np.ndarray) -> np.ndarray:
    """The same with no labels, from the mix of types that EM finds (after Saerens et al., 2002).

    `trained` counts each type's labels in training. The shift is only a part of the log ratio of the two
    mixes: names differ between domains as well, and the whole of it would let a rare type die out.
    """
    before, shifts = (trained + 1) / (trained + 1).sum(), np.zeros(len(trained))
    for _ in range(_STEPS):
        expected = np.bincount(kinds, shifted(confidence, shifts[kinds]), len(trained))
        expected = expected + _INERTIA * len(trained) * before
        shifts = _TEMPER * np.log(expected / expected.sum() / before)
    return shifts
