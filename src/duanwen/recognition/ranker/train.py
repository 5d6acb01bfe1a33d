"""Fit the rankers on out-of-fold candidates. A fifth of the sentences sets the stopping and the threshold."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from duanwen.compute.boosting import Rows, boost
from duanwen.files import StrPath, atomic, atomic_folder
from duanwen.recognition.ranker.choose import best_threshold
from duanwen.recognition.ranker.ranker import RankerInfo, SystemInfo, boosted
from duanwen.recognition.ranker.settings import RankerSettings
from duanwen.recognition.ranker.systems import FINAL, SYSTEMS, matrix, starting_scores
from duanwen.recognition.ranker.table import columns_of
from duanwen.text.keys import Spans, untyped

if TYPE_CHECKING:
    import lightgbm

logger = logging.getLogger(__name__)
Columns = Mapping[str, np.ndarray]

_MIN_ROWS = 20
# Trees soon learn how fragments were made, which real queries are not. There the target is mostly the
# taggers' own probability. Sentences with swapped names are how unseen names look, and count for more.
_FRAGMENT_TRUST, _SWAPPED_WEIGHT = 0.3, 1.5


def train_ranker(
    candidates: StrPath,
    folder: StrPath,
    importance: StrPath,
    *,
    settings: RankerSettings,
    type_map: Mapping[str, str],
    seed: int,
) -> None:
    table = pq.read_table(candidates)
    types = len(json.loads(table.schema.metadata[b"types"]))
    columns = columns_of(table)
    info, gains = RankerInfo(settings.method, dict(type_map), {}), {}
    with atomic_folder(folder) as scratch:
        for number, system in enumerate(SYSTEMS.values() if settings.method in ("lightgbm", "paper") else ()):
            rows = _take(columns, (columns["sources"] & system.sources.value) > 0)
            aside = rows["sentence"] % 5 == 0
            if min(aside.sum(), (~aside).sum()) < _MIN_ROWS:
                logger.warning("%s has too few candidates to fit a ranker on, and goes without", system.name)
                continue
            features, held = system.features(columns, settings.method), _take(rows, aside)
            booster = _boost(_take(rows, ~aside), held, features, settings, types, seed)
            Path(scratch, f"{number}.txt").write_text(booster.model_to_string(), encoding="utf-8")
            threshold = _threshold(held, boosted(booster, held, features, settings.method))
            info.systems[system.name] = SystemInfo(threshold, features, f"{number}.txt")
            gains = dict(zip(features, booster.feature_importance("gain"), strict=True))
            logger.info("%s: %d trees, threshold %.3f", system.name, booster.best_iteration, threshold)
        if FINAL not in info.systems:
            confidence = columns["votes" if settings.method == "vote" else "taggers.probability"]
            info.systems[FINAL] = SystemInfo(_threshold(columns, confidence))
        info.write(scratch)
    with atomic(importance) as scratch:
        ranked = pd.DataFrame(gains.items(), columns=["feature", "gain"]).sort_values("gain", ascending=False)
        ranked.to_csv(scratch, sep="\t", index=False)


def _take(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def _spans(columns: Columns) -> Spans:
    return Spans(*(columns[name] for name in Spans._fields))


def _threshold(columns: Columns, confidence: np.ndarray) -> float:
    return best_threshold(_spans(columns), confidence, columns["label"])


def _boost(
    fitted: Columns, held: Columns, features: list[str], settings: RankerSettings, types: int, seed: int
) -> "lightgbm.Booster":
    paper = settings.method == "paper"
    objective = (
        {"objective": "multiclassova", "num_class": types + 1} if paper else {"objective": "cross_entropy"}
    )
    parameters = {
        **objective,
        **settings.boosting.model_dump(exclude={"rounds"}),
        **({} if paper else {"feature_fraction_bynode": 0.6, "lambda_l2": 10, "max_bin": 63}),
    }
    train, valid = (_dataset(columns, features, paper) for columns in (fitted, held))
    return boost(parameters, train, settings.boosting.rounds, seed=seed, held=valid)


def _dataset(columns: Columns, features: list[str], paper: bool) -> Rows:
    if not paper:
        scores = starting_scores(columns, features)
        target = columns["label"].astype(float)
        if "taggers.probability" in features:
            expected = columns["taggers.probability"].clip(0, 1)
            target += (columns["made"] == "fragment") * (1 - _FRAGMENT_TRUST) * (expected - target)
        weight = np.where(columns["made"] == "sentence", _SWAPPED_WEIGHT, 1)
        return Rows(matrix(columns, features), target, weight=weight, init_score=scores)
    # The paper's features are the same for each type of a span: one row, whose class is its type or none.
    _, first, span = np.unique(untyped(_spans(columns).keys()), return_index=True, return_inverse=True)
    classes = np.zeros(len(first))
    classes[span[columns["label"]]] = columns["type"][columns["label"]] + 1
    return Rows(matrix(columns, features)[first], classes)
