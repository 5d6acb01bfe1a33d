"""From confidences to entities: a threshold, then the best set that does not overlap."""

import numpy as np

from duanwen.text.keys import Spans, sentence_key
from duanwen.text.spans import best_set

# Nearest to one half first, so that it wins a tie.
_THRESHOLDS = sorted((step / 40 for step in range(4, 37)), key=lambda value: abs(value - 0.5))


def choose(spans: Spans, confidence: np.ndarray, threshold: float) -> np.ndarray:
    """The rows, left to right, of the compatible spans that exceed the threshold by the most in all."""
    margin = confidence.astype(np.float64) - threshold
    rows = np.flatnonzero(margin > 1e-6)
    offset = sentence_key(spans.sentence[rows])
    # Integer weights: a running float total would let earlier sentences tip a near tie in a later one.
    weights = (margin[rows] * 2**30).astype(np.int64)
    starts, ends = offset + spans.start[rows], offset + spans.end[rows]
    return rows[best_set(starts.tolist(), ends.tolist(), weights.tolist())]


def best_threshold(spans: Spans, confidence: np.ndarray, right: np.ndarray) -> float:
    """The threshold with the highest micro-F1 on some labelled candidates."""

    def f1(threshold: float) -> float:
        chosen = right[choose(spans, confidence, threshold)]
        return 2 * chosen.sum() / max(len(chosen) + right.sum(), 1)

    return max(_THRESHOLDS, key=f1)
