"""Word segmentation, with jieba's coarse word classes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import rjieba

from duanwen.text.keys import Spans
from duanwen.text.normalising import normalise
from duanwen.text.units import Text

WORD_CLASSES = ("other", "person", "place", "organisation", "proper", "noun", "verb", "latin", "number")
PROPER_CLASSES = (1, 2, 3, 4)
_CLASS_OF_TAG = {"nr": 1, "ns": 2, "nt": 3, "nz": 4, "n": 5, "ng": 5, "vn": 5, "v": 6, "eng": 7, "m": 8}


class Words(NamedTuple):
    """The words of some texts. They tile the units, and `spans.type` indexes `WORD_CLASSES`."""

    spans: Spans
    names: list[str]


def segment(texts: Sequence[Text]) -> Words:
    rows, names = [], []
    for sentence, text in enumerate(texts):
        unit_at = dict(zip(text.bounds, range(len(text) + 1), strict=True))
        start = position = 0
        for word, tag in rjieba.tag(text.normalised):
            position += len(word)
            if end := unit_at.get(position):
                kind = _word_class(tag)
                # Normalising removes spaces, so neighbouring Latin words come back as one.
                cuts = range(start, end + 1) if word.isascii() else (start, end)
                for left, right in pairwise(cuts):
                    rows.append((sentence, left, right, kind))
                    names.append(text.name(left, right))
                start = end
    return Words(Spans.from_rows(rows), names)


def word_of_unit(words: Words) -> np.ndarray:
    return np.repeat(np.arange(len(words.names)), words.spans.end - words.spans.start)


def dictionary_words(normalised: str) -> list[str]:
    """Segment without guessing at words that the dictionary lacks."""
    return rjieba.cut(normalised, False)


def dictionary_class(normalised: str) -> int | None:
    """The class of a name that the segmenter's dictionary has as one word."""
    words = [] if normalised.isascii() else rjieba.tag(normalised, False)
    return _word_class(words[0][1]) if len(words) == 1 else None


def is_common_word(name: str) -> bool:
    return dictionary_class(normalise(name)) not in (None, *PROPER_CLASSES)


def is_personal_name(name: str) -> bool:
    """Whether it is in the dictionary as a Chinese name, or is not there at all and so may be one."""
    words = rjieba.tag(normalise(name), False)
    return words[0][1] in ("nr", "nrfg") and (len(words) == 1 or len(words[0][0]) == 1)


def _word_class(tag: str) -> int:
    return _CLASS_OF_TAG.get(tag) or _CLASS_OF_TAG.get(tag[:2], 0)
