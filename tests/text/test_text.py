import random
from itertools import combinations

import numpy as np
import pytest

from duanwen import DuanwenError
from duanwen.compute.batches import chunks
from duanwen.text.keys import Spans
from duanwen.text.normalising import Normaliser, normalise, normaliser
from duanwen.text.spans import best_set
from duanwen.text.units import MAX_CHARACTERS, Text, write_unit_rows
from duanwen.text.words import segment


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        (["ＩＰＨＯＮＥ１３", "iPhone13", "iphone 13"], "iphone13"),
        (["臺北", "台北", "台\u200b北"], "台北"),
        (["比爾‧蓋茨", "比尔·盖茨"], "比尔·盖茨"),
        (["Café", "Cafe\u0301"], "cafe"),
        (["⻓城", "⾧城", "長城"], "长城"),
        (["⻘岛⻄站", "青島西站"], "青岛西站"),
        (["看著我", "看着我"], "看着我"),
        (["活著", "活着"], "活着"),
        (["餅乾", "饼干"], "饼干"),
        (["一張乾淨的紙", "一张干净的纸"], "一张干净的纸"),
        (["張乾", "张乾"], "张乾"),
        (["原著迷"], "原著迷"),
        (["土著装扮"], "土著装扮"),
        (["乾隆"], "乾隆"),
        (["魯迅著"], "鲁迅著"),
        (["看著名演員"], "看著名演员"),
    ],
)
def test_spellings_of_a_name_normalise_alike(spellings, key):
    assert (
        {normalise(spelling) for spelling in spellings}
        == {Text(spelling).normalised for spelling in spellings}
        == {key}
    )


def test_a_stored_table_normalises_as_the_installed_libraries_do(tmp_path):
    normaliser().save(tmp_path / "table.json")
    rng = random.Random(0)
    letters = [*"乾著乾著看活餅淨名隆杯 Ａé⻓", *map(chr, rng.sample(range(0x2E80, 0xA000), 30))]
    texts = ["".join(rng.choices(letters, k=4)) for _ in range(3000)] + list(map(chr, range(0, 0x34000, 7)))
    expected = list(map(normalise, texts))
    with Normaliser.load(tmp_path / "table.json").in_force():
        assert list(map(normalise, texts)) == expected
    assert all("".join(Text(text).keys) == Text(text).normalised for text in texts)


def test_units_point_into_the_original():
    text = Text("  我在\t北京\u3000party 2016年🎉")
    units = [text.raw[start:end] for start, end in zip(text.starts, text.ends, strict=True)]
    assert units == ["我", "在", "北", "京", "party", "2016", "年", "🎉"]
    assert text.to_characters(2, 4) == (5, 7)
    assert text.to_units(5, 7) == (2, 4)


def test_overlong_text_is_refused():
    with pytest.raises(DuanwenError, match="limit is 100,000"):
        Text("字" * (MAX_CHARACTERS + 1))


def test_words_tile_the_units():
    texts = [Text(raw) for raw in ("我在北京 hello world 看㈱電影…", "", "２０１６ 年")]
    _, units = segment(texts).spans.units(np.cumsum([0, *map(len, texts)]))
    assert units.tolist() == list(range(sum(map(len, texts))))


def test_keys_hold_the_largest_span():
    rows = [(0, 0, 1, 0), (3, 5, 9, 2), (2_000_000, MAX_CHARACTERS - 255, MAX_CHARACTERS, 1022)]
    keys = Spans.from_rows(rows).keys()
    assert Spans.from_keys(keys).rows() == rows
    assert (np.diff(keys) > 0).all()


def test_best_set_agrees_with_trying_every_set():
    rng = random.Random(0)
    for _ in range(200):
        starts = [rng.randrange(8) for _ in range(6)]
        ends = [start + rng.randint(1, 3) for start in starts]
        weights = [rng.random() for _ in starts]
        sets = (some for size in range(7) for some in combinations(range(6), size))
        compatible = [
            s
            for s in sets
            if all(ends[a] <= starts[b] or ends[b] <= starts[a] for a, b in combinations(s, 2))
        ]
        best = max((sum(weights[n] for n in some), some) for some in compatible)[1]
        assert sorted(best_set(starts, ends, weights)) == list(best)


def test_rows_are_stored_across_chunks(tmp_path):
    texts = [Text("字" * 40_000), Text(""), Text("字" * 30_000), Text("字")]
    assert list(chunks(texts)) == [slice(0, 3), slice(3, 4)]
    write_unit_rows(
        texts, lambda part: np.full((sum(map(len, texts[part])), 2), part.start), tmp_path / "rows.npy"
    )
    assert np.load(tmp_path / "rows.npy")[:, 1].tolist() == [0] * 70_000 + [3]
