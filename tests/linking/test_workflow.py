import json

import pytest
import yaml

import duanwen
from duanwen.formats.ccks import read_documents
from duanwen.linking.scores import read_scores

FILES = {
    "kb": "example/linking/kb_data",
    "train": "example/linking/train.json",
    "test": "example/linking/test.json",
}
TRAINING = {"epochs": 8, "hidden": 48, "learning_rate": 0.01}


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def run(new_run, tiny_encoder):
    """Linking alone. The set `blank` is the test file without labels, then a text with given mentions."""
    run = new_run()
    given = {
        "text": "白鹭洲在北京",
        "mention_data": [{"mention": "北京", "offset": 4}, {"mention": "白鹭洲", "offset": 0}],
    }
    texts = [{"text_id": line["text_id"], "text": line["text"]} for line in read(run.folder / FILES["test"])]
    (run.folder / "blank.json").write_text("\n".join(map(json.dumps, [*texts, given])))
    detection = {
        "encoder": {"name": str(tiny_encoder), "layer": "last"},
        "taggers": {"folds": 2, "training": TRAINING},
    }
    run.config = {"linking": FILES | {"blank": "blank.json", "detection": detection}}
    run.snakemake()
    return run


def test_the_example_is_linked_and_scored(run):
    scores = read_scores(run.results / "test_link_scores.json")
    assert (scores.end_to_end.gold, scores.detection["final"].gold) == (21, 22)
    assert scores.end_to_end.f1 > 0.5
    assert scores.disambiguation["final"].ambiguous.mentions == 15
    assert not (run.results / "blank_link_scores.json").exists()


def test_labels_change_no_prediction_and_given_mentions_are_kept(run):
    *blank, given = read(run.results / "blank_links.jsonl")
    assert blank == read(run.results / "test_links.jsonl")
    assert [(m["mention"], m["kb_id"]) for m in given["mention_data"]] == [("北京", "118"), ("白鹭洲", "NIL")]


def test_the_model_links_as_the_workflow_does(run):
    written = list(read_documents(run.results / "test_links.jsonl"))
    linked = duanwen.load(run.results / "model").link([document.text for document in written])
    assert [[(e.start, e.end, e.kb_id) for e in some if e.kb_id] for some in linked] == [
        d.gold for d in written
    ]


def test_the_paper_preset(new_run, tiny_encoder, example):
    """With two folds, and one voter of each kind."""
    run = new_run()
    linking = yaml.safe_load((example.parents[1] / "config/paper-ccks.yaml").read_text())["linking"] | FILES
    taggers = linking["detection"]["taggers"]
    voters = {name: taggers["variants"][name] for name in ("bilstm", "dgcnn_repaired", "ernie_bmewo")}
    voters["ernie_bmewo"]["encoder"]["name"] = str(tiny_encoder)
    taggers |= {"folds": 2, "variants": voters, "training": TRAINING}
    run.config = {"linking": linking, "knowledge": {"word_vectors": "example/vectors.txt"}}
    run.snakemake()
    scores = read_scores(run.results / "test_link_scores.json")
    assert list(scores.detection)[:4] == [*voters, "vote"]
    assert scores.detection["final"] == scores.detection["vote"]
    assert scores.disambiguation["final"] == scores.disambiguation["LR+f4+f5+f6"]
    assert scores.end_to_end.f1 > 0.4
    [[entity]] = duanwen.load(run.results / "model").link(["去武汉"], [[(1, 3)]])
    assert entity.kb_id == "119"
