import pytest

from duanwen import DuanwenError
from duanwen.evaluation.calibration import calibration
from duanwen.evaluation.files import score_files
from duanwen.evaluation.scoring import compare, compare_types
from duanwen.formats.lines import TextFile

GOLD = "# id 1\n周 B-PER\n董 I-PER\n在 O\n京 B-LOC\n\n# O\n沪 B-LOC\n"


@pytest.fixture
def scored(tmp_path):
    def run(predicted, gold=GOLD):
        for name, text in (("gold", gold), ("predicted", predicted)):
            (tmp_path / name).write_text(text, encoding="utf-8")
        return score_files(TextFile(tmp_path / "gold"), TextFile(tmp_path / "predicted"))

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


@pytest.mark.parametrize(
    "gold",
    [
        "New B-LOC\nYork I-LOC\n和 O\n京 B-LOC\n",
        '{"text": "跳过", "answer": "ignore"}\n'
        '{"text": "New York 和京", "label": [[0, 9, "LOC"], [10, 11, "LOC"]]}',
    ],
)
@pytest.mark.parametrize(
    "predicted",
    [
        "New B-LOC\nYork I-LOC\n和 B-LOC\n京 I-LOC\n",
        '{"text": "", "entities": []}\n'
        '{"text": " New York和京", "entities": [[1, 9, "LOC"], [9, 11, "LOC"]]}',
    ],
)
def test_formats_mix_whatever_their_spaces(scored, gold, predicted):
    micro = scored(predicted, gold).micro
    assert (micro.correct, micro.predicted, micro.gold) == (1, 2, 2)


def test_tags_alone_are_scored_against_spans(scored):
    assert scored("O\nB-LOC\n", '{"text": "去 京", "label": [[2, 3, "LOC"]]}').micro.f1 == 1


def test_nested_gold_labels_all_count(scored, caplog):
    gold = '{"text": "北京大学", "label": [[0, 4, "ORG"], [0, 2, "LOC"]]}'
    assert scored("北京 B-ORG\n大学 I-ORG\n", gold).micro.recall == 0.5
    assert "1 labels, from line 1, are nested" in caplog.text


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
        ("京 B-loc\n", "京 B-LOC\n", "predicted: the type 'loc' is spelt 'LOC'"),
        ('{"text": "沪", "spans": []}', "京 B-LOC\n", "predicted, line 1: the text is '沪'"),
        ('{"text": "周董在京", "spans": []}', GOLD, "predicted ends after 1 sentences.*line 7"),
        ("京 O\n\n沪 O\n", '{"text": "京", "label": [[0, 1, "LOC"]]}', "gold ends after 1 .*line 3"),
        ('{"text": "京"}', "京 B-LOC\n", "predicted has no tags or spans"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(scored, predicted, gold, message):
    with pytest.raises(DuanwenError, match=message):
        scored(predicted, gold)
