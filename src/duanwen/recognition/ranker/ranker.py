"""A trained ranker's folder: `ranker.json`, and a LightGBM text file for each system."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from duanwen.compute.boosting import raw_scores, read_booster
from duanwen.recognition.ranker.settings import Method
from duanwen.recognition.ranker.systems import FINAL, SYSTEMS, matrix, starting_scores

if TYPE_CHECKING:
    import lightgbm


class SystemInfo(msgspec.Struct):
    threshold: float
    features: list[str] = []
    booster: str | None = None
    """A file name."""


class RankerInfo(msgspec.Struct):
    method: Method
    type_map: dict[str, str]
    systems: dict[str, SystemInfo]
    shifts: list[float] = []
    """What adaptation adds to the log odds of each type."""

    @staticmethod
    def read(folder: Path) -> "RankerInfo":
        return msgspec.json.decode((folder / "ranker.json").read_bytes(), type=RankerInfo)

    def write(self, folder: Path) -> None:
        (folder / "ranker.json").write_bytes(msgspec.json.encode(self))


class Ranker:
    def __init__(self, folder: Path) -> None:
        self.info = RankerInfo.read(folder)
        self.needs_features = self.info.systems[FINAL].booster is not None
        self._boosters = {
            name: read_booster(folder / system.booster)
            for name, system in self.info.systems.items()
            if system.booster
        }

    @property
    def threshold(self) -> float:
        return self.info.systems[FINAL].threshold

    def confidence(self, columns: Mapping[str, np.ndarray], system: str = FINAL) -> np.ndarray:
        """Each candidate's chance of being right. `columns` is laid out like the training table."""
        if system not in self._boosters:
            scores = columns["votes" if self.info.method == "vote" else "taggers.probability"].astype(
                np.float64
            )
        else:
            scores = boosted(
                self._boosters[system], columns, self.info.systems[system].features, self.info.method
            )
            scores *= (columns["sources"] & SYSTEMS[system].sources.value) > 0
        if self.info.shifts and system == FINAL:
            return shifted(scores, np.array(self.info.shifts)[columns["type"]])
        return scores.clip(0, 1)


def boosted(
    booster: "lightgbm.Booster", columns: Mapping[str, np.ndarray], features: list[str], method: Method
) -> np.ndarray:
    rows = matrix(columns, features)
    if not len(rows):
        return np.zeros(0)
    scores = raw_scores(booster, rows)
    if method == "paper":
        # A confidence for each type, of which the candidate's own is read off.
        scores = scores[np.arange(len(rows)), columns["type"] + 1]
    else:
        scores += starting_scores(columns, features)
    return 0.5 + 0.5 * np.tanh(scores / 2)


def shifted(probability: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    raised = probability * np.exp(log_odds)
    return raised / (raised + (1 - probability).clip(min=0))
