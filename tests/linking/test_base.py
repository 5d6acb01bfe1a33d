import numpy as np
import pytest

from duanwen.compute.hash_table import hash_keys
from duanwen.errors import DuanwenError
from duanwen.formats.catalogues import Entry
from duanwen.linking import base as module
from duanwen.linking import vectors
from duanwen.linking.base import describe

APPLES = [("苹果", "一种水果"), ("苹果公司", "做手机", "蘋果", "Apple", "APPLE"), ("《苹果》", "")]


def test_a_description_opens_with_its_subject_and_the_shortest_summary():
    facts = [("导演", "李玉"), ("摘要", "一部电影"), ("义项描述", "剧情片")]
    assert describe(Entry("1", ["苹果"], [], facts)) == "苹果：剧情片；一部电影；导演李玉"
    assert describe(Entry("1", ["苹果"], [], [("摘要", "《苹果》是电影")])) == "《苹果》是电影"
    assert describe(Entry("1", ["苹果"], [], [])) == "苹果"


def test_entities_by_name_and_id_across_batches(make_base, monkeypatch):
    monkeypatch.setattr(module, "_BATCH", 2)
    base = make_base(*APPLES)
    positions, bearers = base.names.find(hash_keys(["apple", "梨", "苹果"]))
    assert positions.tolist() == [0, 2, 2, 2]
    assert base.ids(bearers["entity"]) == ["e1", "e0", "e1", "e2"]
    assert bearers["subject"].tolist() == [False, True, False, True]
    assert base.rows(["e2", "e9", "e0"]).tolist() == [2, -1, 0]
    assert base.descriptions(np.array([0, 1]), 3) == [("苹果：", 0, 2), ("苹果公", 0, 3)]


def test_popularity_orders_the_bearers_of_a_name(make_base, tmp_path, caplog):
    (tmp_path / "views").write_text('e2\t1e3\r\n\n"e1"\t"5"\ngone\t9\n')
    base = make_base(*APPLES, popularity=tmp_path / "views")
    assert base.popularity.tolist() == [0, 5, 1000]
    assert base.names.find(hash_keys(["苹果"]), limit=2)[1]["entity"].tolist() == [2, 1]
    assert "1 ids" in caplog.text


@pytest.mark.parametrize("text", ["e1\t1,5", "e1 5", "e1\t-1", "e1\t1e99", "other\t5"])
def test_bad_popularity_is_refused(make_base, tmp_path, text):
    (tmp_path / "views").write_text(text)
    with pytest.raises(DuanwenError, match="views"):
        make_base(*APPLES, popularity=tmp_path / "views")
    assert not (tmp_path / "base").exists()


@pytest.fixture
def interrupted(make_base, encoder, tmp_path, monkeypatch):
    """Ten entities in batches of two, stopped in the fourth batch. Gives a function that runs again."""
    monkeypatch.setattr(vectors, "_TEXTS_AT_ONCE", 2)
    make_base(*((f"城{number}", "北京上海"[: number % 5]) for number in range(10)))
    encode, firsts, stop = vectors.entity_vectors, [], [6]

    def spy(base, rows, *arguments):
        if rows[0] in stop:
            raise KeyboardInterrupt
        firsts.append(int(rows[0]))
        return encode(base, rows, *arguments)

    def store(name="vectors.npy"):
        firsts.clear()
        vectors.store_entity_vectors(
            tmp_path / "base", encoder, tmp_path / name, length=96, checkpoint=tmp_path / "checkpoint"
        )
        return list(firsts)

    monkeypatch.setattr(vectors, "entity_vectors", spy)
    with pytest.raises(KeyboardInterrupt):
        store()
    assert not (tmp_path / "vectors.npy").exists()
    stop.clear()
    return store


def test_indexing_resumes_to_the_same_file(interrupted, tmp_path):
    partial = tmp_path / "checkpoint"
    partial.write_bytes(partial.read_bytes()[:-50] + b"torn")
    assert interrupted() == [4, 6, 8]
    interrupted("whole.npy")
    assert (tmp_path / "vectors.npy").read_bytes() == (tmp_path / "whole.npy").read_bytes()
    assert np.load(tmp_path / "whole.npy").shape == (10, 2, 48)
