"""A labelled file beside what each system found in it, in characters of its texts."""

import json
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.compute import Expression, field

from duanwen.evaluation.scoring import Item, items_of
from duanwen.files import StrPath
from duanwen.formats.labelled import read_annotated
from duanwen.formats.source import Source
from duanwen.recognition.ranker.systems import FINAL

_SPAN = ["sentence", "start", "end", "type"]


class Predictions:
    """What was found in a text with no labels is left out."""

    def __init__(self, gold: Source, entities: StrPath) -> None:
        self.name, self._entities = str(gold), entities
        metadata = json.loads(pq.read_schema(entities).metadata[b"duanwen"])
        self.systems: list[str] = metadata["systems"]
        self.threshold: float = metadata["threshold"]
        self.also_in: dict[str, int] = metadata["also_in"]
        self.texts = list(read_annotated(gold))
        self.labelled = [number for number, text in enumerate(self.texts) if text.spans is not None]
        self.gold = items_of(text.spans or () for text in self.texts)
        self.types = sorted({item[3] for item in self.gold})

    def returned(self, system: str) -> set[Item]:
        return set(self._read([], (field("system") == system) & field("chosen"), self.labelled)["item"])

    def candidates(self, *, explained: Sequence[int] | None = None) -> pd.DataFrame:
        """The final system's candidates, with `correct` for each one's label.

        With `explained`, only the candidates of those sentences, and with their `evidence`.
        """
        columns = ["confidence", "chosen", *([] if explained is None else ["evidence"])]
        table = self._read(
            columns, field("system") == FINAL, self.labelled if explained is None else explained
        )
        table["correct"] = pd.Series([item in self.gold for item in table["item"]], dtype=bool)
        return table

    def mention(self, item: Item) -> str:
        number, start, end, _ = item
        return self.texts[number].text[start:end]

    def _read(self, columns: list[str], rows: Expression, sentences: Sequence[int]) -> pd.DataFrame:
        rows &= field("sentence").isin(pa.array(sentences, "int64"))
        table = pq.read_table(self._entities, columns=[*_SPAN, *columns], filters=rows).to_pandas()
        items = zip(*(table[column].tolist() for column in _SPAN), strict=True)
        table["item"] = pd.Series(list(items), dtype=object)
        return table
