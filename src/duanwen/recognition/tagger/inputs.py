"""What a tagger sees of each unit."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar
from weakref import WeakValueDictionary

import numpy as np

from duanwen.compute.arrays import gather
from duanwen.files import StrPath
from duanwen.knowledge.lexicon.index import Lexicon, Matches
from duanwen.knowledge.vectors import read_vectors
from duanwen.recognition.tagger.settings import Input
from duanwen.text.keys import Spans
from duanwen.text.normalising import normalise
from duanwen.text.units import Text, unit_offsets
from duanwen.text.words import WORD_CLASSES, Words, segment, word_of_unit

BEGIN, INSIDE, END, SINGLE = range(4)
_LENGTH_STEPS = [3, 4, 5, 7]


class WordVectors:
    _in_use: ClassVar[WeakValueDictionary[tuple[object, ...], "WordVectors"]] = WeakValueDictionary()

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        """A float32 `matrix` is scaled in place: it may be gigabytes."""
        self._rows = {word: row for row, word in enumerate(words)}
        self.matrix = np.asarray(matrix, np.float32)
        if matrix.size:
            # Unit variance on the whole, like the other inputs, whatever tool made the vectors.
            squares = _sum_of_squares(self.matrix.ravel(), self.matrix.mean())
            self.matrix /= np.sqrt(np.float32(float(squares) / matrix.size)) or 1

    @classmethod
    def load(cls, path: StrPath | None) -> "WordVectors | None":
        """All who load the same file share one copy."""
        if not path:
            return None
        status = Path(path).stat()
        key = Path(path).resolve(), status.st_ino, status.st_size, status.st_ctime_ns
        return cls._in_use.get(key) or cls._in_use.setdefault(key, cls(*read_vectors(path)))

    def rows(self, words: Sequence[str]) -> np.ndarray:
        return np.array([self._rows.get(word, -1) for word in words], np.int64)


def _sum_of_squares(values: np.ndarray, mean: np.float32) -> np.float32:
    """Halved as NumPy's pairwise sum is, so it gives the bits of `std` without that one's copy."""
    if len(values) <= 1 << 20:
        return np.square(values - mean).sum()
    half = len(values) // 16 * 8
    return _sum_of_squares(values[:half], mean) + _sum_of_squares(values[half:], mean)


class Analysis:
    """Some texts, with their matches and words: worked out once, for all taggers and the ranker."""

    def __init__(self, texts: Sequence[Text], matches: Matches, vectors: WordVectors | None = None) -> None:
        self.texts, self.matches, self.vectors = texts, matches, vectors
        self.offsets = unit_offsets(texts)
        self.size = int(self.offsets[-1])

    @classmethod
    def of(cls, strings: Sequence[str], lexicon: Lexicon, vectors: WordVectors | None = None) -> "Analysis":
        texts = [Text(string) for string in strings]
        return cls(texts, lexicon.match(texts), vectors)

    @cached_property
    def words(self) -> Words:
        return segment(self.texts)

    @cached_property
    def is_sign(self) -> np.ndarray:
        """For each unit, whether it is punctuation or a symbol."""
        return np.array([not key[0].isalnum() for text in self.texts for key in text.keys], bool)

    @cached_property
    def is_respelt(self) -> np.ndarray:
        """For each unit, whether normalising changes it, as it does capitals and traditional characters."""
        firsts = (text.raw[start] for text in self.texts for start in text.starts)
        return np.array([normalise(first) != first for first in firsts], bool)

    @cached_property
    def match_names(self) -> list[str]:
        return self.names(self.matches.spans)

    def names(self, spans: Spans) -> list[str]:
        return [self.texts[sentence].name(start, end) for sentence, start, end, _ in spans.rows()]

    @cached_property
    def match_roles(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.roles(self.matches.spans)

    def roles(self, spans: Spans) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each unit of each span: the span's row, the unit's row, and where in the span it stands."""
        rows, units = spans.units(self.offsets)
        place = units - self.offsets[spans.sentence[rows]]
        first, last = place == spans.start[rows], place == spans.end[rows] - 1
        return rows, units, np.where(first, np.where(last, SINGLE, BEGIN), np.where(last, END, INSIDE))

    def features(self, inputs: Sequence[Input]) -> np.ndarray:
        """The inputs that need no training, side by side, with a row for each unit."""
        blocks = [build(self) for name, build in _FEATURES.items() if name in inputs]
        return np.concatenate([np.zeros((self.size, 0)), *blocks], axis=1, dtype=np.float16)


def _gazetteer(analysis: Analysis) -> np.ndarray:
    """B and I for each type of the lexicon, then O: 13 dimensions for the paper's six types."""
    rows, units, roles = analysis.match_roles
    types = analysis.matches.entries["types"]
    hit, kind = np.nonzero(types[rows])
    result = np.zeros((analysis.size, 2 * types.shape[1] + 1), np.float16)
    result[units[hit], 2 * kind + ((roles[hit] == INSIDE) | (roles[hit] == END))] = 1
    result[:, -1] = ~result.any(axis=1)
    return result


def _matches(analysis: Analysis) -> np.ndarray:
    """For each role that a unit has in some match, typed or not: the length, hints and fame of those."""
    rows, units, roles = analysis.match_roles
    spans, entries, longest = analysis.matches
    lengths = np.eye(len(_LENGTH_STEPS) + 1)[np.digitize(spans.end - spans.start, _LENGTH_STEPS)]
    fame = np.column_stack([entries["qualifiers"], entries["extensions"], entries["inlinks"]])
    facts = np.hstack([entries["types"], entries["hints"], np.log1p(fame) / 3]) * longest[:, None]
    values = np.hstack([lengths, lengths * longest[:, None], facts]).astype(np.float32)
    result = np.zeros((analysis.size * 4, values.shape[1]), np.float32)
    hit, column = np.nonzero(values[rows])
    np.maximum.at(result, ((units * 4 + roles)[hit], column), values[rows[hit], column])
    return result.reshape(analysis.size, 4 * values.shape[1])


def _word_sets(analysis: Analysis) -> np.ndarray:
    """The mean vectors of the lexicon words that begin at a unit, run through it and end at it."""
    assert analysis.vectors is not None
    rows, units, roles = analysis.match_roles
    words = analysis.vectors.rows(analysis.match_names)[rows]
    known = (words >= 0) & (roles != SINGLE)
    slots, words = (units * 3 + roles)[known], words[known]
    order = np.argsort(slots, kind="stable")
    filled, firsts, counts = np.unique(slots[order], return_index=True, return_counts=True)
    matrix = analysis.vectors.matrix
    result = np.zeros((analysis.size * 3, matrix.shape[1]), np.float16)
    result[filled] = np.add.reduceat(matrix[words[order]], firsts) / counts[:, None]
    return result.reshape(analysis.size, 3 * matrix.shape[1])


def _segmentation(analysis: Analysis) -> np.ndarray:
    return np.eye(4)[analysis.roles(analysis.words.spans)[2]]


def _shape(analysis: Analysis) -> np.ndarray:
    """What kind of text a unit is in: how long it is, how punctuated, and whether the unit is respelt."""
    lengths = np.diff(analysis.offsets)
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    signs = np.bincount(sentence, analysis.is_sign, len(lengths))[sentence]
    closed = analysis.is_sign[analysis.offsets[sentence + 1] - 1]
    # Bounded, or a long document would be an input far from any in training.
    length = np.log(lengths[sentence].clip(max=32) / 16)
    return np.column_stack([length, signs > 0, closed, analysis.is_respelt]) * 3


def _word_classes(analysis: Analysis) -> np.ndarray:
    return np.eye(len(WORD_CLASSES))[analysis.words.spans.type[word_of_unit(analysis.words)]]


def _word_vectors(analysis: Analysis) -> np.ndarray:
    """Each unit takes the vector of the segmented word that it is part of."""
    assert analysis.vectors is not None
    rows = analysis.vectors.rows(analysis.words.names)
    return gather(analysis.vectors.matrix, rows[word_of_unit(analysis.words)])


_FEATURES: dict[Input, Callable[[Analysis], np.ndarray]] = {
    "gazetteer": _gazetteer,
    "matches": _matches,
    "word_sets": _word_sets,
    "segmentation": _segmentation,
    "shape": _shape,
    "word_classes": _word_classes,
    "word_vectors": _word_vectors,
}


class Characters:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {key: number for number, key in enumerate(vocabulary, 1)}

    def ids(self, texts: Sequence[Text]) -> np.ndarray:
        """Each unit's place in the vocabulary, from 1; 0 stands for all others."""
        return np.array([self._ids.get(key, 0) for text in texts for key in text.keys], np.int64)
