import numpy as np

from duanwen.knowledge.settings import PAPER_TYPES
from duanwen.recognition.tagger.inputs import Analysis, WordVectors


def test_the_gazetteer_has_b_and_i_for_each_type_then_o(make_lexicon):
    names = {kind * 2: [kind] for kind in PAPER_TYPES} | {
        "网易": ["CORP"],
        "易游戏": ["CORP", "PER"],
        "热爱": [],
    }
    lexicon = make_lexicon(names)
    columns = [f"{part}-{kind}" for kind in lexicon.info.types for part in "BI"] + ["O"]
    rows = Analysis.of(["网易游戏热爱"], lexicon).features(["gazetteer"])
    assert rows.shape == (6, 13)
    assert [[columns[at] for at in np.flatnonzero(row)] for row in rows] == [
        ["B-CORP"],
        ["B-CORP", "I-CORP", "B-PER"],
        ["I-CORP", "I-PER"],
        ["I-CORP", "I-PER"],
        ["O"],
        ["O"],
    ]


def test_word_sets_are_the_means_of_the_words_that_begin_run_through_and_end(make_lexicon):
    lexicon = make_lexicon({"网易": [], "网易游戏": [], "游戏": [], "易游": []})
    vectors = WordVectors(["网易", "网易游戏", "游戏", "戏热"], np.array([[1.0], [3.0], [7.0], [100.0]]))
    rows = Analysis.of(["网易游戏热"], lexicon, vectors).features(["word_sets"]) / vectors.matrix[0]
    assert np.allclose(rows, [[2, 0, 0], [0, 3, 1], [7, 3, 0], [0, 0, 5], [0, 0, 0]], atol=0.01)
