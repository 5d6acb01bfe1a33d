import json

import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.catalogues import Entry, read_entries, read_popularity
from duanwen.linking.base import KnowledgeBase, index_base


def test_ccks_entries_as_lines_or_an_array(saved):
    facts = [
        {"predicate": "人口", "object": 21},
        {"predicate": "区", "object": ["东城", "西城"]},
        {"object": None},
    ]
    records = [
        {"subject_id": "9", "subject": "天津"},
        {"subject_id": 7, "subject": "北京", "alias": ["京", "", "北京"], "type": "Place", "data": facts},
        {"subject_id": "8", "subject": "上海", "aliases": ["沪"], "description": "城市"},
    ]
    for content in ("\n".join(map(json.dumps, records)), json.dumps(records)):
        assert list(read_entries(saved("kb", content))) == [
            Entry("9", ["天津"], [], []),
            Entry("7", ["北京", "京"], ["Place"], [("人口", "21"), ("区", "东城、西城")]),
            Entry("8", ["上海", "沪"], [], [("摘要", "城市")]),
        ]


def test_a_catalogue_in_every_format(saved, suffix, tmp_path):
    rows = [
        ["sku", "name", "别名", "代码", "简介", "销量"],
        ["007", "可乐", "Coke|Cola, Inc.，可樂", "0010", "汽水", 1500],
        ["8", "雪碧", "['Sprite', '雪 碧']", None, None, None],
    ]
    columns = {"id": "sku", "aliases": ["别名", "代码"], "description": "简介", "popularity": "销量"}
    source = saved(f"a.{suffix}", rows, columns=columns, type="PROD")
    assert list(read_entries(source)) == [
        Entry("007", ["可乐", "Coke", "Cola, Inc.", "可樂", "0010"], ["PROD"], [("摘要", "汽水")], 1500),
        Entry("8", ["雪碧", "Sprite", "雪 碧"], ["PROD"], []),
    ]
    index_base(source, tmp_path / "base", popularity=saved("views.txt", "8\t2\n", "utf-16"))
    assert KnowledgeBase(tmp_path / "base").popularity.tolist() == [1500, 2]


def test_popularity_with_a_header(saved):
    assert list(read_popularity(saved("a.csv", "id,count\n7,#N/A\n"))) == [("7", 0)]
    assert list(read_popularity(saved("a.csv", 'count,id\n"1,200",甲\n', "gbk", encoding="gbk"))) == [
        ("甲", 1200)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n7,北京\n7,上海\n", "line 3: .* on line 2 too"),
        ("id,name\nNIL,北京\n", "stands for no entity"),
        ("id,name\n7, \n", "name is empty"),
        ("id,name\n", "no entities"),
        ("sku,品名\n7,可乐\n", "'sku', '品名'. Name its columns"),
    ],
)
def test_a_bad_base_is_refused(saved, content, message):
    with pytest.raises(DuanwenError, match=message):
        list(read_entries(saved("a.csv", content)))
