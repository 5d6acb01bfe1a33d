"""Span files, and telling a file's format."""

import json
import random

import pandas as pd
import pytest

from duanwen import DuanwenError
from duanwen.formats.labelled import format_of, is_labelled, read_annotated
from duanwen.formats.source import Source
from duanwen.recognition.examples.training import read_examples
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

TEXT = "王菲在上海"
REGIONS = [
    {"start": 0, "end": 2, "text": "王菲", "labels": ["PER"]},
    {"start": 3, "end": 5, "text": "上海", "labels": ["LOC"]},
]
TRIPLES = [[3, 5, "LOC"], [0, 2, "PER"]]
OBJECTS = [{"start": start, "end": end, "label": kind} for start, end, kind in TRIPLES]


@pytest.fixture(params=["lines", "array", "indented"])
def saved(tmp_path, request):
    def save(*records, **settings):
        content = {
            "lines": "\n".join(json.dumps(record, ensure_ascii=False) for record in records),
            "array": json.dumps(records),
            "indented": json.dumps(records, indent=2, ensure_ascii=False),
        }
        (tmp_path / "labels.json").write_text(content[request.param], "utf-8")
        return Source(path=str(tmp_path / "labels.json"), **settings)

    return save


def annotation(*regions, **more):
    return {"result": [{"type": "labels", "value": region} for region in regions], **more}


def mentions(source):
    return [
        None if text.spans is None else [text.text[start:end] for start, end, _ in text.spans]
        for text in read_annotated(source)
    ]


LAYOUTS = {
    "doccano": {"id": 1, "text": TEXT, "label": TRIPLES, "Comments": []},
    "doccano labels": {"id": 1, "text": TEXT, "labels": TRIPLES, "meta": {}},
    "doccano data": {"id": 1, "data": TEXT, "label": TRIPLES},
    "doccano intents": {"id": 1, "text": TEXT, "cats": ["chat"], "entities": TRIPLES},
    "doccano relations": {
        "id": 1,
        "text": TEXT,
        "entities": [{"id": 4, "label": kind, "start_offset": a, "end_offset": b} for a, b, kind in TRIPLES],
        "relations": [],
    },
    "Label Studio": {
        "id": 1,
        "data": {"ner": TEXT},
        "annotations": [annotation(*REGIONS, {"choices": ["a"]})],
    },
    "Label Studio 0": {"id": 1, "data": {"text": TEXT, "url": "x"}, "completions": [annotation(*REGIONS)]},
    "JSON-MIN": {"id": 1, "text": TEXT, "实体": REGIONS, "mood": "glad", "annotator": 1, "annotation_id": 1},
    "CLUENER": {"text": TEXT, "label": {"PER": {"王菲": [[0, 1]]}, "LOC": {"上海": [[3, 4]]}}},
    "offsets as text": {"query": TEXT, "label": [["3", "5", "LOC"], [0.0, 2.0, "PER"]], "data": None},
    "spaCy pair": [TEXT, {"entities": TRIPLES}],
    "spaCy to_json": {"text": TEXT, "ents": OBJECTS, "spans": {}},
    "spaCy groups": {"text": TEXT, "spans": {"sc": OBJECTS}},
    "Prodigy": {"text": TEXT, "spans": OBJECTS, "answer": "accept", "_view_id": "ner_manual"},
    "duanwen": {
        "text": TEXT,
        "entities": [region | {"labels": None, "type": region["labels"][0]} for region in REGIONS],
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_tools_layout_gives_the_same_sentence(saved, layout, caplog):
    source = saved(LAYOUTS[layout])
    assert is_labelled(source)
    assert read_examples(source) == [Sentence(TEXT, (Span(0, 2, "PER"), Span(3, 5, "LOC")))]
    assert not caplog.text


def test_label_studio_uses_one_annotation_of_each_task(saved, caplog):
    person, place = REGIONS
    tasks = [
        [],
        [annotation(person, was_cancelled=True)],
        [annotation()],
        [annotation(person, updated_at="2024-02-01"), annotation(place, updated_at="2024-01-01")],
        [annotation(place, ground_truth=True), annotation(person, updated_at="2024-02-01")],
    ]
    source = saved(
        *({"data": {"text": TEXT}, "annotations": t, "predictions": [annotation(place)]} for t in tasks)
    )
    assert mentions(source) == [None, None, [], ["王菲"], ["上海"]]
    assert len(read_examples(source)) == 3
    assert [message.count("2 texts") for message in caplog.messages] == [1, 1]


def test_json_min_has_a_row_for_each_annotation(saved):
    row = {"text": TEXT, "annotator": 1, "annotation_id": 9}
    source = saved(
        row | {"id": 1, "label": REGIONS[:1], "updated_at": "2024-02-01"},
        row | {"id": 1, "label": REGIONS[1:], "updated_at": "2024-01-01"},
        row | {"id": 2},
        row | {"id": 3, "annotator": "", "annotation_id": None},
    )
    assert mentions(source) == [["王菲"], [], None]


def test_only_prodigys_accepted_answers_are_labels(saved):
    records = [{"text": TEXT, "spans": OBJECTS, "answer": answer} for answer in ("reject", "ignore")]
    records += [{"text": TEXT, "answer": "accept"}, LAYOUTS["Prodigy"] | {"_view_id": "ner"}]
    assert mentions(saved(*records)) == [None, None, [], None]


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "text": "好🎉听王菲的歌", "label": [[4, 6, "PER"]]},
        {"text": "好🎉听王菲的歌", "label": [[3, 5, "PER"]]},
        {"text": "好🎉听王菲的歌", "entities": [[3, 5, "PER"]]},
        {"id": 1, "text": "🎉🎉王菲的歌", "label": [[2, 4, "PER"]]},
        {"id": 1, "text": "👨‍👩‍👧王菲", "label": [[1, 3, "PER"]]},
        {"text": "好🎉听王菲", "label": [[4, 6, "PER"]]},
        {"data": {"text": "🎉王菲的"}, "annotations": [annotation(REGIONS[0] | {"start": 1, "end": 3})]},
        {"data": {"text": "🎉王菲的"}, "annotations": [annotation(REGIONS[0] | {"start": 2, "end": 4})]},
        {"text": "听 王菲 的", "label": [[1, 5, "PER"], [2, 4, "PER"]]},
    ],
)
def test_offsets_around_emoji_and_spaces(saved, record):
    assert mentions(saved(record)) == [["王菲"]]


def test_a_files_other_labels_say_how_it_counts(saved, caplog):
    source = saved(LAYOUTS["doccano"], {"id": 2, "text": "好🎉听王菲的歌", "label": [[3, 5, "PER"]]})
    assert mentions(source) == [["王菲", "上海"], ["王菲"]]
    read_examples(source)
    assert "read as code points" in caplog.text


def test_overlaps_are_counted_once_and_the_longest_is_learnt(saved, caplog):
    labels = [[0, 2, "LOC"], [0, 4, "ORG"], [3, 5, "X"], [5, 7, "A"], [6, 8, "B"]]
    sentences = read_examples(saved(*[{"text": "北京大学东门口站", "label": labels}] * 2))
    assert sentences[0].spans == (Span(0, 4, "ORG"), Span(5, 7, "A"))
    (message,) = caplog.messages
    assert "6 labels" in message


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": TEXT, "label": {"PER": {"王菲": [[0, 2]]}}}, "'王菲' is not at 0 to 3"),
        ({"text": TEXT, "spans": [REGIONS[1] | {"start": 2, "end": 4}]}, "has '在上'. It starts at 3"),
        ({"text": TEXT, "label": [[3, 9, "LOC"]]}, "no part of the text's 5 characters"),
        ({"text": TEXT, "label": [[-2, 5, "LOC"]]}, "no part of the text"),
        ({"text": TEXT, "label": [[3, 3, "LOC"]]}, "no part of the text"),
        ({"text": TEXT, "label": [[0, 2, "per"]]}, "'per' is spelt 'PER'"),
        ({"text": TEXT, "label": [[0, 2]]}, "no start, end and type"),
        ({"text": TEXT, "annotations": [{"label": 7, "start_offset": 0, "end_offset": 2}]}, "the number 7"),
        ({"query": TEXT, "by": "me", "label": TRIPLES}, "keys with text are: query, by.*columns"),
    ],
)
def test_bad_labels_are_refused_with_their_place(saved, record, message):
    with pytest.raises(DuanwenError, match=rf"labels\.json, (line|item) 2: .*{message}"):
        read_examples(saved(LAYOUTS["doccano"], record))


def test_the_texts_key_can_be_named(saved):
    assert mentions(saved({"query": TEXT, "by": "me", "label": TRIPLES}, columns={"text": "query"})) == [
        ["王菲", "上海"]
    ]


def test_classes_of_whole_texts_are_no_spans(saved):
    assert not is_labelled(saved({"text": TEXT, "label": "chat"}, {"text": TEXT, "labels": ["chat"]}))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "json"])
def test_a_table_is_a_set_of_unlabelled_texts(tmp_path, suffix):
    frame, path = pd.DataFrame({"n": [1, 2, 3], "q": ["京", None, "沪"]}), tmp_path / f"log.{suffix}"
    options = {"orient": "records"} if suffix == "json" else {"index": False}
    getattr(frame, f"to_{suffix.replace('xlsx', 'excel')}")(path, **options)
    source = Source(path=str(path), columns={"text": "q"})
    assert [text.text for text in read_annotated(source)] == ["京", "", "沪"]
    assert not is_labelled(source)


def test_mangled_records_are_read_or_refused(tmp_path):
    rng, outcomes = random.Random(0), set()

    def mangled(value):
        if rng.random() < 0.1:
            return rng.choice([None, 1, -1, 2.5, True, "", "x", [], {}, [[]], [None], {"a": 1}])
        if isinstance(value, dict):
            return {key: mangled(item) for key, item in value.items()}
        return list(map(mangled, value)) if isinstance(value, list) else value

    for layout in [*LAYOUTS.values()] * 30:
        (tmp_path / "a.json").write_text(json.dumps([layout, mangled(layout)]))
        try:
            outcomes.add(bool(read_examples(Source(path=str(tmp_path / "a.json")))))
        except DuanwenError:
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "上海下雨吗\n王菲\n", "texts"),
        ("a.txt", "上海\n王菲\n", "texts"),
        ("a.txt", "上海\n\n王菲\n\n红豆\n", "texts"),
        ("a.txt", "iphone 13 价格\n维生素 O\nplay a song\n", "texts"),
        ("a.txt", "[高清]上海夜景\n上海下雨吗\n\n王菲的红豆\n明天会下雨\n", "texts"),
        ("a.conll", "上海下雨吗\n王菲的红豆\n", "texts"),
        ("a.txt", "上\n海\n", "conll"),
        ("a.txt", "[\n上\n]\n", "conll"),
        ("a.txt", "上海\n下雨\n\n王菲\n的\n红豆\n", "conll"),
        ("a.tsv", "上海\tB-LOC\n下雨\tO\n", "conll"),
        ("a.txt", "上 1\n海 2\n", "conll"),
        ("a.conll", "Rome\nrains\n", "conll"),
        ("a.txt", '{"text": "上海"}\n', "spans"),
    ],
)
def test_the_format_is_told_by_content(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content, "utf-8")
    assert format_of(Source(path=str(tmp_path / name))) == expected


@pytest.mark.parametrize("key", ["word", "entity", "value", "span"])
def test_a_mention_under_another_key_is_checked(saved, key):
    def read(end, mention):
        record = {"text": TEXT, "entities": [{"start": 0, "end": end, "type": "PER", key: mention}]}
        return next(read_annotated(saved(record))).spans

    assert read(2, "王菲") == read(2, "Q7") == (Span(0, 2, "PER"),)
    with pytest.raises(DuanwenError, match="'王菲' is not at 0 to 1"):
        read(1, "王菲")


def test_a_text_and_its_triples_as_a_pair(saved):
    [text] = read_annotated(saved([TEXT, TRIPLES]))
    assert text.spans == (Span(0, 2, "PER"), Span(3, 5, "LOC"))


def test_a_tagged_table_has_its_text_where_the_mentions_fit(saved):
    found = [{"start": 0, "end": 2, "text": "王菲", "type": "PER"}]
    rows = [{"id": "007", "query": None, "entities": []}, {"id": "8", "query": TEXT, "entities": found}]
    assert [text[:2] for text in read_annotated(saved(*rows))] == [("", ()), (TEXT, (Span(0, 2, "PER"),))]


def test_a_sentence_and_its_tags_on_one_line_are_refused(tmp_path):
    (tmp_path / "a.txt").write_text("去 上 海\tO B-LOC I-LOC\n王 菲 好\tB-PER I-PER O\n", "utf-8")
    with pytest.raises(DuanwenError, match=r"line 1: .* is a whole sentence"):
        list(read_annotated(Source.of(tmp_path / "a.txt")))
