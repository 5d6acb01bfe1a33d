"""The whole workflow, with a tiny encoder."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

import duanwen
from duanwen.evaluation.recognition import read_scores
from duanwen.evaluation.scoring import compare_types, items_of
from duanwen.formats.conll import read_conll
from duanwen.formats.schemes import spans_to_tags

ROOT = Path(__file__).parents[2]


def rules_to_run(run, *arguments):
    return set(re.findall(r"^(?:local)?rule (\w+):", run.snakemake("--dry-run", *arguments), re.MULTILINE))


def tags(path):
    return [block.tags for block in read_conll(path)]


def typed(run):
    """Labelled strings, some with Latin words and numbers."""
    texts = [block.annotated() for block in read_conll(run.folder / "example/test.conll")]
    return [(f"{text.text}，Top10第25期", text.spans) for text in texts[:20]]


@pytest.fixture(scope="module")
def more_files(finished_run, tmp_path_factory):
    """The finished run, given more files to predict."""
    run = finished_run.copy(tmp_path_factory.mktemp("more") / "run")
    test = (run.folder / "example/test.conll").read_text("utf-8")
    (run.folder / "blank.conll").write_text(re.sub(r"(?m)(?<=[ \t])(O|[BI]-\w+)$", "_", test), "utf-8")
    (run.folder / "empty.conll").touch()
    labelled = typed(run)
    files = {
        "lines.txt": "".join(f"{text}\n" for text, _ in labelled),
        "spans.json": json.dumps([{"text": text, "label": spans} for text, spans in labelled]),
        "spelt.txt": "".join(
            "".join(map("{}\t{}\n".format, text, spans_to_tags(spans, len(text)))) + "\n"
            for text, spans in labelled
        ),
    }
    for name, content in files.items():
        (run.folder / name).write_text(content, "utf-8")
    run.config["data"] |= {Path(name).stem: name for name in ("blank.conll", "empty.conll", *files)}
    run.config["cluster"] = {"shard_megabytes": len(test.encode()) / 2**20 / 1.5}
    run.snakemake(
        "results/blank_preds.conll",
        "results/empty_preds.conll",
        *(f"results/{Path(name).stem}_preds.conll" for name in files),
        "results/spans_scores.json",
        "results/spelt_scores.json",
    )
    return run


def test_predictions_keep_the_ids_tokens_and_order(finished_run):
    given, predicted = (
        list(read_conll(finished_run.folder / p)) for p in ("example/test.conll", "results/test_preds.conll")
    )
    assert [(block.comments, block.frames) for block in given] == [
        (block.comments, block.frames) for block in predicted
    ]


def test_the_run_learns_and_scores_every_system(finished_run):
    assert json.loads((finished_run.results / "dev_scores.json").read_text("utf-8"))["sentences"] > 0
    rows = [
        line.split("\t")
        for line in (finished_run.results / "dev_ablation.tsv").read_text("utf-8").splitlines()
    ]
    assert len(rows) == 6
    assert read_scores(finished_run.results / "dev_scores.json").final.micro.f1 > 0.6


def test_the_candidate_table_has_the_papers_features(finished_run):
    names = pq.read_schema(finished_run.results / "recognition/train/candidates.parquet").names
    assert sum(name.startswith("paper.") for name in names) == 22


def test_blanking_the_labels_and_sharding_change_no_prediction(finished_run, more_files):
    assert {tag for block in tags(more_files.folder / "blank.conll") for tag in block} == {"_"}
    assert len(list((more_files.results / "recognition/sets/blank/votes").iterdir())) == 2
    assert tags(more_files.results / "blank_preds.conll") == tags(finished_run.results / "test_preds.conll")


@pytest.mark.parametrize("name", ["spelt", "spans"])
def test_the_score_is_that_of_predict_on_the_raw_strings(more_files, name):
    strings, gold = zip(*typed(more_files), strict=True)
    found = duanwen.load(more_files.results / "model").predict(strings)
    own = compare_types(items_of(gold), items_of([(e.start, e.end, e.type) for e in some] for some in found))
    assert own.micro.correct
    assert read_scores(more_files.results / f"{name}_scores.json").final.micro == own.micro


def test_every_kind_of_set_gives_what_the_command_prints(more_files):
    def command(*arguments, given=None):
        program = [sys.executable, "-c", "from duanwen.cli import main; main()", *arguments]
        return subprocess.check_output(program, cwd=more_files.folder, input=given, encoding="utf-8")

    printed = command("tag", "lines.txt")
    for name in ("lines", "spans", "spelt"):
        assert (more_files.results / f"{name}_preds.jsonl").read_text("utf-8") == printed
    piped = command("tag", "--input", "conll", given=(more_files.folder / "spelt.txt").read_text("utf-8"))
    assert piped == (more_files.results / "spelt_preds.conll").read_text("utf-8")
    f1 = read_scores(more_files.results / "spans_scores.json").final.micro.f1
    assert command("score", "spelt.txt", "-", given=printed).endswith(f"micro {f1:.4f}\n")
    assert command("score", "spans.json", "results/lines_preds.conll").endswith(f"micro {f1:.4f}\n")


def test_an_empty_file_gives_empty_predictions(more_files):
    assert (more_files.results / "empty_preds.conll").read_text() == ""


def test_only_the_affected_rules_run_again(finished_run, tmp_path):
    run = finished_run.copy(tmp_path / "run")
    assert rules_to_run(run) == set()
    run.config["ranker"] = {"threshold": 0.7}
    assert rules_to_run(run, "results/test_preds.conll") == {"entities", "predictions"}
    assert not rules_to_run(run) & {"tagger", "ranker", "distil"}
    del run.config["ranker"]
    run.config["data"]["test"] = "example/dev.conll"
    assert rules_to_run(run, "results/test_preds.conll") == {"read_texts", "vote", "entities", "predictions"}
    run.config["taggers"]["training"]["hidden"] = 32
    again = rules_to_run(run)
    assert "tagger" in again and not again & {"encode", "lexicon", "examples"}


def test_a_bad_row_is_refused_before_any_training(new_run):
    run = new_run()
    with (run.folder / "example/dev.conll").open("a", encoding="utf-8") as file:
        file.write("北 _ _ LOC\n")
    printed = run.snakemake(check=False)
    assert re.search(r"Error: example/dev.conll, line \d+", printed)
    assert "Traceback" not in printed
    assert not (run.results / "recognition/taggers").exists()


def test_the_paper_preset_runs_and_its_model_agrees_with_the_workflow(new_run, tiny_encoder):
    preset = yaml.safe_load((ROOT / "config/paper.yaml").read_text("utf-8"))
    preset["encoder"]["name"] = str(tiny_encoder)
    preset["taggers"]["folds"] = 2
    preset["taggers"]["training"] |= {
        "epochs": 2,
        "hidden": 32,
        "learning_rate": 0.02,
        "encoder_learning_rate": 0.003,
    }
    run = new_run(
        **preset
        | {
            "data": {
                "train": ["example/train.conll", "example/dev.conll"],
                "dev": "example/dev.conll",
                "test": "example/test.conll",
            },
            "knowledge": {"wikidata": "example/wikidata.json", "word_vectors": "example/vectors.txt"},
            "templates": {"from_predicted_text": False},
            "downloads": {},
        }
    )
    run.snakemake("results/test_preds.conll", "results/model")
    assert not (run.results / "dev_scores.json").exists()
    ablation = (run.results / "test_ablation.tsv").read_text("utf-8")
    assert all(f"\n{system}\t" in ablation for system in ("plain", "words", "gazetteer", "both", "vote"))
    blocks = list(read_conll(run.results / "test_preds.conll"))
    found = duanwen.load(run.results / "model").predict([block.text for block in blocks])
    assert any(found)
    assert [block.tags_for(entities) for block, entities in zip(blocks, found, strict=True)] == [
        b.tags for b in blocks
    ]
