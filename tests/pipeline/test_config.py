import re
from pathlib import Path

import pytest
import yaml

from duanwen import DuanwenError
from duanwen.formats.config_file import read_config
from duanwen.pipeline.config import Config, parse_config

ROOT = Path(__file__).parents[2]
TRAIN = str(ROOT / "example/train.conll")


def config(**sections):
    return parse_config({"data": {"train": TRAIN}} | sections)


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"knowlege": {}}, "knowlege: unknown key. Did you mean 'knowledge'?"),
        (
            {"taggers": {"training": {"epoch": 3}}},
            "taggers.training.epoch: unknown key. Did you mean 'epochs'?",
        ),
        ({"taggers": {"folds": "many"}}, "taggers.folds: Input should be a valid integer"),
        ({"taggers": {"variants": ["gazeteer"]}}, "'gazeteer' is not one of"),
        ({"taggers": {"variants": ["both"]}}, "'both' reads word vectors: set knowledge.word_vectors"),
        ({"ranker": {"threshold": 1.5}}, "ranker.threshold: Input should be less than or equal to 1"),
        ({"data": {"train": TRAIN, "test": "nowhere.conll"}}, "data.test: there is no file 'nowhere.conll'"),
        ({"data": {"trian": TRAIN}}, "data.trian: there is no `train`. Did you mean 'train'?"),
        ({"data": {"dev": TRAIN}}, "data.train: Field required"),
        ({"taggers": {"epochs": 2}}, "Did you mean 'taggers.training.epochs'?"),
        ({"name_lists": []}, "Did you mean 'knowledge.name_lists'?"),
        ({"data": {"train": {"path": TRAIN, "encodeing": "gbk"}}}, "Did you mean 'encoding'?"),
        ({"data": {"train": TRAIN, "../x": TRAIN}}, "part of a file name"),
        ({"data": None}, "nothing to train on"),
        ({"adapt": {"labelled_types": ["PER"]}}, "adapt: labelled_types describes"),
        ({"encoding": "utf-9"}, "encoding: 'utf-9' is not a text encoding"),
    ],
)
def test_mistakes_are_refused_by_key(sections, message):
    with pytest.raises(DuanwenError, match=re.escape(message)):
        config(**sections)


def test_empty_sections_take_the_defaults():
    assert config(knowledge=None, adapt=None, downloads=None, taggers={"training": None}) == config()


def test_the_default_variant_reads_word_sets_when_there_are_vectors():
    def inputs(**knowledge):
        return config(knowledge=knowledge).recipes()["recognition"].taggers.variants["default"].inputs

    assert inputs(word_vectors=str(ROOT / "example/vectors.txt")) == [*inputs(), "word_sets"]


def test_a_copy_of_the_training_file_counts_as_trained_on(tmp_path):
    (tmp_path / "copy.conll").write_bytes(Path(TRAIN).read_bytes())
    assert config().is_trained_on(str(tmp_path / "copy.conll"))
    assert not config().is_trained_on(str(ROOT / "example/dev.conll"))


def test_the_multiconer_preset_keeps_the_defaults():
    values = yaml.safe_load((ROOT / "config/multiconer.yaml").read_text("utf-8"))
    assert parse_config(values).model_fields_set == {"data", "knowledge", "downloads"}


def test_the_docs_name_every_key():
    docs = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    schema = Config.model_json_schema()
    keys = {key for section in [schema, *schema["$defs"].values()] for key in section.get("properties", ())}
    assert {key for key in keys if not re.search(rf"[`. ]{key}[`.:]", docs)} == set()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\ndata:\n  dev: a\nseed: 2", "`seed` is on line 1 and again on line 4"),
        ("data:\n  train: a\n  train: b", "`data.train` is on line 2 and again on line 3"),
        ("# 说明：略\ndata:\n  train：a.conll", "line 3: 'train：a.conll' has a full-width colon"),
        ("data:\n\u3000train: a", "line 2: the indent is not of plain spaces"),
        ("data:\n\ttrain: a", "line 2: .*Indent with spaces"),
        ('data:\n  train: "C:\\data\\a.conll"', "line 2: .*single quotes"),
        ("", "holds no settings"),
        (f"data:\n  train: {TRAIN}\ntaggers:\n  epochs: 2", "line 4: taggers.epochs: unknown key"),
        (f"data:\n  trian: {TRAIN}", "line 2: data.trian: .*'train'"),
        (f"data:\n  train: {TRAIN}\n  dev: gone", "line 3: data.dev: there is no file"),
    ],
)
def test_a_mistake_in_a_file_is_given_with_its_line(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(text, "utf-8")
    with pytest.raises(DuanwenError, match=message):
        parse_config(read_config(path), [path])


def test_json_with_tabs_and_every_preset_are_read(tmp_path):
    (tmp_path / "mine.json").write_text('{\n\t"seed": 3\n}', "utf-8-sig")
    assert read_config(tmp_path / "mine.json") == {"seed": 3}
    for path in (ROOT / "config").iterdir():
        assert read_config(path) == yaml.safe_load(path.read_text("utf-8"))


def test_a_path_may_begin_at_home(monkeypatch):
    monkeypatch.setenv("HOME", str(ROOT))
    assert config(data={"train": "~/example/train.conll"}).data.train[0].path == TRAIN


def test_the_starting_config_is_the_default_recipe():
    values = read_config(ROOT / "config/config.yaml")
    assert values.keys() == {"data", "knowledge"} and values["knowledge"].keys() == {"wikidata", "name_lists"}
