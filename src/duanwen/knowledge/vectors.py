"""Word vectors: a word2vec text file of any size is cut down to the words that can be met."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from duanwen.compute.batches import batched
from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.lines import read_lines
from duanwen.knowledge import tables
from duanwen.text.normalising import normalise

logger = logging.getLogger(__name__)

_BATCH = 10_000
_SAMPLE = 100


class _Row(NamedTuple):
    line: int
    word: str
    numbers: str


def filter_vectors(
    source: StrPath, output: StrPath, *, lexicon: StrPath, texts: Iterable[str], encoding: str = "utf-8"
) -> None:
    """Keep the vectors of the words that, once normalised, are lexicon names or occur in `texts`."""
    dimension, rows = _open(source, encoding)
    names = set(tables.read_table(lexicon, ["name"])["name"].to_pylist())
    kept = _wanted(rows, names, _Substrings(map(normalise, texts)))
    schema = tables.vectors_schema(dimension)
    count = tables.write_table(output, schema, _batches(kept, schema, source))
    logger.info("%s: kept %s words, of %d dimensions", source, f"{count:,}", dimension)


def read_vectors(path: StrPath) -> tuple[list[str], np.ndarray]:
    """The normalised words that `filter_vectors` kept, and a float32 matrix with a row for each."""
    with tables.open_table(path) as table:
        matrix = np.empty((table.metadata.num_rows, table.schema_arrow.field("vector").type.list_size), "f4")
        words: list[str] = []
        for batch in table.iter_batches(_BATCH):
            values = batch["vector"].flatten().to_numpy()
            matrix[len(words) : len(words) + len(batch)] = values.reshape(len(batch), -1)
            words += batch["word"].to_pylist()
    return words, matrix


class _Substrings:
    """Whether a word occurs in any of some texts, without a search through them all."""

    def __init__(self, texts: Iterable[str]) -> None:
        # A short word is a key. A longer one can only be in the texts that have its first three characters.
        self._short: set[str] = set()
        self._holders: dict[str, list[str]] = {}
        for text in set(texts):
            self._short.update(text, (text[start : start + 2] for start in range(len(text))))
            for key in {text[start : start + 3] for start in range(len(text) - 2)}:
                self._holders.setdefault(key, []).append(text)

    def __contains__(self, word: str) -> bool:
        if len(word) < 3:
            return word in self._short
        return any(word in text for text in self._holders.get(word[:3], ()))


def _open(source: StrPath, encoding: str) -> tuple[int, Iterator[_Row]]:
    stripped = ((number, line.replace("\t", " ").rstrip()) for number, line in read_lines(source, encoding))
    lines = ((number, line) for number, line in stripped if line)
    sample = list(islice(lines, _SAMPLE))
    header = sample[0][1].split() if sample else []
    if len(header) == 2 and all(map(str.isdecimal, header)):
        count, dimension = map(int, header)
        del sample[0]
    else:
        # A word may end in a number, as "iphone 13" does, and a line may be cut, so the majority decides.
        runs = [_trailing_numbers(line) for _, line in sample]
        count, dimension = 0, min(multimode(runs), default=0)
    if not dimension:
        bad = next((number for number, line in sample if not _trailing_numbers(line)), 1)
        raise DuanwenError(
            f"{source}, line {bad}: not a word followed by numbers. Give word vectors as word2vec text."
        )
    return dimension, _rows(chain(sample, lines), dimension, count, source)


def _trailing_numbers(line: str) -> int:
    return sum(1 for _ in takewhile(_is_number, line.split(" ")[:0:-1]))


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _rows(lines: Iterable[tuple[int, str]], dimension: int, count: int, source: StrPath) -> Iterator[_Row]:
    read = 0
    for number, line in lines:
        # Only the word is split off: most rows are dropped, and their numbers are never parsed.
        pieces = line.count(" ") + 1 - dimension
        *word, numbers = line.split(" ", max(pieces, 0))
        if pieces < 1:
            raise DuanwenError(
                f"{source}, line {number}: not a word followed by {dimension} numbers, as the start of the "
                "file leads one to expect. If the file is cut short, copy or download it again."
            )
        read += 1
        yield _Row(number, normalise("".join(word)), numbers)
    if read < count:
        logger.warning("%s announces %s words and holds %s.", source, f"{count:,}", f"{read:,}")


def _wanted(rows: Iterable[_Row], names: set[str], texts: _Substrings) -> Iterator[_Row]:
    seen = set()
    for row in rows:
        if row.word not in seen and (row.word in names or row.word in texts):
            seen.add(row.word)
            yield row


def _batches(rows: Iterator[_Row], schema: pa.Schema, source: StrPath) -> Iterator[pa.RecordBatch]:
    for batch in batched(rows, _BATCH):
        matrix = np.stack([_vector(row, source) for row in batch])
        vectors = pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
        yield pa.record_batch([pa.array(row.word for row in batch), vectors], schema=schema)


def _vector(row: _Row, source: StrPath) -> np.ndarray:
    try:
        vector = np.array(row.numbers.split(" "), np.float32)
        if np.isfinite(vector).all():
            return vector
    except ValueError:
        pass
    raise DuanwenError(
        f"{source}, line {row.line}: the vector is not finite numbers with one space between them. "
        "Correct or remove the line."
    )
