import bz2
import gzip
import json
import random
import runpy
from pathlib import Path

import pytest

from duanwen.errors import DuanwenError
from duanwen.knowledge import tables, wikidata
from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.knowledge.entities import Entity
from duanwen.knowledge.settings import CHINESE

REFERENCE = Path(__file__).parents[2] / "benchmarks" / "wikidata_reference.py"


@pytest.fixture
def read(tmp_path):
    def run(content, name="dump.json", languages=CHINESE, threads=1):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        wikidata.read_dump(tmp_path / name, tmp_path / "out.parquet", languages=languages, threads=threads)
        return [Entity(**row) for row in tables.read_table(tmp_path / "out.parquet").to_pylist()]

    return run


def random_dump(make, size):
    draw = random.Random(0)
    entities = [{"type": "property", "id": "P31", "datatype": "wikibase-item", "labels": {}, "claims": {}}]
    for number in range(1, size + 1):
        keys = draw.sample(["P31", "P279", "P17", "P50"], draw.randrange(4))
        claims = {key: draw.choices(range(1, 50), k=draw.randint(1, 3)) for key in keys}
        item = make.item(number, title=draw.choice([None, None, f"标题{number}"]), **claims)
        for code in draw.sample([*CHINESE, "mul", "en", "ja"], draw.randrange(4)):
            item["labels"][code] = {"language": code, "value": f"名{draw.randrange(9)}"}
            if draw.random() < 0.5:
                item["aliases"][code] = [{"language": code, "value": f"名{draw.randrange(9)}"}]
        for statement in (statement for group in item["claims"].values() for statement in group):
            statement["rank"] = draw.choice(["normal", "preferred", "deprecated"])
            snak = statement["mainsnak"]
            match draw.randrange(8):
                case 0:
                    snak["snaktype"] = draw.choice(["somevalue", "novalue"])
                    del snak["datavalue"]
                case 1:
                    snak["datavalue"] = {"type": "string", "value": "Q7"}
                case 2:
                    snak["datavalue"]["value"] = {"entity-type": "property", "numeric-id": 7, "id": "P7"}
                case 3:
                    del snak["datatype"]
        entities.append(item)
    return make.dump(entities)


@pytest.mark.filterwarnings("ignore:mypy_extensions.TypedDict")
def test_rows_are_those_that_qwikidata_gives(make, read, tmp_path):
    rows = read(random_dump(make, 400))
    reference = runpy.run_path(str(REFERENCE))["reference_rows"]
    assert len(rows) == 400
    assert rows == list(reference(str(tmp_path / "dump.json"), CHINESE))


def test_workers_keep_the_rows_and_their_order(make, read, monkeypatch):
    dump = random_dump(make, 200)
    expected = read(dump)
    monkeypatch.setattr(wikidata, "BLOCK_BYTES", 700)  # some lines are longer than a worker's slot
    assert read(dump) == expected
    assert read(dump, threads=2) == expected


def halves(compress, text):
    data = text.encode()
    return compress(data[:101]) + compress(data[101:])


FORMS = {
    "plain.json": lambda text, lines: text,
    "a.json.gz": lambda text, lines: gzip.compress(text.encode()),
    "a.json.bz2": lambda text, lines: bz2.compress(text.encode()),
    "streams.json.gz": lambda text, lines: halves(gzip.compress, text),
    "streams.json.bz2": lambda text, lines: halves(bz2.compress, text),
    "escapes.jsonl": lambda text, lines: "\n".join(map(json.dumps, lines)),
    "key order.jsonl": lambda text, lines: "\n".join(json.dumps(line, sort_keys=True) for line in lines),
    "trailing comma.json": lambda text, lines: text.replace("\n]", ",\n]"),
    "blank lines.json": lambda text, lines: text.replace("\n", "\n\n \n"),
    "记事本.json": lambda text, lines: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_table(make, read, name):
    entities = [make.item(7, "周杰伦", "周董", title="周杰倫", P31=[5], P800=[8]), make.item(8, P279=[9])]
    assert read(FORMS[name](make.dump(entities), entities), name) == [
        Entity(7, "周杰伦", ["周杰伦", "周董", "周杰倫"], "周杰倫", 1, [5], [], [5, 8]),
        Entity(8, None, [], None, 0, [], [9], [9]),
    ]


@pytest.mark.parametrize("language", CHINESE)
def test_a_name_under_any_chinese_code_counts(make, read, language):
    assert read(make.dump([make.item(1, "臺北", "北市", language=language)]))[0].names == ["臺北", "北市"]


def test_mul_needs_a_chinese_name_or_sitelink(make, read):
    named = make.item(3, "苹果手机")
    named["labels"]["mul"] = {"value": "iPhone"}
    dump = [make.item(1, "IBM", language="mul"), make.item(2, "IBM", language="mul", title="万国商业"), named]
    assert [row.names for row in read(make.dump(dump))] == [[], ["万国商业", "IBM"], ["苹果手机", "iPhone"]]


def test_languages_choose_the_names_and_the_wikipedia(make, read):
    item = make.item(1, "Beijing", language="en", title="北京市")
    item["sitelinks"]["enwiki"] = {"title": "Peking"}
    [row] = read(make.dump([item]), languages=["en"])
    assert (row.names, row.title, row.sitelinks) == (["Beijing", "Peking"], "Peking", 2)


def test_sparse_and_old_entities(make, read):
    old = make.item(3, P31=[5, 6])
    del old["claims"]["P31"][0]["mainsnak"]["datavalue"]["value"]["id"]
    del old["claims"]["P31"][1]["mainsnak"]["datavalue"]["value"]["numeric-id"]
    empty = {"id": "Q2", "labels": [], "aliases": [], "claims": [], "sitelinks": []}
    rows = read(make.dump([{"id": "Q1"}, empty, old, {"id": "L4", "type": "lexeme"}]))
    assert [(row.id, row.classes) for row in rows] == [(1, []), (2, []), (3, [5, 6])]


def test_only_deprecated_statements_are_ignored(make, read):
    item = make.item(1)
    ranks = {5: "normal", 6: "deprecated", 7: "preferred"}
    item["claims"]["P31"] = [make.statement("P31", target, rank) for target, rank in ranks.items()]
    [row] = read(make.dump([item]))
    assert row.classes == row.links == [5, 7]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "broken",
    [b'{"id": "Q9", "labels": {', b"<html>", '{"id":"Q9","labels":{"zh":{"value":"名"}}}'.encode("gbk")],
)
def test_a_broken_line_is_named_and_leaves_no_table(make, read, tmp_path, monkeypatch, broken, threads):
    monkeypatch.setattr(wikidata, "BLOCK_BYTES", 700)
    lines = random_dump(make, 40).encode().split(b"\n")
    lines[29] = broken
    with pytest.raises(DuanwenError, match="line 30: not a Wikidata entity"):
        read(b"\n".join(lines), threads=threads)
    assert [path.name for path in tmp_path.iterdir()] == ["dump.json"]


@pytest.mark.parametrize(("name", "compress"), [("a.gz", gzip.compress), ("a.bz2", bz2.compress)])
def test_a_cut_archive_is_refused(make, read, tmp_path, name, compress):
    with pytest.raises(DuanwenError, match="cut short or damaged between bytes"):
        read(compress(random_dump(make, 40).encode())[:-20], name)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_dump_cut_at_a_line_end_is_refused_unless_another_part_goes_on(make, tmp_path):
    lines = make.dump([make.item(1, "李白"), make.item(2, "杜甫")]).splitlines(keepends=True)
    for name, some in {"head": lines[:2], "tail": lines[2:], "whole": lines}.items():
        (tmp_path / f"{name}.json").write_text("".join(some), "utf-8")
        wikidata.read_dump(tmp_path / f"{name}.json", tmp_path / name, languages=CHINESE)

    def names(*parts):
        outputs = Outputs.under(tmp_path)
        build_lexicon(outputs, types={}, exclude=[], entities=[tmp_path / part for part in parts])
        return tables.read_table(outputs.lexicon)["name"].to_pylist()

    for parts in (["head"], ["whole", "head"]):
        with pytest.raises(DuanwenError, match=r"head\.json is cut short"):
            names(*parts)
    assert names("tail", "head") == ["李白", "杜甫"]


def test_a_dump_on_one_line_is_refused(make, read, monkeypatch):
    monkeypatch.setattr(wikidata, "BLOCK_BYTES", 100)
    monkeypatch.setattr(wikidata, "MAX_LINE_BYTES", 1000)
    with pytest.raises(DuanwenError, match="one entity a line"):
        read(random_dump(make, 40).replace("\n", ""))


@pytest.mark.parametrize("content", ["", '[\n{"id": "L1", "type": "lexeme"}\n]\n'])
def test_a_dump_without_items_is_reported(read, caplog, content):
    assert read(content) == []
    assert "holds no items" in caplog.text
