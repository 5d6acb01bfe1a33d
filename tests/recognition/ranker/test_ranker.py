import json
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from duanwen import DuanwenError
from duanwen.knowledge.settings import PAPER_TYPES
from duanwen.recognition.ranker.candidates import Proposer, Source, label_matrix
from duanwen.recognition.ranker.choose import best_threshold, choose
from duanwen.recognition.ranker.name_counts import Occurrences
from duanwen.recognition.ranker.paper_features import paper_features
from duanwen.recognition.ranker.ranker import Ranker
from duanwen.recognition.ranker.settings import RankerSettings
from duanwen.recognition.ranker.table import write_candidates
from duanwen.recognition.ranker.train import train_ranker
from duanwen.recognition.tagger.inputs import Analysis
from duanwen.recognition.tagger.vote import Votes
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.recognition.templates.template import Template, TemplateSet
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

TYPES = ["CW", "NAME", "PROD"]


def votes(*rows):
    return Votes(Spans.from_rows(list(rows)).keys(), *np.ones((2, len(rows), 1), np.float32))


@pytest.fixture(scope="module")
def proposed(make_lexicon):
    names = {kind * 2: [kind] for kind in PAPER_TYPES} | {
        "稻香!": ["CW", "PROD"],
        "周杰伦": ["PER"],
        "播放": [],
    }
    lexicon = make_lexicon(names, [("稻香!", "CW", 1), ("稻香!", "PER", 3)], documents=4, pages=100)
    memory = Occurrences.of([Sentence("杰伦", (Span(0, 2, "NAME"),))], lexicon, TYPES).name_counts()
    labels = label_matrix(lexicon.info.types, TYPES, {"PER": "NAME"})
    templates = TemplateSet([Template(("播放", "的", ""), (1, 0), 3, 1.0)])
    analysis = Analysis.of(["播放周杰伦的稻香!"], lexicon)
    return (
        Proposer(lexicon.info, labels, memory, templates).propose(
            analysis, votes((0, 2, 5, 1), (0, 6, 8, 0))
        ),
        analysis,
        lexicon,
    )


def test_each_candidate_records_its_sources(proposed):
    candidates = proposed[0]
    assert dict(zip(candidates.spans.rows(), candidates.sources.tolist(), strict=True)) == {
        (0, 2, 5, 1): Source.TAGGERS | Source.LEXICON | Source.TEMPLATES,
        (0, 3, 5, 1): Source.TRAINING,
        (0, 6, 8, 0): Source.TAGGERS,
        (0, 6, 9, 0): Source.LEXICON | Source.TEMPLATES,
        (0, 6, 9, 2): Source.LEXICON,
    }


def test_the_papers_22_features(proposed):
    candidates, analysis, lexicon = proposed
    values = {name: column[3] for name, column in paper_features(candidates, analysis, lexicon.info).items()}
    assert len(values) == 22
    assert {name: value for name, value in values.items() if value} == pytest.approx(
        {
            **{
                "length": 3,
                "position": 6,
                "sentence_length": 9,
                "length_ratio": 1 / 3,
                "punctuation_last": 1,
            },
            **{
                "idf": math.log(100 / 5),
                "links.CW": 1,
                "links.PER": 3,
                "link_share.CW": 0.25,
                "link_share.PER": 0.75,
            },
            **{"max_links": 3, "link_types": 2},
        }
    )


def test_a_type_map_to_an_unknown_label_is_refused():
    with pytest.raises(DuanwenError, match="type_map names 'PERSON'"):
        label_matrix(["PER"], TYPES, {"PER": "PERSON"})


def test_a_sentences_features_owe_nothing_to_the_labels_of_its_own_fold(make_lexicon, tmp_path):
    lexicon, names = make_lexicon({"稻香": ["CW"]}), ["稻香", "晴天", "夜曲", "彩虹"]

    def table(first_fold_is_labelled):
        sentences = [
            Sentence(f"播放{name}", (Span(2, 4, "CW"),) * first_fold_is_labelled, 0) for name in names
        ]
        sentences += [
            Sentence("稻香好听", (Span(0, 2, "CW"),), 1),
            Sentence("今天是晴天", (), 1),
            Sentence("播放夜曲吧", (), 1),
        ]
        voted = votes(*((number, 2, 4, 0) for number in range(4)))
        write_candidates(sentences, voted, lexicon, tmp_path / "c", type_map={}, templates=TemplateSettings())
        frame = pq.read_table(tmp_path / "c").to_pandas().drop(columns="label")
        return frame[frame.sentence < 4], frame[frame.sentence >= 4]

    (own, other), (own_blank, other_blank) = table(True), table(False)
    assert own.equals(own_blank)
    assert own["training.labelled_so"].tolist() == [1, 0, 0, 0]
    assert not other.equals(other_blank)


def test_the_best_set_exceeds_the_threshold_by_the_most():
    spans = Spans.from_rows([(0, 0, 2, 0), (0, 0, 4, 0), (0, 2, 4, 0), (1, 0, 2, 0), (1, 2, 3, 0)])
    assert choose(spans, np.array([0.6, 0.9, 0.6, 0.7, 0.5]), 0.5).tolist() == [1, 3]
    assert choose(spans, np.array([0.8, 0.9, 0.8, 0.7, 0.5]), 0.4).tolist() == [0, 2, 3, 4]


def test_the_threshold_is_the_best_one_nearest_to_a_half():
    spans = Spans.from_rows([(number, 0, 1, 0) for number in range(4)])
    assert best_threshold(spans, np.array([0.9, 0.31, 0.2, 0.1]), np.array([True, True, False, False])) == 0.3


@pytest.mark.parametrize("method", ["lightgbm", "paper"])
def test_a_ranker_learns_from_features_what_the_taggers_do_not_know(tmp_path, method):
    """Each span is a candidate for both types, and its length says which it is, if either."""
    length = np.random.default_rng(0).integers(1, 4, 600).repeat(2)
    kind = np.tile([0, 1], 600)
    columns = {
        **Spans(np.arange(600).repeat(2), 0 * length, length, kind)._asdict(),
        **{
            "sources": np.full(1200, 3),
            "label": length == kind + 2,
            "paper.length": length,
            "text.type": kind,
        },
        "taggers.probability": np.full(1200, 0.3),
        "made": np.full(1200, None),
    }
    pq.write_table(
        pa.table(columns).replace_schema_metadata({"types": json.dumps(["A", "B"])}), tmp_path / "c"
    )
    settings = RankerSettings(method=method)
    train_ranker(
        tmp_path / "c", tmp_path / "ranker", tmp_path / "gains", settings=settings, type_map={}, seed=0
    )
    ranker = Ranker(tmp_path / "ranker")
    assert np.array_equal(ranker.confidence(columns) > ranker.threshold, columns["label"])
    assert (ranker.info.systems["final"].features == ["paper.length"]) == (method == "paper")
