"""How the mix of types in a domain differs from that in training."""

import numpy as np

from duanwen.ranker.ranker import shifted

_STEPS = 50
# Imagined candidates on which the model is exactly right. They keep a rare type's shift near zero.
_INERTIA = 10.0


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


def estimated_shifts(kinds: np.ndarray, confidence: np.ndarray, base_rates: np.ndarray) -> np.ndarray:
    """The same with no labels, by EM (Saerens et al., 2002).

    `base_rates` is the share of each type's candidates that were right in training.
    """
    types, shifts = len(base_rates), np.zeros(len(base_rates))
    counts = np.bincount(kinds, minlength=types)
    for _ in range(_STEPS):
        expected = np.bincount(kinds, shifted(confidence, shifts[kinds]), types)
        rates = (expected + _INERTIA * base_rates) / (counts + _INERTIA)
        shifts = np.log(rates / (1 - rates) * (1 - base_rates) / base_rates)
    return shifts
