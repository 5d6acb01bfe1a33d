import pytest

from duanwen.knowledge import tables
from duanwen.linking.wikidata import WikidataLinker, compile_items

ITEMS = [
    ("成都", "Q1", "成都市", ["LOC"], 100, 900),
    ("成都", "Q2", "成都", ["CW", "PROD"], 2, 0),
    ("成都", "Q3", "成都", ["CW"], 0, 0),
    ("李娜", "Q4", "李娜", ["PER"], 0, 0),
    ("稻香", "Q5", "稻香", [], 0, 0),
]


def linker_of(items, folder, **type_map):
    tables.write_table(folder / "items.parquet", tables.ITEMS, tables.batches(items, tables.ITEMS))
    compile_items(folder / "items.parquet", folder / "linker", type_map=type_map)
    return WikidataLinker(folder / "linker")


@pytest.mark.parametrize(
    ("name", "kind", "qid"),
    [
        ("成都", "LOC", "Q1"),
        ("《成都》", "CW", "Q2"),
        ("成都", None, "Q1"),
        ("成都", "DISEASE", "Q1"),
        ("李娜", "NAME", "Q4"),
        ("李娜", "LOC", None),
        ("稻 香", "CW", "Q5"),
        ("无名", "LOC", None),
    ],
)
def test_type_then_popularity(tmp_path, name, kind, qid):
    assert linker_of(ITEMS, tmp_path, PER="NAME").link([name], [kind])[0][0] == qid


def test_confidence_is_the_share_of_the_weight(tmp_path):
    [(_, confidence)] = linker_of(ITEMS, tmp_path).link(["成都"], ["CW"])
    assert confidence == pytest.approx(3 / (1.31 + 3 + 1 + 0.15))


@pytest.mark.parametrize(("items", "qid"), [([], None), (ITEMS[-1:], "Q5")])
def test_no_items_or_no_types(tmp_path, items, qid):
    assert linker_of(items, tmp_path).link(["稻香"], ["CW"])[0][0] == qid
