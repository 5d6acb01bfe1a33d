"""What was known of the gold entities' names beforehand, from training and from the lexicon."""

from collections.abc import Mapping, Sequence

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.scoring import Item, share
from duanwen.files import StrPath
from duanwen.knowledge import tables
from duanwen.text.normalising import normalise
from duanwen.text.sentences import Sentence


class Coverage(msgspec.Struct, frozen=True):
    """Shares of the gold entities of one type."""

    named: float
    """The name is in the lexicon."""
    typed: float
    """The lexicon gives the name this type."""
    hinted: float
    """It does not, but this type is the name's strongest hint."""


def seen_in_training(predictions: Predictions, training: Sequence[Sentence]) -> set[Item]:
    """The gold entities whose normalised name is labelled in training."""
    names = {normalise(s.text[span.start : span.end]) for s in training for span in s.spans}
    return {item for item in predictions.gold if normalise(predictions.mention(item)) in names}


def lexicon_coverage(
    predictions: Predictions, lexicon: StrPath, type_map: Mapping[str, str]
) -> dict[str, Coverage]:
    names: dict[str, list[str]] = {kind: [] for kind in predictions.types}
    for item in predictions.gold:
        names[item[3]].append(normalise(predictions.mention(item)))
    wanted = pa.array({name for group in names.values() for name in group}, pa.string())
    types, hints = {}, {}
    with tables.open_table(lexicon) as table:
        for batch in table.iter_batches(columns=["name", "types", "hints"]):
            for row in batch.filter(pc.is_in(batch["name"], wanted)).to_pylist():
                types[row["name"]] = {type_map.get(kind, kind) for kind in row["types"] or ()}
                if row["hints"]:
                    strongest = max(row["hints"], key=lambda hint: hint["share"])["type"]
                    hints[row["name"]] = type_map.get(strongest, strongest)
    return {
        kind: Coverage(
            named=share(sum(name in types for name in group), len(group)),
            typed=share(sum(kind in types.get(name, ()) for name in group), len(group)),
            hinted=share(sum(hints.get(n) == kind and kind not in types[n] for n in group), len(group)),
        )
        for kind, group in names.items()
    }
