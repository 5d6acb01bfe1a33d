import numpy as np
import pytest

from duanwen.linking.ranker import Groups, fit_linear, fit_pointwise, fit_trees, tree_scores, with_rivals


def test_candidates_and_nil_share_one_softmax():
    groups = Groups.of(np.array([0, 0, 3, 5]))
    rows, confidences = groups.best(np.array([np.log(2), np.log(7), np.log(1 / 3), 900]))
    assert rows.tolist() == [1, -1, 3]
    assert confidences == pytest.approx([0.7, 0.75, 1])


def test_rivals():
    columns = with_rivals(
        {"memory.x": np.array([1, np.nan, 4])}, Groups.of(np.array([0, 0, 1])), {"memory.x": 2}
    )
    assert {name: values.tolist() for name, values in columns.items()} == {
        "memory.x": [1, 2, 4],
        "memory.x.relative": [-0.5, 0.5, 0],
    }


def sample(score_of, mentions=4000):
    """Three candidates a mention, and answers drawn from the softmax of `score_of` a feature."""
    random = np.random.default_rng(0)
    x = random.normal(size=(mentions, 3))
    drawn = np.column_stack([score_of(x), np.zeros(mentions)]) + random.gumbel(size=(mentions, 4))
    return x.ravel(), np.arange(mentions).repeat(3), np.eye(4)[drawn.argmax(axis=1), :3].ravel()


def test_the_linear_ranker_recovers_the_weights_behind_its_data():
    x, mention, correct = sample(lambda x: 2 * x - 1)
    linear = fit_linear({"x": x}, Groups.of(mention), correct)
    assert (linear.weights["x"], linear.bias) == pytest.approx((2, -1), abs=0.15)


def test_popularity_never_counts_against_a_candidate():
    x, mention, correct = sample(lambda x: -2 * x)
    assert fit_linear({"popularity.x": x}, Groups.of(mention), correct).weights == {"popularity.x": 0}


def test_the_pointwise_ranker_gives_nil_its_share():
    x, mention, correct = sample(lambda x: x + 1)
    groups = Groups.of(mention)
    scores = fit_pointwise({"x": x}, groups, correct).score({"x": x})
    assert np.exp(-groups.normaliser(scores)).mean() == pytest.approx(
        1 - groups.sum(correct).mean(), abs=0.005
    )


def test_trees_learn_what_no_line_can():
    x, mention, correct = sample(lambda x: 3 * np.abs(x) - 3)
    columns, groups = {"x": x}, Groups.of(mention)
    linear = fit_linear(columns, groups, correct)
    trees = fit_trees(columns, mention, correct, linear=linear, held=mention % 5 == 0, seed=0)
    probe = {"x": np.array([-1.5, 0, 1.5])}
    assert linear.score(probe) + tree_scores(trees, probe) == pytest.approx([1.5, -3, 1.5], abs=0.7)
