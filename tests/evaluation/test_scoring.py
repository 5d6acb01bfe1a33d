import pytest

from duanwen import DuanwenError
from duanwen.evaluation.calibration import calibration
from duanwen.evaluation.files import score_conll
from duanwen.evaluation.scoring import compare, compare_types

GOLD = "# id 1\n周 B-PER\n董 I-PER\n在 O\n京 B-LOC\n\n# O\n沪 B-LOC\n"


@pytest.fixture
def scored(tmp_path):
    def run(predicted, gold=GOLD):
        for name, text in (("gold", gold), ("predicted", predicted)):
            (tmp_path / name).write_text(text, encoding="utf-8")
        return score_conll(tmp_path / "gold", tmp_path / "predicted")

    return run


def test_any_sets_are_compared():
    score = compare({1, 2}, {2, 3, 4, 5})
    assert (score.precision, score.recall, score.f1) == (1 / 4, 1 / 2, 2 / 6)
    assert compare(set(), set()).f1 == 0


def test_only_types_that_the_gold_has_are_scored():
    gold = {(0, 0, 2, "PER"), (0, 3, 4, "LOC"), (1, 0, 1, "LOC")}
    predicted = {(0, 0, 2, "PER"), (0, 3, 4, "LOC"), (1, 0, 2, "LOC"), (2, 0, 1, "CW")}
    scores = compare_types(gold, predicted)
    assert {kind: score.f1 for kind, score in scores.types.items()} == {"LOC": 0.5, "PER": 1}
    assert (scores.macro_f1, scores.micro.f1) == (0.75, 4 / 6)

    wider = compare_types(gold, predicted, ["CW", "LOC", "PER"])
    assert (wider.macro_f1, wider.micro.f1) == (0.75, 4 / 7)


def test_calibration_error_weighs_bins_by_count():
    result = calibration([0.9, 1.0, 0.95, 0.25], [True, True, False, False])
    assert [part.count for part in result.bins] == [1, 3]
    assert result.error == pytest.approx((0.25 + 3 * (0.95 - 2 / 3)) / 4)
    assert calibration([], []).error == 0


@pytest.mark.parametrize(
    "predicted",
    [
        "B-PER\nI-PER\nO\nO\n\nB-LOC\nI-LOC\n",
        "\ufeff周\tB-PER\r\n董\tE-PER\r\n在\tO\r\n京\tO\r\n\r\n\r\n#\tB-LOC\r\n沪\tE-LOC",
        "周 _ _ I-PER\n董 _ _ I-PER\n在 _ _ O\n京 _ _ O\n\n# _ _ I-LOC\n沪 _ _ I-LOC\n",
    ],
)
def test_layout_and_scheme_change_no_score(scored, predicted, caplog):
    scores = scored(predicted)
    assert (scores.macro_f1, scores.micro.f1) == (0.5, 2 / 5)
    assert not caplog.text


def test_other_tokens_are_pointed_out(scored, caplog):
    assert scored(GOLD.replace("沪", "滬")).micro.f1 == 1
    assert "1 sentences from line 7" in caplog.text


@pytest.mark.parametrize(
    ("predicted", "gold", "message"),
    [
        ("O\nO\nO\nO\n", GOLD, "predicted ends after 1 sentences, and .*gold goes on at line 7"),
        (GOLD + "\n多 O\n", GOLD, "gold ends after 2 sentences"),
        ("O\nO\nO\n\nO\nO\n", GOLD, "line 1: the sentence has 3 tokens"),
        ("京 _\n", "京 B-LOC\n", "predicted has no tags"),
        ("京 B-LOC\n", "京 O\n", "gold has no entities"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(scored, predicted, gold, message):
    with pytest.raises(DuanwenError, match=message):
        scored(predicted, gold)
