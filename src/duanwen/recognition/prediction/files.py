"""A set's file in, and its predictions out."""

from collections import defaultdict

import msgspec
import pyarrow.parquet as pq

from duanwen.files import StrPath, atomic
from duanwen.formats.conll import Block, read_conll
from duanwen.formats.labelled import format_of, read_annotated
from duanwen.formats.source import Source
from duanwen.formats.tagged import json_line
from duanwen.recognition.entity import Entity, Evidence
from duanwen.recognition.ranker.systems import FINAL
from duanwen.text.sentences import Sentence, read_strings, write_sentences
from duanwen.text.spans import Span


def write_texts(source: Source, path: StrPath) -> None:
    """Only the text goes on: no stage but scoring can read the file's labels."""
    write_sentences((Sentence(text.text) for text in read_annotated(source)), path)


def write_predictions(
    source: Source, texts: StrPath, entities: StrPath, *, conll: StrPath, jsonl: StrPath
) -> None:
    strings, found = read_strings(texts), defaultdict(list)
    final = pq.read_table(entities, filters=[("system", "=", FINAL), ("chosen", "=", True)])
    for row in final.sort_by("start").to_pylist():
        number, start, end = row["sentence"], row["start"], row["end"]
        sure, evidence = round(row["confidence"], 4), msgspec.json.decode(row["evidence"], type=Evidence)
        found[number].append(Entity(start, end, strings[number][start:end], row["type"], sure, evidence))
    with atomic(jsonl) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(json_line(text, found.get(number, ())) for number, text in enumerate(strings))

    blocks = (Block.of_text(text, number) for number, text in enumerate(strings, 1))
    is_conll = format_of(source) == "conll"
    with atomic(conll) as scratch, scratch.open("w", encoding="utf-8") as file:
        for number, block in enumerate(read_conll(source, source.encoding) if is_conll else blocks):
            file.write(
                block.format(block.tags_for(Span(e.start, e.end, e.type) for e in found.get(number, ())))
            )
