import gzip
import json

import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.ccks import (
    Document,
    Mention,
    format_result,
    has_links,
    read_documents,
)


def line(text, *mentions):
    keys = ("mention", "offset", "kb_id")
    return {
        "text_id": "1",
        "text": text,
        "mention_data": [dict(zip(keys, m, strict=False)) for m in mentions],
    }


def test_offsets_ids_nil_and_overlaps_are_read_as_meant(write):
    path = write(
        line("🎉南京南站", ("南京南站", "1", 7), ("南京", 1, "NIL_Work"), ("站", 4, "NIL"), ("南", 3, "nile"))
    )
    [document] = read_documents(path)
    assert document.gold == [(1, 5, "7"), (1, 3, "NIL"), (4, 5, "NIL"), (3, 4, "nile")]
    assert document.labelled and document.given is None


def test_mentions_without_ids_are_given_in_their_order(write):
    path = write(
        line("北京上海", ("上海", 2), ("海", 3, "9"), ("北京", 0, "")), {"text": "北京"}, line("你好")
    )
    given, bare, empty = read_documents(path)
    assert (given.given, given.labelled) == ([(2, 4), (0, 2)], False)
    assert (bare.text_id, bare.given, bare.labelled) == ("2", None, False)
    assert (empty.given, empty.labelled) == (None, True)
    assert not has_links(path)


def test_files_as_they_are_saved(tmp_path):
    text = json.dumps(line("北京\u2028见", ("北京", "0", "7")), ensure_ascii=False)
    (tmp_path / "a.gz").write_bytes(gzip.compress(f"\ufeff{text}\r\n\r\n {text}".encode()))
    assert (
        list(read_documents(tmp_path / "a.gz")) == [Document("1", "北京\u2028见", (Mention(0, 2, "7"),))] * 2
    )


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (line("去北京", ("北京", 0, "7")), "'北京' is not at offset 0. It is at 1"),
        (line("去北京啊", ("北京", -3, "7")), "not at offset -3"),
        (line("去北京", ("上海", 1, "7")), "not in the text"),
        (line("去北京", ("", 1, "7")), "is empty"),
        (line("去北京", ("北京", "one", "7")), "offset"),
        ({"txt": "北京"}, "`text`"),
        ([line("北京")], "one whole JSON object"),
        ({"text": "长" * 100_001}, "limit is 100,000"),
    ],
)
def test_a_bad_text_is_refused_with_its_line(write, record, message):
    with pytest.raises(DuanwenError, match=f"line 2: .*{message}"):
        list(read_documents(write(line("好"), record)))


def test_null_is_nil_among_ids_and_otherwise_a_mention_to_link(write):
    alone, linked = line("喝粥", ("粥", 1, None)), line("小米粥", ("小米", 0, 4), ("粥", 2, None))
    assert [text.gold for text in read_documents(write(alone, linked))] == [
        [(1, 2, "NIL")],
        [(0, 2, "4"), (2, 3, "NIL")],
    ]
    assert [text.given for text in read_documents(write(alone))] == [[(1, 2)]]


def test_an_indented_array_is_read(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([line("北京", ("北京", 0, 7))] * 2, indent=2))
    assert [text.gold for text in read_documents(tmp_path / "a.json")] == [[(0, 2, "7")]] * 2


def test_results_are_in_the_official_format():
    document, links = Document(5, "北京的雨"), [(0, 2, "7", 0.912345), (3, 4, None, 0.6)]
    beijing = {"kb_id": "7", "mention": "北京", "offset": "0", "confidence": 0.9123}
    assert json.loads(format_result(document, links, keep_nil=False)) == {
        "text_id": 5,
        "text": "北京的雨",
        "mention_data": [beijing],
    }
    assert json.loads(format_result(document, links, keep_nil=True))["mention_data"][1]["kb_id"] == "NIL"
