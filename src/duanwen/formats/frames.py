"""A pandas column of texts in, and a frame of their entities out."""

from collections.abc import Callable

import pandas as pd

from duanwen.errors import DuanwenError
from duanwen.recognition.entity import Entity

_COLUMNS = {"start": "int64", "end": "int64", "text": "string", "type": "string", "confidence": "float64"}
_LINK_COLUMNS = {"kb_id": "string", "link_confidence": "float64"}


def entity_frame(
    column: pd.Series, find: Callable[[list[str]], list[list[Entity]]], *, links: bool
) -> pd.DataFrame:
    """A row for each entity, under the index label of its text. A missing value has none."""
    if not isinstance(column, pd.Series):
        raise DuanwenError(
            f"Give one column of a pandas frame, as in frame['query'], and not a {type(column).__name__}."
        )
    texts = ["" if missing else str(value) for value, missing in zip(column, column.isna(), strict=True)]
    distinct = list(dict.fromkeys(texts))
    found = dict(zip(distinct, find(distinct), strict=True))
    index = column.index.repeat([len(found[text]) for text in texts])
    fields = _COLUMNS | (_LINK_COLUMNS if links else {})
    values = {name: [getattr(entity, name) for text in texts for entity in found[text]] for name in fields}
    # The caller's own frame often has a column `text`, and the two are meant to be joined.
    return pd.DataFrame(values, index).astype(fields).rename(columns={"text": "mention"})
