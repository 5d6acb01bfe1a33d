"""Ranking: a mention's candidates and NIL share one softmax, in which NIL's score is 0."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from duanwen.compute.boosting import Rows, boost, raw_scores
from duanwen.linking.features import Columns

if TYPE_CHECKING:
    import lightgbm

_NEVER_AGAINST = ("popularity.", "overlap.", "similarity.", "memory.", "paper.")
"""More of these never counts against a candidate, whatever the quirks of a base or its training links."""
_RELATIVE = ".relative"
_BEFORE_TRAINING = {"similarity.": 3.0, "paper.": 1.0, "overlap.": 1.0, "popularity.": 0.2}
"""The weights that training starts from and is drawn back to: they decide where it has no ambiguous name."""
_PENALTY = 10.0
_MIN_BOOSTED = 500


class Groups(NamedTuple):
    """Runs of rows that belong to one mention."""

    firsts: np.ndarray
    of_row: np.ndarray

    @classmethod
    def of(cls, mention: np.ndarray) -> "Groups":
        opens = np.diff(mention, prepend=-1) != 0
        return cls(np.flatnonzero(opens), np.cumsum(opens) - 1)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_row, values, len(self.firsts))

    def normaliser(self, scores: np.ndarray) -> np.ndarray:
        """For each mention, minus the log of the probability of NIL."""
        top = np.maximum.reduceat(scores, self.firsts).clip(min=0)
        return top + np.log(np.exp(-top) + self.sum(np.exp(scores - top[self.of_row])))

    def loss(self, scores: np.ndarray, correct: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log likelihood, and each row's probability."""
        normaliser = self.normaliser(scores)
        return float(normaliser.sum() - scores @ correct), np.exp(scores - normaliser[self.of_row])

    def best(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each mention's best row, or -1 for NIL, and the probability of that answer."""
        rows = np.lexsort((-scores, self.of_row))[self.firsts]
        return np.where(scores[rows] > 0, rows, -1), np.exp(
            scores[rows].clip(min=0) - self.normaliser(scores)
        )


def with_rivals(columns: Columns, groups: Groups, fill: dict[str, float]) -> Columns:
    """Fill the gaps, and add each feature's lead over the mean of the mention's candidates.

    A feature's own value says whether any candidate fits, and its lead says which.
    """
    filled = {name: np.where(np.isnan(values), fill.get(name, 0), values) for name, values in columns.items()}
    sizes = np.bincount(groups.of_row)
    leads = {
        name + _RELATIVE: values - (groups.sum(values) / sizes)[groups.of_row]
        for name, values in filled.items()
        if not name.startswith("mention.")
    }
    return {name: values.astype(np.float32) for name, values in (filled | leads).items()}


def _matrix(columns: Columns, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([columns[name] for name in names]).astype(np.float32)


class Linear(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    bias: float

    def score(self, columns: Columns) -> np.ndarray:
        return _matrix(columns, list(self.weights)) @ np.array(list(self.weights.values())) + self.bias


def fit_linear(columns: Columns, groups: Groups, correct: np.ndarray) -> Linear:
    """Penalised softmax regression. With one row in each group, that is logistic regression."""
    from scipy.optimize import minimize

    names = list(columns)
    start = np.array([sum(w for k, w in _BEFORE_TRAINING.items() if name.startswith(k)) for name in names])
    matrix = _matrix(columns, names).astype(np.float64)
    if not len(matrix):
        return Linear(dict(zip(names, start.tolist(), strict=True)), 2.0)
    centre, scale = matrix.mean(axis=0), matrix.std(axis=0)
    scale[scale < 1e-6] = 1
    matrix = np.column_stack([(matrix - centre) / scale, np.ones(len(matrix))])
    prior, penalty = np.append(start * scale, 2.0), np.append(np.full(len(names), _PENALTY), 0.05)

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, probability = groups.loss(matrix @ weights, correct)
        pull = penalty * (weights - prior)
        return loss + pull @ (weights - prior) / 2, (probability - correct) @ matrix + pull

    bounds = [(0 if name.startswith(_NEVER_AGAINST) else None, None) for name in [*names, "bias"]]
    found = minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = found[:-1] / scale
    return Linear(dict(zip(names, weights.tolist(), strict=True)), float(found[-1] - centre @ weights))


def fit_pointwise(columns: Columns, groups: Groups, correct: np.ndarray) -> Linear:
    """The paper's ranker judges each candidate alone. Its bias is then set to give NIL its share."""
    from scipy.optimize import minimize_scalar

    alone = fit_linear(columns, Groups.of(np.arange(len(correct))), correct)
    if not len(correct):
        return alone
    scores = alone.score(columns)
    shift = minimize_scalar(lambda by: groups.loss(scores + by, correct)[0] + 0.025 * by**2).x
    return Linear(alone.weights, alone.bias + float(shift))


def fit_trees(
    columns: Columns, mention: np.ndarray, correct: np.ndarray, *, linear: Linear, held: np.ndarray, seed: int
) -> "lightgbm.Booster | None":
    """LightGBM on what `linear` leaves unexplained, for as many rounds as help on the `held` rows."""
    if min(held.sum(), (~held).sum()) < _MIN_BOOSTED:
        return None
    names = list(linear.weights)
    matrix, initial = _matrix(columns, names), linear.score(columns)

    def dataset(rows: np.ndarray) -> Rows:
        return Rows(matrix[rows], correct[rows], init_score=initial[rows], feature_name=names)

    def parameters(rows: np.ndarray) -> dict[str, object]:
        groups, labels = Groups.of(mention[rows]), correct[rows]

        def objective(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
            probability = groups.loss(scores, labels)[1]
            return probability - labels, probability * (1 - probability)

        return {
            "objective": objective,
            "learning_rate": 0.05,
            "num_leaves": 15,
            "min_data_in_leaf": 40,
            "lambda_l2": 10,
            "feature_fraction": 0.5,
            "monotone_constraints": [int(name.startswith(_NEVER_AGAINST)) for name in names],
        }

    judged, everything = Groups.of(mention[held]), np.ones(len(held), bool)
    trial = boost(
        parameters(~held),
        dataset(~held),
        1000,
        seed=seed,
        held=dataset(held),
        metric=lambda scores, _: ("loss", judged.loss(scores, correct[held])[0], False),
    )
    if trial.best_score["valid_0"]["loss"] >= judged.loss(initial[held], correct[held])[0]:
        return None
    return boost(parameters(everything), dataset(everything), trial.best_iteration, seed=seed)


def tree_scores(trees: "lightgbm.Booster", columns: Columns) -> np.ndarray:
    return raw_scores(trees, _matrix(columns, trees.feature_name()))
