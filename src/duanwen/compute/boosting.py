"""Every use of LightGBM goes through here.

On macOS, it and PyTorch each load an OpenMP runtime, and the process crashes when the later one starts
threads (pytorch/pytorch#191933). This is LightGBM's side of that; `devices.set_threads` is PyTorch's.
"""

import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from duanwen.compute.runtime import thread_count

if TYPE_CHECKING:
    from lightgbm import Booster

_PATIENCE = 30
_ROWS_FOR_THREADS = 1000


class Rows(NamedTuple):
    """What trees are fitted on, or judged by."""

    data: np.ndarray
    label: np.ndarray
    weight: np.ndarray | None = None
    init_score: np.ndarray | None = None
    feature_name: list[str] | str = "auto"


def boost(
    parameters: dict[str, Any],
    fitted: Rows,
    rounds: int,
    *,
    seed: int,
    held: Rows | None = None,
    metric: Any = None,
) -> "Booster":
    """Fit trees. With `held` rows, stop once those gain nothing."""
    lightgbm = _lightgbm()
    fixed = {"seed": seed, "deterministic": True, "force_col_wise": True, "verbosity": -1}
    train, *valid = (lightgbm.Dataset(**rows._asdict()) for rows in (fitted, held) if rows)
    return lightgbm.train(
        parameters | fixed | {"num_threads": thread_count()},
        train,
        rounds,
        valid,
        feval=metric,
        callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False)] if held else [],
    )


def read_booster(path: Path) -> "Booster":
    return _lightgbm().Booster(model_str=path.read_text(encoding="utf-8"))


def raw_scores(booster: "Booster", rows: np.ndarray) -> np.ndarray:
    _lightgbm()  # PyTorch may have come since the booster did
    threads = thread_count() if len(rows) > _ROWS_FOR_THREADS else 1
    return np.asarray(booster.predict(rows, raw_score=True, num_threads=threads))


def _lightgbm() -> ModuleType:
    import lightgbm

    if sys.platform == "darwin" and "torch" in sys.modules:
        # Only the C API has this. `num_threads` does not reach the loading of a model.
        lightgbm.basic._LIB.LGBM_SetMaxThreads(1)
    return lightgbm
