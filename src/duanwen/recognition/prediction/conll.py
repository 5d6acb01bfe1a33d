"""A CoNLL file in, and the same file out with the predicted tags."""

from collections import defaultdict

import pyarrow.parquet as pq

from duanwen.files import StrPath, atomic
from duanwen.formats.conll import read_conll
from duanwen.recognition.ranker.systems import FINAL
from duanwen.text.sentences import Sentence, write_sentences
from duanwen.text.spans import Span


def write_texts(source: StrPath, path: StrPath, encoding: str) -> None:
    """Only the text goes on: no stage but scoring can read the file's labels."""
    write_sentences((Sentence(block.text) for block in read_conll(source, encoding)), path)


def write_predictions(source: StrPath, entities: StrPath, path: StrPath, encoding: str) -> None:
    final = [("system", "=", FINAL), ("chosen", "=", True)]
    spans = defaultdict(list)
    for row in pq.read_table(entities, columns=["sentence", *Span._fields], filters=final).to_pylist():
        spans[row.pop("sentence")].append(Span(**row))
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for number, block in enumerate(read_conll(source, encoding)):
            file.write(block.format(block.tags_for(spans.get(number, ()))))
