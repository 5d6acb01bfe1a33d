"""Scores and report pages, from three sentences whose every figure can be worked out."""

import json
from html.parser import HTMLParser

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.recognition import read_scores, score_set, write_scores
from duanwen.evaluation.report import errors
from duanwen.evaluation.report.scores import write_score_pages
from duanwen.formats.source import Source
from duanwen.knowledge import tables
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

GOLD = """# id 1 domain=query
王 B-PER
菲 I-PER
在 O
臺北 B-LOC

# id 2 domain=<i>news
<script> O
上 B-LOC
海 I-LOC
{{0}} O

# id 3 domain=query
去 O
巴 B-LOC
黎 I-LOC
"""
EVIDENCE = json.dumps({"votes": 0.5, "lexicon": [{"name": "<img>", "types": ["LOC"]}], "templates": []})
COLUMNS = ["system", "sentence", "start", "end", "type", "confidence", "chosen", "evidence"]
ROWS = [
    ("vote", 0, 0, 2, "PER", 1.0, True, None),
    ("final", 0, 0, 2, "PER", 0.95, True, None),
    ("final", 0, 3, 5, "LOC", 0.85, True, None),
    ("final", 1, 8, 9, "LOC", 0.65, True, EVIDENCE),
    ("final", 1, 8, 10, "LOC", 0.35, False, None),
    ("final", 2, 0, 1, "CW", 0.75, True, None),  # a type that the file never labels
]
TRAINING = [
    Sentence("台北", (Span(0, 2, "LOC"),), fold=0),
    Sentence("去巴黎", (Span(1, 3, "LOC"),), fold=1),
]


def predictions_of(folder, rows, gold=GOLD):
    (folder / "gold.conll").write_text(gold, encoding="utf-8")
    table = pa.Table.from_pandas(pd.DataFrame(ROWS + rows, columns=COLUMNS)).slice(len(ROWS))
    metadata = json.dumps({"systems": ["vote", "final"], "threshold": 0.5, "also_in": {"unlabelled": 2}})
    pq.write_table(table.replace_schema_metadata({"duanwen": metadata}), folder / "entities.parquet")
    return Predictions(Source(path=str(folder / "gold.conll")), folder / "entities.parquet")


def scores_of(folder, rows, gold=GOLD):
    entries = [
        {"name": "台北", "types": ["PLACE"], "hints": []},
        {"name": "上海", "types": [], "hints": [{"type": "PLACE", "share": 0.9}]},
        {"name": "王菲", "types": ["PLACE"], "hints": []},
    ]
    lexicon = folder / "lexicon.parquet"
    tables.write_table(lexicon, tables.LEXICON, [pa.Table.from_pylist(entries, tables.LEXICON)])
    predictions = predictions_of(folder, rows, gold)
    return score_set(predictions, training=TRAINING, lexicon=lexicon, type_map={"PLACE": "LOC"})


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def score_pages(folder, scores):
    names = ("ablation", "types", "unseen", "precision_recall", "calibration", "coverage")
    write_score_pages({name: folder / name for name in names}, {"test": scores})
    return {name: Page(folder / name) for name in names}


def test_scores(tmp_path):
    scores = scores_of(tmp_path, ROWS)
    assert (scores.final.micro.f1, scores.final.macro_f1) == pytest.approx((4 / 7, 0.7))
    assert scores.ablation["vote"].micro.f1 == 2 / 5
    assert {name: part.micro.f1 for name, part in scores.domains.items()} == {"query": 4 / 5, "<i>news": 0}
    assert scores.candidate_recall == 3 / 4
    assert scores.calibration["returned"].error == pytest.approx((0.05 + 0.15 + 0.65) / 3)
    assert scores.calibration["candidates"].error == pytest.approx((0.05 + 0.15 + 0.65 + 0.65) / 4)
    curve = {point.threshold: point.micro for point in scores.curve}
    assert curve[0.5] == scores.final.micro
    assert (curve[0.7].precision, curve[0.9].recall) == (1, 1 / 4)
    places, people = scores.lexicon["LOC"], scores.lexicon["PER"]
    assert (places.named, places.typed, places.hinted) == (2 / 3, 1 / 3, 1 / 3)
    assert (people.named, people.typed) == (1, 0)


def test_the_names_of_a_sentence_that_is_also_in_training_are_seen(tmp_path):
    scores = scores_of(tmp_path, ROWS)
    assert (scores.unseen, scores.final.seen_recall, scores.final.unseen_recall) == (2, 0.5, 0.5)


def test_a_part_of_a_token_is_not_the_token(tmp_path):
    rows = [("final", 0, 0, 1, "LOC", 0.9, True, None)]
    assert scores_of(tmp_path, rows, "上海 B-LOC\n").final.micro.correct == 0


def test_a_label_inside_a_latin_run_is_missed_and_counted(tmp_path):
    scores = scores_of(tmp_path, [("final", 0, 0, 3, "LOC", 0.9, True, None)], "L B-LOC\nA I-LOC\nx O\n")
    assert (scores.final.micro.correct, scores.final.micro.gold, scores.unreachable) == (0, 1, 1)
    assert "1 entities cut a Latin word" in score_pages(tmp_path, scores)["ablation"].text


def test_spans_are_scored_without_the_unlabelled_texts(tmp_path):
    gold = '{"text": "上海"}\n{"text": "上海站", "label": [[0, 3, "LOC"], [0, 2, "LOC"]]}\n'
    rows = [("final", number, 0, 2, "LOC", 0.9, True, None) for number in (0, 1)]
    scores = scores_of(tmp_path, rows, gold)
    assert (scores.sentences, scores.final.micro.precision, scores.final.micro.recall) == (1, 1, 0.5)
    errors.write_errors(tmp_path / "errors.html", "test", predictions_of(tmp_path, rows, gold))
    assert "上海站 LOC: never proposed" in Page(tmp_path / "errors.html").text


def test_files(tmp_path):
    scores = scores_of(tmp_path, ROWS)
    write_scores(scores, tmp_path / "scores.json", ablation=tmp_path / "ablation.tsv")
    assert read_scores(tmp_path / "scores.json") == scores
    table = pd.read_csv(tmp_path / "ablation.tsv", sep="\t", index_col="system")
    assert table["LOC F1"].to_dict() == {"vote": 0, "final": 0.4}


@pytest.mark.parametrize(("rows", "gold"), [([], GOLD), ([], "去 O\n"), (ROWS[:2], "王 O\n菲 O\n")])
def test_nothing_found_or_nothing_labelled(tmp_path, rows, gold):
    scores = scores_of(tmp_path, rows, gold)
    assert (scores.final.micro.f1, scores.candidate_recall) == (0, 0)
    assert "Macro F1 0.000" in score_pages(tmp_path, scores)["types"].text
    errors.write_errors(tmp_path / "errors.html", "test", predictions_of(tmp_path, rows, gold))
    assert Page(tmp_path / "errors.html").tags.count("article") == (3 if gold == GOLD else 0)


def test_score_pages(tmp_path):
    pages = score_pages(tmp_path, scores_of(tmp_path, ROWS))
    assert "0.571" in pages["ablation"].text
    assert "2 of them are also in adapt.unlabelled" in pages["ablation"].text
    assert "domain=<i>news" in pages["types"].text
    assert "threshold 0.50" in pages["precision_recall"].text
    assert "Expected calibration error 0.283" in pages["calibration"].text


def test_the_errors_page_names_each_error_and_keeps_text_as_text(tmp_path):
    errors.write_errors(tmp_path / "errors.html", "test", predictions_of(tmp_path, ROWS))
    page = Page(tmp_path / "errors.html")
    assert (page.tags.count("article"), page.tags.count("script"), page.tags.count("img")) == (2, 1, 0)
    assert "<script>上海{{0}}" in page.text
    assert "上 LOC: wrong boundary. confidence 0.65; votes 0.50; lexicon (name <img>, types LOC)" in page.text
    assert "上海 LOC: missed. confidence 0.35" in page.text
    assert "巴黎 LOC: never proposed" in page.text


def test_the_errors_page_keeps_to_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(errors, "MAX_BYTES", 5_000)
    errors.write_errors(tmp_path / "errors.html", "test", predictions_of(tmp_path, [], "京 B-LOC\n\n" * 100))
    page = Page(tmp_path / "errors.html")
    assert 0 < page.tags.count("article") < 100
    assert "100 of 100 sentences" in page.text
    assert f"a random {page.tags.count('article')} of them" in page.text
