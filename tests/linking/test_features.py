import numpy as np
import pytest

from duanwen.linking.candidates import propose
from duanwen.linking.features import overlap_features, popularity_features
from duanwen.linking.mentions import Mentions
from duanwen.linking.training_links import TrainingLinks
from duanwen.linking.vectors import mention_vectors
from duanwen.text.units import Text


def history_of(*links):
    mentions = Mentions([Text(name) for name, _ in links], [[(0, len(name))] for name, _ in links])
    vectors = np.arange(len(links), dtype=np.float16).reshape(-1, 1, 1)
    return TrainingLinks.of(
        mentions.keys, np.array([row for _, row in links]), vectors, np.arange(len(links))
    )


def test_candidates_come_from_subjects_aliases_and_training(make_base):
    base = make_base(("苹果", ""), ("苹果公司", "", "蘋果"), ("周杰伦", ""))
    training_links = history_of(("苹果", 1), ("苹果", 1), ("苹果", -1), ("周董", 2), ("果子", 1))
    mentions = Mentions([Text("梨和苹果"), Text(""), Text("周董")], [[(0, 1), (2, 4)], [], [(0, 2)]])
    candidates = propose(mentions, np.arange(3), base, training_links)
    assert {name: column.tolist() for name, column in candidates._asdict().items()} == {
        "mention": [1, 1, 2],
        "entity": [0, 1, 2],
        "in_base": [True, True, False],
        "is_subject": [True, False, False],
        "same_spelling": [True, False, False],
        "links": [0, 2, 1],
        "name_links": [3, 3, 1],
        "name_nils": [1, 1, 0],
    }
    assert popularity_features(candidates, base, training_links)["popularity.entity_links"] == pytest.approx(
        np.log([1, 4, 2])
    )
    assert training_links.vectors_of(np.arange(3)).ravel() == pytest.approx([0, (0 + 1 + 4) / 3, 3], abs=0.01)


def test_overlap_is_the_share_of_content_words_in_the_description(make_base):
    base = make_base(("苹果", "苹果的果汁和电影"), ("苹果", "手機的价格"), ("苹果", "卖手机"))
    mentions = Mentions([Text("手机"), Text("苹果的手机和价格")], [[], [(0, 2)]])
    candidates = propose(mentions, np.arange(1), base, history_of(("梨", -1)))
    assert overlap_features(mentions, candidates, base)["overlap.words"].tolist() == [0, 1, 0.5]


def test_mention_vectors_pool_the_mention_and_a_bounded_context():
    mentions = Mentions([Text("北京"), Text("字" * 200 + " ")], [[], [(100, 102), (200, 201)]])
    vectors = mention_vectors(mentions, np.arange(2), np.arange(202, dtype=np.float16)[:, None])
    assert vectors[..., 0].tolist() == [[102.5, 102.5], [0, 177.5]]
