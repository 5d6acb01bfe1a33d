import gzip
import json
import tracemalloc

import pytest

from duanwen.errors import DuanwenError
from duanwen.formats import lines
from duanwen.formats.catalogues import read_entries
from duanwen.formats.lines import read_lines
from duanwen.formats.name_lists import read_names
from duanwen.formats.records import read_records
from duanwen.formats.source import Source
from duanwen.formats.texts import read_texts

NAMES = ["海底捞火锅", "刘德华", "上海博物馆"]


def texts(path, encoding="utf-8"):
    return [line for _, line in read_lines(path, encoding)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-32"])
@pytest.mark.parametrize("default", ["utf-8", "gb18030"])
def test_each_file_is_read_in_its_own_encoding(saved, encoding, default):
    assert texts(saved("a.gz", "\r\n".join(NAMES), encoding).path, default) == NAMES


def test_big5_is_not_taken_for_gbk(saved):
    source = saved("a", "臺北車站\n劉德華的電影\n", "big5")
    with pytest.raises(DuanwenError, match="big5"):
        texts(source)
    assert texts(source, "big5") == ["臺北車站", "劉德華的電影"]


def test_a_setting_settles_what_could_be_either(saved):
    assert "鞋帽".encode("gbk").decode() != "鞋帽"
    assert texts(saved("a", "鞋帽", "gbk").path, "gbk") == ["鞋帽"]
    assert texts(saved("a", "北京", encoding="latin-1")) == ["北京".encode().decode("latin-1")]
    assert texts(saved("a", "北京\n上海\n", "utf-16-le").path, "utf-16-le") == ["北京", "上海"]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("北京\n".encode() * 30_000 + "上海\n".encode("gbk"), "line 30001: .* '上海'"),
        ("北京\n上海\n".encode() + b"\xff\n", "line 3"),
        ("北京\n".encode() + "上海博物馆\n".encode("gbk"), "line 2"),
        ("Müller\ncafés\n".encode("cp1252"), "line 1"),
        ("abc\ndef\n".encode("utf-16-le"), "line 1"),
    ],
    ids=range(5),
)
def test_other_bytes_are_refused_with_the_setting(saved, content, line):
    with pytest.raises(DuanwenError, match=f"{line}.*`encoding`"):
        texts(saved("a", content))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\r\n", "\r"])
def test_line_ends(saved, end):
    assert texts(saved("a", end.join(["甲", "", "乙", "丙", ""]))) == ["甲", "", "乙", "丙"]


@pytest.mark.parametrize("name", ["a.bz2", "a.xz", "a.zst"])
def test_a_damaged_archive_is_refused(saved, name):
    with pytest.raises(DuanwenError, match="cut short or damaged"):
        texts(saved(name, "not compressed at all"))


def test_a_stray_return_or_nul_is_text(saved):
    assert texts(saved("a", "甲\r乙\n丙\0丁\n")) == ["甲\r乙", "丙\0丁"]


@pytest.mark.parametrize(
    ("read", "name", "start"),
    [
        (read_texts, "a.gz", ""),
        (read_texts, "a.csv.gz", 'text\n"'),
        (read_names, "a.gz", ""),
        (read_entries, "a.gz", '{"id": "'),
        (read_records, "a.gz", '[{"text": "'),
    ],
)
def test_a_line_of_a_gigabyte_is_refused_unread(tmp_path, read, name, start):
    (tmp_path / name).write_bytes(gzip.compress(start.encode()) + gzip.compress(b"a" * 10**6) * 1000)
    tracemalloc.start()
    try:
        with pytest.raises(DuanwenError, match="limit of 16,000,000"):
            list(read(Source.of(tmp_path / name)))
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


RECORDS = [{"text": "北京]", "n": [1.5, None]}, {"text": "🎉"}] * 20


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=1),
        "\n\n".join(map(json.dumps, RECORDS)),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    ],
    ids=range(4),
)
def test_json_in_any_layout(saved, content, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 53)
    monkeypatch.setattr("duanwen.formats.records._BLOCK", 7)
    assert [record.value for record in read_records(saved("a.json", content))] == RECORDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"a": 2,,}\n', "line 2: not JSON"),
        ('[\n{"a": 1},\n{"a" 2}]', "item 2, line 3: not JSON"),
        ('[{"a": 1},', "cut short"),
    ],
)
def test_broken_json_is_refused_with_its_place(saved, content, message):
    with pytest.raises(DuanwenError, match=message):
        list(read_records(saved("a.json", content)))


def test_half_an_emoji_keeps_its_place(saved, caplog):
    assert list(read_texts(saved("a.json", '{"text": "好\\ud83c的"}\n' * 2))) == ["好\ufffd的"] * 2
    assert caplog.text.count("surrogate") == 1
