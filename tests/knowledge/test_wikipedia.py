import bz2

import pytest

from duanwen.errors import DuanwenError
from duanwen.knowledge import tables, wikipedia

HUMAN, WORK, PLACE, DISAMBIGUATION = 5, 17537576, 2221906, 4167410


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(wikipedia, "_BLOCK_BYTES", 50)

    def run(xml):
        (tmp_path / "wiki.xml.bz2").write_bytes(bz2.compress(xml.encode()))
        wikipedia.read_articles(tmp_path / "wiki.xml.bz2", tmp_path / "out.parquet")
        return [wikipedia.Article(**row) for row in tables.read_table(tmp_path / "out.parquet").to_pylist()]

    return run


def test_articles_and_redirects_are_kept(make, read):
    assert read(make.wiki({"甲": "[[乙]]", "Wikipedia:关于": "[[甲]]", "丙": ">甲", "丁": ""})) == [
        ("甲", None, ["乙"], ["乙"]),
        ("丙", "甲", [], []),
        ("丁", None, [], []),
    ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("[[周杰伦|'''周董''']]和[[ iPhone_13 ]]", [("周杰伦", "周董"), ("IPhone 13", "iPhone 13")]),
        ("[[周杰伦#早年|童年]] [[#注释]]", [("周杰伦", None)]),
        ("[[File:a.jpg|thumb|[[台北]]的夜]]", [("台北", "台北")]),
        ("<!-- [[甲]] --><nowiki>[[乙]]</nowiki>[[丙]]<!-- [[丁]]", [("丙", "丙")]),
        ("[[AT&amp;T|-{AT&amp;T}-]]", [("AT&T", "AT&T")]),
        ("[[悉尼|-{zh-cn:悉尼;zh-tw:雪梨}-]] [[甲|{{lang|en|A}}]]", [("悉尼", None), ("甲", None)]),
    ],
)
def test_links_in_wikitext(make, read, text, links):
    [article] = read(make.wiki({"页": text}))
    assert list(zip(article.links, article.anchors, strict=True)) == links


@pytest.mark.parametrize("xml", ["", "<mediawiki><page><title>甲", "<feed></feed>", '{"id": "Q1"}'])
def test_anything_but_a_whole_dump_is_refused(read, tmp_path, xml):
    with pytest.raises(DuanwenError, match="not a whole MediaWiki XML dump"):
        read(xml)
    assert not (tmp_path / "out.parquet").exists()


def test_page_links_join_the_link_counts(build, make):
    built = build(
        [
            make.item(100, title="周杰伦", P31=[HUMAN], P800=[101]),
            make.item(101, title="稻香", P31=[WORK]),
            make.item(102, title="台北", P31=[PLACE]),
            make.item(103, title="香", P31=[DISAMBIGUATION]),
        ],
        pages={
            "周杰伦": "[[稻香]] [[臺北]] [[北市]] [[没有的页]] [[Category:歌手]] [[香]]",
            "稻香": "[[Jay]]",
            "台北": "",
            "魔杰座": "[[周杰伦]] [[稻香]]",
            "香": "[[稻香]]",
            "Jay": ">周杰伦",
            "北市": ">台北",
            "香味": ">香",
        },
    )
    assert built.types == {
        "jay": ["PER"],
        "北市": ["LOC"],
        "台北": ["LOC"],
        "周杰伦": ["PER"],
        "稻香": ["CW"],
        "魔杰座": [],
    }
    assert built.links == {
        **{(name, kind): 2 for name in ("周杰伦", "jay") for kind in ("CW", "LOC")},
        ("稻香", "PER"): 1,
        ("魔杰座", "PER"): 1,
        ("魔杰座", "CW"): 1,
    }
    assert (built.lexicon["稻香"]["documents"], built.pages) == (3, 4)
    assert "魔杰座" not in {row["name"] for row in built.items}


def test_an_anchor_is_a_name_if_it_is_common_and_usually_means_the_page(build, make):
    pages = {f"页{number}": "[[美国]]" for number in range(30)}
    pages |= dict.fromkeys(["甲", "乙"], "[[周杰伦|周董]] [[周杰伦|美国]]")
    pages |= {"周杰伦": "", "美国": "[[周杰伦|他]] [[周杰伦|他]]"}
    items = [make.item(100, title="周杰伦", P31=[HUMAN]), make.item(101, title="美国", P31=[PLACE])]
    built = build(items, pages=pages)
    assert (built.types["周董"], built.types["美国"]) == (["PER"], ["LOC"])
    assert built.lexicon["周董"]["sources"] == ["wikipedia"]
    assert "他" not in built.types


def test_wikipedia_works_without_wikidata(build):
    built = build(pages={"甲": "[[丙]]", "乙": "", "丙": ">乙"})
    assert {name: row["documents"] for name, row in built.lexicon.items()} == {"甲": 1, "乙": 2, "丙": 2}
