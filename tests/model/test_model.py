import json
import random
import shutil
import subprocess
import sys
from itertools import pairwise

import pandas as pd
import pytest

import duanwen
from duanwen import DuanwenError

QUERY = "播放周杰伦的稻香"


@pytest.fixture(scope="module", params=["model", "model-fast"])
def folder(request, finished_run):
    return finished_run.results / request.param


@pytest.fixture(scope="module")
def model(folder):
    return duanwen.load(folder)


def brief(entities):
    return [(entity.text, entity.type) for entity in entities]


def test_entities_come_with_confidence_and_evidence(model):
    entity = model.predict([QUERY])[0][0]
    assert (entity.start, entity.end, entity.text, entity.type) == (2, 5, "周杰伦", "PER")
    assert model.threshold < entity.confidence <= 1
    assert entity.evidence.votes > 0 and {"taggers", "lexicon"} <= set(entity.evidence.sources)
    assert [(entry.name, entry.types) for entry in entity.evidence.lexicon] == [("周杰伦", ["PER"])]


def test_offsets_point_into_the_callers_string_whatever_the_batch(model):
    pieces = [
        "周杰伦",
        "臺北",
        "北京",
        "播放",
        "的",
        " ",
        "\t",
        "\u3000",
        "\u200b",
        "🎉",
        "👨‍👩‍👧",
        "𠮷",
        "ＩＰＨＯＮＥ１３",
        "㈱",
    ]
    pieces += [
        "e\u0301",
        "\u0301",
        "´",
        "ﷺ",
        "Beyond",
        "2016",
        "[SEP]",
        "<script>",
        "{0}",
        ".*",
        "\n",
        "\0",
        "\ud800",
        "İ",
        "ß",
    ]
    rng = random.Random(0)
    texts = ["".join(rng.choices(pieces, k=rng.randint(0, 9))) for _ in range(300)]
    together = model.predict(texts)
    assert sum(map(len, together)) > 50
    for text, entities in zip(texts, together, strict=True):
        assert all(text[entity.start : entity.end] == entity.text != "" for entity in entities)
        assert all(left.end <= right.start for left, right in pairwise(entities))
    assert [model.predict([text])[0] for text in texts[:60]] == together[:60]


def test_empty_input_gives_empty_results_in_place(model):
    assert model.predict([]) == []
    assert model.predict([""]) == [[]]
    assert list(map(bool, model.predict(["", QUERY, " \u3000\t"]))) == [False, True, False]


def test_an_entity_far_past_the_encoders_window_is_found(model):
    text = "今天的天气怎么样。" * 100 + QUERY
    assert (902, "周杰伦") in [(entity.start, entity.text) for entity in model.predict([text])[0]]


@pytest.mark.parametrize(
    ("texts", "message"),
    [(QUERY, "list of texts"), ([QUERY, None], "Text 1 is None"), (["字" * 100_001], "limit is 100,000")],
)
def test_bad_input_is_refused(model, texts, message):
    with pytest.raises(DuanwenError, match=message):
        model.predict(texts)


def test_the_threshold_can_be_moved(folder):
    assert duanwen.load(folder, threshold=1).predict([QUERY]) == [[]]
    with pytest.raises(DuanwenError, match="between 0 and 1"):
        duanwen.load(folder, threshold=50)


def test_added_and_blocked_names_decide_the_next_prediction(folder):
    added = duanwen.load(folder, add_names={"杰倫的": "BRAND", "杰伦": "PER", "ART": "CW"})
    entities, party = added.predict([QUERY, "party"])
    assert ("杰伦的", "BRAND") in brief(entities) and ("周杰伦", "PER") not in brief(entities)
    assert "CW" not in [entity.type for entity in party if entity.evidence.sources == ["user"]]
    blocked = duanwen.load(folder, add_names={"周杰伦": "PER"}, block_names=["周杰倫"])
    assert "周杰伦" not in [entity.text for entity in blocked.predict([QUERY])[0]]


def test_two_spellings_of_a_name_cannot_be_added_with_two_types(folder):
    with pytest.raises(DuanwenError, match="'台北' is added as CW, and in another spelling as LOC"):
        duanwen.load(folder, add_names={"臺北": "LOC", "台北": "CW"})


def test_a_folder_that_went_away_is_named(folder, tmp_path):
    model = duanwen.load(shutil.copytree(folder, tmp_path / "model"))
    shutil.rmtree(tmp_path / "model")
    assert model.predict([QUERY])[0]
    with pytest.raises(DuanwenError, match="Load it again"):
        model.link([QUERY])


def test_entities_are_linked_to_wikidata(model):
    found, given = model.link([QUERY, "查一下周杰伦"], [None, [(3, 6), (0, 2)]])
    assert found[0].kb_id.startswith("Q") and 0 < found[0].link_confidence <= 1
    assert [(entity.text, entity.kb_id) for entity in given] == [("周杰伦", found[0].kb_id), ("查一", None)]
    with pytest.raises(DuanwenError, match="not inside text 0"):
        model.link(["周杰伦"], [[(0, 4)]])


def test_a_moved_folder_loads_without_snakemake_or_torch(folder, model, tmp_path):
    shutil.copytree(folder, tmp_path / "搬 家")
    program = (
        "import sys, duanwen; print(len(duanwen.load('搬 家').predict([sys.argv[1]])[0]),"
        " {'snakemake', 'torch', 'transformers'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, QUERY], cwd=tmp_path, text=True)
    assert printed == f"{len(model.predict([QUERY])[0])} set()\n"


def test_the_card_has_the_data_settings_and_scores(finished_run, folder):
    card = (folder / "README.md").read_text("utf-8")
    assert "`PER`" in card and '"folds": 2' in card and "| dev |" in card
    assert str(finished_run.config["encoder"]["name"]) not in card


def test_damaged_and_newer_folders_are_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    manifest = json.loads((copy / "model.json").read_text())
    victim = copy / next(name for name in manifest["files"] if name.endswith("tagger.onnx"))
    for damage, message in [
        (
            lambda: victim.write_bytes(victim.read_bytes()[:-1]),
            r"damaged: .*tagger\.onnx is not as it was written",
        ),
        (victim.unlink, r"damaged: cannot read .*tagger\.onnx"),
        (lambda: (copy / "model.json").write_text('{"format_version": 99}'), "format 99.*Upgrade"),
        (lambda: (copy / "model.json").write_text("{"), r"model\.json cannot be read"),
        ((copy / "model.json").unlink, "not a model folder"),
    ]:
        damage()
        with pytest.raises(DuanwenError, match=message):
            duanwen.load(copy)


def test_names_are_matched_in_either_script_and_only_where_they_are_meant(folder):
    model = duanwen.load(folder, add_names={"张乾": "PER", "长城": "LOC", "活着": "CW"})
    found = model.predict(["一张干净的纸", "張乾在⻓城讀活著"])
    added = [[entity.text for entity in some if entity.evidence.sources == ["user"]] for some in found]
    assert added == [[], ["張乾", "⻓城", "活著"]]


def test_a_model_normalises_by_its_own_table_and_needs_no_opencc(folder):
    program = (
        "import sys; sys.modules['opencc'] = None; import duanwen;"
        "print(duanwen.load(sys.argv[1]).predict(['播放周杰倫的歌'])[0][0].evidence.lexicon[0].name)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, folder], text=True) == "周杰伦\n"


def test_a_column_gives_a_row_for_each_entity_under_its_label(model):
    column = pd.Series([QUERY, None, "", float("nan"), QUERY, 7], index=list("fedcba"))
    frame, entities = model.predict_frame(column), model.predict([QUERY])[0]
    assert list(frame.index) == ["f"] * len(entities) + ["b"] * len(entities)
    assert frame.loc[["b"]].to_dict("records") == [
        {"start": e.start, "end": e.end, "mention": e.text, "type": e.type, "confidence": e.confidence}
        for e in entities
    ]
    assert model.link_frame(column)["kb_id"].iloc[0] == model.link([QUERY])[0][0].kb_id
    assert model.predict_frame(column[:0]).dtypes.equals(frame.dtypes)


def test_a_whole_frame_is_refused(model):
    for call in (model.predict, model.link, model.predict_frame):
        with pytest.raises(DuanwenError, match=r"frame\['query'\]"):
            call(pd.DataFrame({"query": [QUERY]}))
