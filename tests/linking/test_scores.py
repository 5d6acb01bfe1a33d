import pytest

from duanwen.errors import DuanwenError
from duanwen.formats.ccks import Document, Mention
from duanwen.linking.detection import read_training, write_labelled
from duanwen.linking.scores import score_detection, score_results, with_known_ids
from duanwen.text.sentences import read_sentences


def text(*mentions):
    return Document("1", "南京南站坐高铁", tuple(Mention(*mention) for mention in mentions))


GOLD = [text((0, 4, "1"), (0, 2, "2"), (5, 7, "NIL")), text(), Document("3", "南京南站坐高铁")]


def test_end_to_end_leaves_out_nil_and_texts_without_labels():
    predicted = [
        text((0, 4, "1"), (0, 2, "9"), (5, 7, "3"), (4, 5, "NIL")),
        text((0, 4, "1")),
        text((0, 4, "1")),
    ]
    score = score_results(GOLD, predicted)
    assert (score.correct, score.predicted, score.gold) == (1, 4, 2)


def test_minus_one_is_nil_and_a_result_without_an_id_hides_no_other(caplog):
    score = score_results([text((0, 4, "1"), (5, 7, "-1"))], [text((0, 4, "1"), (0, 2), (5, 7, "-1"))])
    assert (score.correct, score.predicted, score.gold) == (1, 1, 1)
    assert len(caplog.records) == 1


def test_ids_that_the_base_lacks_are_nil_with_one_warning(make_base, caplog):
    base = make_base(("南京", ""))
    gold = with_known_ids([text((0, 2, "e0"), (0, 4, "-1")), GOLD[2], text((5, 7, "gone"))], base)
    assert gold == [text((0, 2, "e0"), (0, 4, "NIL")), GOLD[2], text((5, 7, "NIL"))]
    assert [record.message[:12] for record in caplog.records if record.levelname == "WARNING"] == [
        "2 gold links"
    ]


def test_detection_counts_nil():
    score = score_detection(GOLD, {0: [(0, 4), (5, 7)], 1: [(0, 2)], 2: [(0, 2)]})
    assert (score.correct, score.predicted, score.gold) == (2, 3, 3)


@pytest.mark.parametrize("predicted", [GOLD[:2], [*GOLD[:2], Document("3", "别的")]])
def test_results_for_other_texts_are_refused(predicted):
    with pytest.raises(DuanwenError, match="differ at text 3"):
        score_results(GOLD, predicted)


def test_detection_learns_the_widest_of_overlapping_mentions(tmp_path):
    write_labelled(GOLD[:1], tmp_path / "labelled.parquet")
    assert [span[:2] for span in read_sentences(tmp_path / "labelled.parquet")[0].spans] == [(0, 4), (5, 7)]


def test_training_needs_labels(write):
    with pytest.raises(DuanwenError, match="nothing to learn"):
        read_training(write({"text": "北京"}))
