import pandas as pd

from duanwen.evaluation.report.model import write_importance, write_templates


def test_importance_is_a_share_of_the_gain(tmp_path):
    (tmp_path / "gains.tsv").write_text("feature\tgain\nlength\t10\nNA\t30\nunused\t0\n")
    write_importance(tmp_path / "page.html", tmp_path / "gains.tsv")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.index(">NA<") < page.index("0.750") < page.index("length") < page.index("0.250")
    assert "unused" not in page


def test_templates_are_ranked_by_support_and_stay_text(tmp_path):
    rows = {"pattern": ["<b>[PER]", "[CW]的歌词"], "support": [3, 1200], "precision": [0.5, 1.0]}
    pd.DataFrame(rows).to_parquet(tmp_path / "templates.parquet")
    write_templates(tmp_path / "page.html", tmp_path / "templates.parquet")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.index("[CW]的歌词") < page.index("1,200") < page.index("&lt;b&gt;[PER]")
