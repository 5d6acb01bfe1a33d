"""Labels as a decoder's training targets."""

import numpy as np

from duanwen.recognition.tagger.decoding import scheme
from duanwen.recognition.tagger.settings import Decoder
from duanwen.text.keys import Spans


def targets(
    decoder: Decoder, gold: Spans, unknown: Spans, *, offsets: np.ndarray, types: int
) -> tuple[np.ndarray, np.ndarray]:
    """Two boolean arrays, with a row for each unit: the labelled outputs, and those left free.

    Of overlapping gold spans, the longer is kept. An unknown range frees its type outside gold spans.
    """
    size = int(offsets[-1])
    tags = None if decoder == "pointer" else scheme(decoder, types)
    labelled, free = np.zeros((2, size, tags.size if tags else 2 * types), bool)
    outside = np.ones(size, bool)
    for sentence, start, end, kind in gold.take(np.argsort(gold.start - gold.end, kind="stable")).rows():
        units = np.arange(start, end) + offsets[sentence]
        if outside[units].all():
            outside[units] = False
            if tags:
                labelled[units, tags.tags(end - start, kind)] = True
            else:
                labelled[units[[0, -1]], [kind, types + kind]] = True
    rows, units = unknown.units(offsets)
    if tags:
        labelled[outside, 0] = True
    for outputs in (
        (tags.single, tags.begin, tags.middle, tags.last) if tags else np.arange(2 * types).reshape(2, -1)
    ):
        free[units, outputs[unknown.type[rows]]] = outside[units]
    return labelled, free
