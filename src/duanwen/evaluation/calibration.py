"""Whether a confidence of 0.8 is right eight times in ten."""

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from duanwen.evaluation.scoring import share

BINS = 10


class Bin(msgspec.Struct, frozen=True):
    count: int
    confidence: float
    accuracy: float


class Calibration(msgspec.Struct, frozen=True):
    error: float
    """The expected calibration error: the mean of |accuracy - confidence| over bins, weighted by count."""
    bins: list[Bin]
    """Those of [0, 0.1), [0.1, 0.2), ... [0.9, 1] that are not empty."""


def calibration(confidences: ArrayLike, correct: ArrayLike) -> Calibration:
    confidence, right = np.asarray(confidences, float), np.asarray(correct, float)
    numbers = np.minimum(confidence * BINS, BINS - 1).astype(int)
    members = [numbers == number for number in np.unique(numbers)]
    bins = [Bin(int(m.sum()), float(confidence[m].mean()), float(right[m].mean())) for m in members]
    return Calibration(share(sum(b.count * abs(b.accuracy - b.confidence) for b in bins), len(right)), bins)
