"""A labelled file beside what each system found in it, in the file's own tokens."""

import json
from collections.abc import Iterable, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.compute import Expression, field

from duanwen.evaluation.scoring import Item, items_of
from duanwen.files import StrPath
from duanwen.formats.conll import read_conll
from duanwen.formats.schemes import tags_to_spans
from duanwen.recognition.ranker.systems import FINAL
from duanwen.text.spans import Span

_SPAN = ["sentence", "start", "end", "type"]


class Predictions:
    def __init__(self, gold: StrPath, entities: StrPath, encoding: str = "utf-8") -> None:
        self._entities = entities
        metadata = json.loads(pq.read_schema(entities).metadata[b"duanwen"])
        self.systems: list[str] = metadata["systems"]
        self.threshold: float = metadata["threshold"]
        self.also_in: dict[str, int] = metadata["also_in"]
        self.blocks = list(read_conll(gold, encoding))
        self.gold = items_of(block.token_spans() for block in self.blocks)
        self.types = sorted({item[3] for item in self.gold})

    def returned(self, system: str) -> set[Item]:
        """What a scorer would read from the system's CoNLL file."""
        return self.as_written(self._read(_SPAN, (field("system") == system) & field("chosen")))

    def as_written(self, entities: pd.DataFrame) -> set[Item]:
        by_sentence: dict[int, list[Span]] = {}
        for number, span in sorted(_spans(entities)):
            by_sentence.setdefault(number, []).append(span)
        return {
            (number, *span)
            for number, spans in by_sentence.items()
            for span in tags_to_spans(self.blocks[number].tags_for(spans))
        }

    def candidates(self, *, explained: Sequence[int] | None = None) -> pd.DataFrame:
        """The final system's candidates. `item` is each one's place in tokens, and `correct` its label.

        With `explained`, only the candidates of those sentences, and with their `evidence`.
        """
        columns, rows = [*_SPAN, "confidence", "chosen"], field("system") == FINAL
        if explained is not None:
            columns, rows = (
                [*columns, "evidence"],
                rows & field("sentence").isin(pa.array(explained, "int64")),
            )
        table = self._read(columns, rows)
        items = [(number, *self.blocks[number].to_tokens(span)) for number, span in _spans(table)]
        table["item"] = pd.Series(items, dtype=object)
        table["correct"] = pd.Series([item in self.gold for item in items], dtype=bool)
        return table

    def span(self, item: Item) -> Span:
        """An item's range of characters in its sentence."""
        return self.blocks[item[0]].to_characters(Span(*item[1:]))

    def mention(self, item: Item) -> str:
        start, end, _ = self.span(item)
        return self.blocks[item[0]].text[start:end]

    def _read(self, columns: list[str], rows: Expression) -> pd.DataFrame:
        return pq.read_table(self._entities, columns=columns, filters=rows).to_pandas()


def _spans(table: pd.DataFrame) -> Iterable[tuple[int, Span]]:
    sentence, *span = (table[column].tolist() for column in _SPAN)
    return zip(sentence, map(Span, *span), strict=True)
