"""Word vectors: a word2vec text file of any size is cut down to the words that can be met."""

import logging
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from duanwen.compute.batches import batched
from duanwen.files import StrPath
from duanwen.formats.source import Source
from duanwen.formats.word2vec import Row, read_word2vec
from duanwen.knowledge import tables
from duanwen.text.normalising import normalise

logger = logging.getLogger(__name__)

_BATCH = 10_000


def filter_vectors(source: Source, output: StrPath, *, lexicon: StrPath, texts: Iterable[str]) -> None:
    """Keep the vectors of the words that, once normalised, are lexicon names or occur in `texts`."""
    dimension, rows = read_word2vec(source)
    names = set(tables.read_table(lexicon, ["name"])["name"].to_pylist())
    kept = _wanted(rows, names, _Substrings(map(normalise, texts)))
    schema = tables.vectors_schema(dimension)
    count = tables.write_table(output, schema, _batches(kept, schema))
    logger.info("%s: kept %s words, of %d dimensions", source, f"{count:,}", dimension)
    if not count:
        logger.warning(
            "No word of %s is in the lexicon or the training text, so its vectors add nothing. Check its "
            "language, and that it is in %s.",
            source,
            source.encoding,
        )


def vectors_shape(path: StrPath) -> tuple[int, int]:
    with tables.open_table(path) as table:
        return table.metadata.num_rows, table.schema_arrow.field("vector").type.list_size


def read_vectors(path: StrPath) -> tuple[list[str], np.ndarray]:
    """The normalised words that `filter_vectors` kept, and a float32 matrix with a row for each."""
    matrix = np.empty(vectors_shape(path), np.float32)
    words: list[str] = []
    with tables.open_table(path) as table:
        # `iter_batches` would keep all that it has read of the file.
        for group in range(table.num_row_groups):
            part = table.read_row_group(group, use_threads=False)
            values = part["vector"].combine_chunks().flatten().to_numpy()
            matrix[len(words) : len(words) + len(part)] = values.reshape(len(part), -1)
            words += part["word"].to_pylist()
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


def _wanted(rows: Iterable[Row], names: set[str], texts: _Substrings) -> Iterator[tuple[str, np.ndarray]]:
    seen = set()
    for row in rows:
        word = normalise(row.word)
        if word not in seen and (word in names or word in texts):
            seen.add(word)
            yield word, row.vector()


def _batches(rows: Iterator[tuple[str, np.ndarray]], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    for batch in batched(rows, _BATCH):
        words, vectors = zip(*batch, strict=True)
        column = pa.FixedSizeListArray.from_arrays(np.concatenate(vectors), len(vectors[0]))
        yield pa.record_batch([pa.array(words), column], schema=schema)
