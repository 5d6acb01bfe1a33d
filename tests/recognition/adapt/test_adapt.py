import re

import numpy as np
import pytest

import duanwen
from duanwen import DuanwenError
from duanwen.evaluation.recognition import read_scores
from duanwen.formats.source import Source
from duanwen.recognition.adapt import domain
from duanwen.recognition.adapt.prior import estimated_shifts, labelled_shifts
from duanwen.recognition.ranker.ranker import shifted
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span


def test_labels_recover_a_shift_in_one_type_and_em_leans_the_same_way():
    """Scores that are calibrated at a base rate of 0.2 meet a domain where type 1 has a rate of 0.5."""
    rng = np.random.default_rng(0)
    kinds = np.arange(40_000) % 2
    right = rng.random(len(kinds)) < np.where(kinds, 0.5, 0.2)
    confidence = shifted(np.full(len(kinds), 0.2), 3 * rng.normal(np.where(right, 1.5, -1.5)))
    assert labelled_shifts(kinds, confidence, right, 2) == pytest.approx([0, np.log(4)], abs=0.1)
    lower, higher = estimated_shifts(kinds, confidence, np.array([500, 500]))
    assert lower < -0.2 and 0.1 < higher < np.log(4)
    assert estimated_shifts(kinds[:0], confidence[:0], np.array([9, 500])) == pytest.approx([0, 0])


@pytest.mark.parametrize(
    ("kind", "stated", "message"),
    [
        ("SONG", None, "the type 'SONG'"),
        ("PER", ["PERSON"], "the type 'PERSON'"),
        ("PER", ["LOC"], "leaves that type out"),
    ],
)
def test_types_that_do_not_fit_are_refused(kind, stated, message):
    with pytest.raises(DuanwenError, match=message):
        domain.covered_types([Sentence("甲", (Span(0, 1, kind),))], stated, ["LOC", "PER"])


def test_guesses_give_way_to_the_labels():
    labelled = [Sentence("去厨房", (Span(1, 3, "LOC"),))]
    guessed = [Sentence("去廚房"), Sentence("厨房的灯", (Span(0, 2, "CW"), Span(3, 4, "PROD")))]
    unknown = Span(0, 2, "CW"), Span(0, 2, "LOC")
    assert domain.reconciled(guessed, labelled) == [
        Sentence("厨房的灯", (Span(3, 4, "PROD"),), unknown=unknown)
    ]


def test_a_large_log_is_sampled_throughout(tmp_path, monkeypatch):
    monkeypatch.setattr(domain, "MAX_UNLABELLED", 50)
    (tmp_path / "log").write_text("".join(f"{number}\n \n" for number in range(1000)))
    numbers = [int(sentence.text) for sentence in domain.read_unlabelled(Source.of(tmp_path / "log"), seed=0)]
    assert len(numbers) == 50 and 15 < sum(number >= 500 for number in numbers) < 35


def test_a_run_adapts_to_a_few_labels_and_keeps_the_types_that_they_leave_out(finished_run, tmp_path):
    """In this domain a word that training never labels is a place, and people are not labelled at all."""
    run = finished_run.copy(tmp_path / "run")
    texts = [
        f"{person}{verb}厨房"
        for person in ("周杰伦", "鲁迅", "")
        for verb in ("在", "去了", "喜欢", "打开", "的")
    ]
    rows = ["".join(f"{c} O\n" for c in text[:-2]) + "厨 B-LOC\n房 I-LOC\n\n" for text in texts]
    (run.folder / "few.conll").write_text("".join(rows), "utf-8")
    (run.folder / "log.txt").write_text(
        "\n".join(f"我想听听{name}唱的" for name in ("周杰伦", "鲁迅", "姚明")), "utf-8"
    )
    run.config["adapt"] = {"labelled": "few.conll", "unlabelled": "log.txt"}
    printed = run.snakemake("results/model")
    assert not {"tagger", "encode", "ranker"} & set(re.findall(r"rule (\w+):", printed))
    before, after = (
        duanwen.load(r.results / "model").predict(["周杰伦看厨房", "我想听听周杰伦唱的"])
        for r in (finished_run, run)
    )
    assert "厨房" not in [entity.text for entity in before[0]]
    assert [(entity.text, entity.type) for entity in after[0]] == [("周杰伦", "PER"), ("厨房", "LOC")]
    assert after[1][0].evidence.templates == ["我想听听[PER]唱的"]
    old, new = (read_scores(r.results / "dev_scores.json") for r in (finished_run, run))
    assert new.final.micro.f1 > old.final.micro.f1 - 0.1
    assert new.also_in.keys() == {"sentences", "labelled", "unlabelled"}
