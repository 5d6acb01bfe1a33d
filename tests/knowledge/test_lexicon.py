import logging
import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from duanwen.errors import DuanwenError
from duanwen.knowledge import build as building
from duanwen.knowledge import tables

HUMAN, WORK, PRODUCT, PLACE, DISAMBIGUATION = 5, 17537576, 2424752, 2221906, 4167410


def test_no_knowledge_gives_empty_tables(build):
    built = build()
    assert (built.lexicon, built.links, built.items, built.pages) == ({}, {}, [], 0)


def test_types_come_from_every_root_above_an_item(build, make):
    built = build(
        [
            make.item(100, "稻香", P31=[10]),  # its class comes later, has no name, and is in a cycle
            make.item(101, "原神", P31=[12]),
            make.item(102, "iPhone", P279=[13]),
            make.item(103, "周杰伦", P31=[HUMAN], P279=[13]),
            make.item(104, "数学", P31=[99]),
            make.item(10, P279=[11]),
            make.item(11, P279=[10, WORK]),
            make.item(12, P279=[11, 13]),
            make.item(13, P279=[PRODUCT]),
        ]
    )
    assert built.types == {
        "稻香": ["CW"],
        "原神": ["CW", "PROD"],
        "iphone": ["PROD"],
        "周杰伦": ["PER"],
        "数学": [],
    }


def test_the_type_map_and_the_excluded_classes_are_settings(build, make):
    dump = [
        make.item(100, "苹果", P31=[10, WORK]),
        make.item(101, "熊猫", P31=[11]),
        make.item(10, P279=[DISAMBIGUATION]),
    ]
    assert build(dump).types == {"熊猫": []}
    assert build(dump, types={"动物": ["Q11"]}, exclude=[]).types == {"熊猫": ["动物"], "苹果": []}


def test_link_numbers_and_document_counts(build, make):
    built = build(
        [
            make.item(100, "英雄", P31=[WORK], P57=[102], P161=[102, 103], P495=[104], title="英雄 (电影)"),
            make.item(101, "英雄", P31=[WORK], P175=[102], P144=[100]),
            make.item(102, "张艺谋", P31=[HUMAN], P800=[100, 101]),
            make.item(103, P31=[HUMAN], P800=[100]),  # it has no name, and still has a type and links
            make.item(104, "中国", P31=[PLACE], P17=[104]),
        ]
    )
    assert built.links == {
        ("英雄", "PER"): 4,
        ("英雄", "LOC"): 1,
        ("英雄", "CW"): 1,
        ("英雄(电影)", "PER"): 3,
        ("英雄(电影)", "LOC"): 1,
        ("张艺谋", "CW"): 2,
        ("中国", "LOC"): 1,
    }
    counts = {
        name: (row["documents"], row["inlinks"], row["sitelinks"]) for name, row in built.lexicon.items()
    }
    assert counts == {"英雄": (4, 4, 1), "英雄(电影)": (4, 3, 1), "张艺谋": (3, 3, 0), "中国": (2, 2, 0)}
    assert built.pages == 5
    assert [(row["qid"], row["types"], row["inlinks"]) for row in built.items if row["name"] == "英雄"] == [
        ("Q100", ["CW"], 3),
        ("Q101", ["CW"], 1),
    ]


def test_counts_agree_with_their_definitions_on_a_random_graph(build, make, monkeypatch):
    monkeypatch.setattr(building, "SLICE", 7)
    draw = random.Random(0)
    roots, pages = {"PER": HUMAN, "CW": WORK, "LOC": PLACE}, range(100, 180)
    names = {page: [f"名{number}" for number in draw.sample(range(60), draw.randrange(3))] for page in pages}
    types = {page: draw.sample(sorted(roots), draw.randrange(3)) for page in pages}
    links = {page: draw.choices(pages, k=draw.randrange(6)) for page in pages}
    items = [make.item(page, *names[page], P31=map(roots.get, types[page]), P1=links[page]) for page in pages]
    built = build(items[:50], items[30:], threads=2)  # parts may overlap

    assert built.links == Counter(
        (name, kind) for page in pages for name in names[page] for link in links[page] for kind in types[link]
    )
    assert list(built.lexicon) == sorted({name for page in pages for name in names[page]})
    for name, row in built.lexicon.items():
        bearers = {page for page in pages if name in names[page]}
        assert row["documents"] == sum(bool(bearers & {page, *links[page]}) for page in pages)
        assert row["types"] == sorted({kind for page in bearers for kind in types[page]})
    assert built.pages == len(pages)


def test_name_lists_and_spellings_join_one_entry(build, make):
    built = build(
        [make.item(100, "臺北", P31=[PLACE])],
        names="台北\tCITY\nＩＰＨＯＮＥ１３\tPROD\niphone 13\n英雄 (電影)\n氧化钽(V)\n\u200b\nit's\n",
    )
    assert built.types == {
        "it's": [],
        "iphone13": ["PROD"],
        "台北": ["CITY", "LOC"],
        "氧化钽(v)": [],
        "英雄": [],
        "英雄(电影)": [],
    }
    assert built.lexicon["台北"]["sources"] == ["names.tsv", "wikidata"]
    assert built.lexicon["英雄"]["qualifiers"] == ["电影"]


def test_each_root_is_logged_with_its_label_and_its_items(build, make, caplog):
    caplog.set_level(logging.INFO)
    people = [
        make.item(100, "李白", P31=[HUMAN]),
        make.item(101, "杜甫", P31=[10]),
        make.item(102, P31=[HUMAN]),
    ]
    classes = [make.item(HUMAN, "human", language="en", P279=[1]), make.item(10, P279=[HUMAN])]
    built = build(people + classes, types={"PER": ["Q5", "Q6"]})
    assert built.roots == [
        {"type": "PER", "qid": "Q5", "label": "human", "items": 2},
        {"type": "PER", "qid": "Q6", "label": None, "items": 0},
    ]
    assert "PER: Q5 (human) brought 2 named items" in caplog.text


def test_too_little_memory_is_explained(build, make):
    with pytest.raises(DuanwenError, match="lexicon:mem_mb"):
        build([make.item(100, "李白")], memory_mb=1)


def test_a_foreign_or_newer_table_is_refused(tmp_path):
    path = tmp_path / "lexicon.parquet"
    path.write_text("name\n")
    with pytest.raises(DuanwenError, match="Delete it"):
        tables.read_table(path)
    pq.write_table(pa.table({"name": ["a"]}, metadata={"format_version": "99"}), path)
    with pytest.raises(DuanwenError, match="Upgrade duanwen"):
        tables.read_table(path)
