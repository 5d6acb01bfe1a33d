"""Texts from tables, and tables given back."""

import csv
import json
from datetime import datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from duanwen.errors import DuanwenError
from duanwen.formats.source import Source
from duanwen.formats.tagged_tables import write_tagged
from duanwen.formats.texts import open_texts, passages, read_texts
from duanwen.recognition.entity import Entity, Evidence
from duanwen.recognition.tagger.repair import Change, write_changes
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

ROWS = [["id", "query"], ["007", '北京 "南站",\n出口'], ["NA", ""], ["1e3", " 上海"]]
QUERY = {"columns": {"text": "query"}}


def give_back(source, path):
    """Each text's first character is an entity."""
    table = open_texts(source)
    rows = (
        (cells, [Entity(0, 1, text[0], "X", 0.5, Evidence())] if text else [])
        for text, cells in passages(table)
    )
    write_tagged(path, table, ([row] for row in rows), links=False)
    return path


def rows_of(path):
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    if path.suffix in (".csv", ".tsv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))
    if path.suffix == ".parquet":
        records = pq.read_table(path).to_pylist()
    else:
        text = path.read_text("utf-8")
        records = json.loads(text) if path.suffix == ".json" else list(map(json.loads, text.splitlines()))
    return [list(records[0]), *(list(record.values()) for record in records)]


@pytest.mark.parametrize("output", ["csv", "tsv", "xlsx", "parquet", "jsonl", "json"])
def test_every_format_to_every_other(saved, tmp_path, suffix, output):
    header, *rows = rows_of(give_back(saved(f"in.{suffix}", ROWS, **QUERY), tmp_path / f"out.{output}"))
    assert header == ["id", "query", "entities"]
    assert [[cell or "" for cell in row[:2]] for row in rows] == ROWS[1:]
    entities = [json.loads(row[2]) if isinstance(row[2], str) else row[2] for row in rows]
    assert [[entity["text"] for entity in found] for found in entities] == [["北"], [], [" "]]


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.text("北a0 ,;\t\"'\n\\", max_size=6), min_size=2, max_size=2), max_size=5))
def test_any_csv_cells_come_back(saved, tmp_path, rows):
    source = saved("in.csv", [["id", "query"], *rows], **QUERY)
    assert [row[:2] for row in rows_of(give_back(source, tmp_path / "out.csv"))[1:]] == rows


def test_parquet_keeps_its_types(tmp_path):
    table = pa.table(
        {
            "text": pa.array(["北京", None]).dictionary_encode(),
            "at": pa.array([1, 2], pa.timestamp("ns", "Asia/Shanghai")),
            "n": pa.array([7, None], pa.int8()),
            "price": [Decimal("1.50"), None],
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    source = Source.of(tmp_path / "in.parquet")
    assert pq.read_table(give_back(source, tmp_path / "out.parquet")).drop_columns("entities") == table
    assert rows_of(give_back(source, tmp_path / "out.xlsx"))[1][2:4] == [7, 1.5]


def test_a_workbook_keeps_its_types_formats_and_title(tmp_path):
    book, day = openpyxl.Workbook(), datetime(2024, 5, 1)
    book.active.append(["text"])
    sheet = book.create_sheet("日志")
    for row in (["五月"], ["text", "code", "day"], ["北京", 7, day, True, 0.25], ["=1+1"]):
        sheet.append(row)
    sheet["B3"].number_format, sheet["E3"].number_format = "000", "0%"
    book.save(tmp_path / "in.xlsx")
    source = Source(path=str(tmp_path / "in.xlsx"), sheet=2)
    written = openpyxl.load_workbook(give_back(source, tmp_path / "out.xlsx"))["日志"]
    assert [cell.value for cell in written[3]][:5] == ["北京", 7, day, True, 0.25]
    assert (written["A1"].value, written["F2"].value, written["E3"].number_format) == (
        "五月",
        "entities",
        "0%",
    )
    assert (written["A4"].value, written["A4"].data_type) == ("=1+1", "s")
    assert rows_of(give_back(source, tmp_path / "out.csv"))[2][1] == "007"
    with pytest.raises(DuanwenError, match=r"no sheet '六月'.*'日志'"):
        open_texts(Source(path=source.path, sheet="六月"))


def test_json_keeps_keys_that_only_some_rows_have(saved, tmp_path):
    source = saved("in.jsonl", '{"n": 1}\n{"text": "北", "n": "x"}\n{"text": null, "tags": [1]}\n')
    assert [row[:-1] for row in rows_of(give_back(source, tmp_path / "out.jsonl"))[1:]] == [
        [1],
        ["x", "北"],
        [None, [1]],
    ]
    assert rows_of(give_back(source, tmp_path / "out.csv"))[:2] == [
        ["n", "text", "tags", "entities"],
        ["1", "", "", "[]"],
    ]
    assert pq.read_table(give_back(source, tmp_path / "out.parquet"))["n"].to_pylist() == ["1", "x", None]


def test_a_csv_opens_in_excel_and_runs_no_formula(saved, tmp_path):
    cells = ["=1+1", "@SUM(A1)", "-5", "-1.5e-3", "+86 138", "+86 (10) 6552-9988", "@王菲 (live)"]
    path = give_back(saved("in.csv", [["text"], *([cell] for cell in cells)]), tmp_path / "out.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[0] for row in rows_of(path)[1:]] == ["'=1+1", "'@SUM(A1)", *cells[2:]]
    write_changes([Sentence("=北京")], [Change(0, True, Span(1, 3, "LOC"))], tmp_path / "repairs.tsv")
    assert rows_of(tmp_path / "repairs.tsv")[1][-2:] == ["北京", "'=北京"]


@pytest.mark.parametrize(
    ("name", "content", "settings", "texts"),
    [
        ("a.txt", "你好,世界\n北京,上海\n", {}, ["你好,世界", "北京,上海"]),
        ("a.txt", "我在\t北京\n", {}, ["我在\t北京"]),
        ("a.txt", "query\tn\n北京\t3\n", QUERY, ["北京"]),
        ("a.txt", '3\t"北京\n4\t上海"\n', {"columns": {"text": 2}}, ['"北京', '上海"']),
        ("a.csv", "query\n甲;乙\n\n丙\n", QUERY, ["甲;乙", "", "丙"]),
        ("a.csv", "五月的日志\n\nid;Query\n1;甲,乙\n2;丙\n\n", QUERY, ["甲,乙", "丙"]),
        ("a.json", '["甲", "乙"]', {}, ["甲", "乙"]),
        ("a.csv", "", QUERY, []),
        ("a.csv", "id,query\n" + "2024001\t,北京\n" * 20, QUERY, ["北京"] * 20),
        ("a.txt", "你好,世界\t3\n北京,上海\t4\n", {"columns": {"text": 1}}, ["你好,世界", "北京,上海"]),
        ("a.txt", "[\n北京\n", {}, ["[", "北京"]),
        ("a.txt", "{\n北京\n", {}, ["{", "北京"]),
        ("a.txt", '[\n  "北京"\n]\n', {}, ["北京"]),
    ],
)
def test_texts_as_users_save_them(saved, name, content, settings, texts):
    assert list(read_texts(saved(name, content, **settings))) == texts


@pytest.mark.parametrize(
    ("name", "content", "settings", "message"),
    [
        ("a.txt", "搜索\t次数\n北京\t3\n", {}, "'搜索', '次数'. Name the column"),
        ("a.txt", "北京,3\n上海,2\n", {}, "Name the column"),
        ("a.txt", "北京\t3\n", {}, "Name the column"),
        ("a.txt", "北京\t3\n天津\n上海\t2\n", {}, "Name the column"),
        ("a.txt", "q1,北京\nq2,上海\n", {}, "Name the column"),
        ("a.txt", "2024-05-01 10:00,北京\n2024-05-01 10:01,上海\n", {}, "Name the column"),
        ("a.json", '{"text": {"0": "北京"}}', {}, "not one value"),
        ("a.txt", '{"q": "北京"}\n', {}, "columns are 'q'"),
        ("a.csv", "北京\n上海\n", {}, "Name the column"),
        ("a.csv", "query,query\n甲,乙\n", QUERY, "2 columns 'query'"),
        ("a.csv", 'id,query\n1,"甲\n2,乙\n', QUERY, "line 2: a quote opens"),
        ("a.csv", "甲,乙\n", {"columns": {"text": 3}}, "Name the column"),
        ("a.xlsx", b"<html>", {}, "not a whole .xlsx"),
        ("a.parquet", b"PAR1", {}, "as a Parquet file"),
        ("a.csv", "text\n", {"sheet": 1}, "no `sheet`"),
        ("a.csv", "text\n", {"type": "LOC"}, "`type` is for name lists"),
        ("a.csv", "text\n", {"columns": {"name": "text"}}, "'name', which is no role"),
        ("a.csv", "text\n", {"columns": {"txet": "text"}}, "'txet', which is no role"),
    ],
)
def test_what_is_unclear_is_refused(saved, name, content, settings, message):
    with pytest.raises(ValueError, match=message):
        list(read_texts(saved(name, content, **settings)))


def test_a_column_of_entities_is_not_replaced(saved, tmp_path):
    with pytest.raises(DuanwenError, match="already has a column 'entities'"):
        give_back(saved("a.csv", "text,entities\n北京,mine\n"), tmp_path / "out.csv")
