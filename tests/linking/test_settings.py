from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from duanwen.formats.source import Source
from duanwen.linking.settings import LinkingSettings
from duanwen.settings import find_all

FILES = {"kb": "kb", "train": "train.json"}


def preset(name):
    return LinkingSettings(
        **yaml.safe_load((Path(__file__).parents[2] / "config" / name).read_text())["linking"]
    )


def test_other_names_are_sets():
    settings = LinkingSettings(**FILES, dev="d.json", disambiguation={"popularity": "views.tsv"})
    assert settings.sets == {"dev": Source(path="d.json")}
    assert {key: source.path for key, source in find_all(settings, Source)} == FILES | {
        "dev": "d.json",
        "disambiguation.popularity": "views.tsv",
    }


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"detecton": {}}, "Did you mean 'detection'"),
        ({"kb_in_detecton": False}, "Did you mean 'kb_in_detection'"),
        ({"disambiguation": {"metod": "paper"}}, "metod"),
        ({"../test": "t.json"}, "file name"),
    ],
)
def test_misspelt_keys_are_refused(more, message):
    with pytest.raises(ValidationError, match=message):
        LinkingSettings(**FILES, **more)


def test_setting_one_key_keeps_the_other_defaults():
    settings = LinkingSettings(
        **FILES, detection={"taggers": {"training": {"epochs": 1}}, "encoder": {"name": "x"}}
    )
    assert (settings.detection.taggers.folds, settings.detection.fragments.ratio) == (5, 0)
    assert (settings.encoder.name, settings.encoder.layer) == ("x", "last")


def test_sections_may_be_empty():
    assert LinkingSettings(**FILES, detection=None, disambiguation=None) == LinkingSettings(**FILES)


def test_the_presets():
    assert preset("ccks2019.yaml").detection == LinkingSettings(**FILES).detection
    paper = preset("paper-ccks.yaml")
    voters = paper.detection.taggers.variants.values()
    assert (len(voters), sum(voter.repaired for voter in voters), paper.detection.taggers.folds) == (10, 2, 9)
    assert [encoder.layer for encoder in paper.detection.encoders().values()] == ["last"] * 3
    assert (paper.detection.ranker.method, paper.detection.ranker.threshold) == ("vote", 0.5)
    assert paper.encoder is None
