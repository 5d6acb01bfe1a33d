"""The rankers of the paper's ablation. Each sees more than the one before, and the last sees all."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from duanwen.recognition.ranker.candidates import Source
from duanwen.recognition.ranker.settings import Method

FINAL = "final"
SAVED = "model folder"
"""The final system less the templates of the predicted file, where that has any."""
_FLOOR = 1e-3
# Where a name stands says how the training sentences were made, and little about other text.
_PAPER_ONLY = {"paper.position"}


class System(NamedTuple):
    name: str
    sources: Source
    groups: tuple[str, ...]

    def features(self, names: Iterable[str], method: Method) -> list[str]:
        if method == "paper":
            return [name for name in names if name.startswith("paper.")]
        return [name for name in names if name.split(".")[0] in self.groups and name not in _PAPER_ONLY]


_BASIC = ("paper", "text", "lexicon", "training")
SYSTEMS = {
    system.name: system
    for system in (
        System("lexicon + ranker", Source.LEXICON | Source.TRAINING, _BASIC),
        System("+ taggers", ~Source.TEMPLATES, (*_BASIC, "taggers")),
        System(FINAL, ~Source(0), (*_BASIC, "taggers", "templates")),
    )
}


def matrix(columns: Mapping[str, np.ndarray], names: list[str]) -> np.ndarray:
    return np.array([columns[name] for name in names], np.float32).T


def starting_scores(columns: Mapping[str, np.ndarray], names: list[str]) -> np.ndarray:
    """Boosting starts from the taggers' log odds, so with little to learn from it falls back on them."""
    if "taggers.probability" not in names:
        return np.full(len(columns[names[0]]), -1.0)
    probability = columns["taggers.probability"].astype(np.float64).clip(_FLOOR, 1 - _FLOOR)
    return np.log(probability / (1 - probability))
