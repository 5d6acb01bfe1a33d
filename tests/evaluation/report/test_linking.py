from duanwen.evaluation.calibration import calibration
from duanwen.evaluation.report.linking import write_linking
from duanwen.evaluation.scoring import Score
from duanwen.linking.scores import Accuracies, Accuracy, LinkScores


def test_a_group_with_no_mentions_has_no_accuracy(tmp_path):
    accuracies = Accuracies(Accuracy(0.9, 9, 10), Accuracy(0.75, 3, 4), Accuracy(0, 0, 0), Accuracy(1, 2, 2))
    scores = LinkScores(
        Score.of(1, 2, 4), {"final": Score.of(3, 4, 4)}, {"final": accuracies}, calibration([0.8], [True])
    )
    write_linking(tmp_path / "page.html", {"test": scores})
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("0.333", "ambiguous (4)", "0.900", "calibration error 0.200"))
    assert "unseen" not in page
