from itertools import count
from queue import SimpleQueue

import pytest

from duanwen import DuanwenError
from duanwen.cli.batches import BATCH_CHARACTERS, BATCH_TEXTS, Batches


def test_every_item_comes_once_and_in_order():
    batches = list(Batches(range(5 * BATCH_TEXTS + 1), lambda _: 1))
    assert [item for batch in batches for item in batch] == list(range(5 * BATCH_TEXTS + 1))
    assert max(map(len, batches)) <= BATCH_TEXTS


def test_a_slow_source_is_not_waited_for():
    source = SimpleQueue()
    batches = iter(Batches(iter(source.get, None), len))
    for text in ("一", "二"):
        source.put(text)
        assert next(batches) == [text]
    source.put(None)
    assert list(batches) == []


def test_an_endless_source_of_long_texts_is_read_one_batch_ahead():
    source = count()
    first = next(iter(Batches(source, lambda _: BATCH_CHARACTERS // 4)))
    assert len(first) <= 4
    assert next(source) <= 9


def test_an_error_comes_after_what_was_read_before_it():
    def source():
        yield from "abc"
        raise DuanwenError("line 4")

    read = []
    with pytest.raises(DuanwenError, match="line 4"):
        for batch in Batches(source(), len):
            read += batch
    assert read == ["a", "b", "c"]
