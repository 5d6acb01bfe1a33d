"""Whatever has happened before, `results/` comes from today's config, files and code."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import duanwen
from duanwen.files import checksum
from duanwen.pipeline import fingerprints

ROOT = Path(__file__).parents[2]
LONG_AGO = (1e9, 1e9)
TRAINING = {"encode", "tagger", "ranker", "distil"}
LEXICON = "results/knowledge/lexicon.parquet"
BAD_ROW = "蜂 B-FOOD\n蜜 0\n"


@pytest.fixture
def run(finished_run, tmp_path):
    return finished_run.copy(tmp_path / "run")


def replace(path, text):
    """As `cp -p` and unzip do: in place, and with an older date."""
    path.write_text(text, "utf-8")
    os.utime(path, LONG_AGO)


def test_a_refused_file_is_refused_again_and_the_model_stays(run):
    model = (run.results / "model/model.json").read_bytes(), (run.results / "model/README.md").read_bytes()
    replace(run.folder / "new.conll", BAD_ROW)
    run.config["data"]["train"] = "new.conll"
    for _ in range(2):
        assert "new.conll, line 2" in run.snakemake(check=False)
    assert model == tuple((run.results / "model" / name).read_bytes() for name in ("model.json", "README.md"))


def test_files_are_known_by_their_content_and_not_by_their_dates(run):
    for path in (run.folder / "example").rglob("*"):
        path.touch()
    assert run.due() == set()
    train = run.folder / "example/train.conll"
    replace(train, train.read_text("utf-8").replace("北", "南"))
    due = run.due()
    assert due >= TRAINING and not due & {"dump", "lexicon", "encoder"}


def test_a_copy_of_the_project_with_new_dates_trains_nothing(finished_run, run):
    paths = list(run.folder.rglob("*"))
    random.Random(0).shuffle(paths)
    for number, path in enumerate(paths):
        os.utime(path, (time.time() - number,) * 2)
    shutil.rmtree(run.folder / ".snakemake")
    assert run.due() == set()


def test_the_encoders_files_count(run, tiny_encoder, tmp_path):
    config = tiny_encoder / "config.json"
    before = config.read_text()
    try:
        replace(config, before.replace('"gelu"', '"relu"'))
        assert run.due() >= {"encoder", *TRAINING}
    finally:
        config.write_text(before)
    assert run.due() == set()


def test_a_changed_library_reruns_what_uses_it_and_a_reinstall_nothing(run, tmp_path, monkeypatch):
    package = shutil.copytree(
        Path(duanwen.__file__).parent, tmp_path / "site/duanwen", copy_function=shutil.copy
    )
    for part in ("workflow", "profiles", "envs"):
        shutil.copytree(ROOT / part, tmp_path / part, copy_function=shutil.copy)
    run.snakefile = Path(shutil.copy(ROOT / "Snakefile", tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(package.parent), prepend=os.pathsep)

    def due_after_changing(path):
        replace(path, path.read_text("utf-8") + "\n")
        return run.due() - {"all"}

    assert run.due() == set()
    assert due_after_changing(package / "evaluation/report/html/page.html") == {"report_pages"}
    assert due_after_changing(tmp_path / "workflow/scripts/predictions.py") == {"report_pages", "predictions"}
    assert due_after_changing(package / "recognition/ranker/train.py") & TRAINING == {"ranker", "distil"}
    assert "dump" in due_after_changing(package / "knowledge/entities.py")


def test_a_damaged_model_is_repaired_and_the_users_files_stay(run):
    folder = run.results / "model"
    victim = next(folder.rglob("tagger.onnx"))
    mine = [folder / "notes.txt", victim.with_name("notes.txt")]
    for path in mine:
        path.write_text("mine")
    victim.write_bytes(victim.read_bytes()[::-1])
    with pytest.raises(duanwen.DuanwenError, match="duanwen run"):
        duanwen.load(folder)
    assert run.due("results/model") == {"model", "model_folder"}
    run.snakemake("results/model")
    assert duanwen.load(folder).types and [path.read_text() for path in mine] == ["mine"] * 2
    shutil.rmtree(folder)
    assert run.due("results/model/") == {"model", "model_folder"}


def test_a_failure_while_the_model_is_written_keeps_the_earlier_one_and_is_not_forgotten(run):
    folder, before = run.results / "model", duanwen.load(run.results / "model").threshold
    run.config["ranker"] = {"threshold": 0.123}
    (folder / ".partial").touch()  # where the new parts would go
    assert "rule model" in run.snakemake("results/model", check=False)
    assert duanwen.load(folder).threshold == before
    (folder / ".partial").unlink()
    assert run.due("results/model") == {"model", "model_folder"}
    run.snakemake("results/model")
    assert duanwen.load(folder).threshold == 0.123


def test_a_linked_model_folder_and_edited_results_survive_a_run(run, tmp_path):
    folder, repairs = run.results / "model", run.results / "recognition/label_repairs.tsv"
    folder.symlink_to(folder.rename(tmp_path / "served"))
    (folder / "README.md").write_text("mine")
    assert run.due() == set()
    repairs.write_text("mine too")
    run.config["ranker"] = {"threshold": 0.123}
    run.snakemake("results/model", "results/recognition/label_repairs.tsv")
    assert folder.is_symlink() and duanwen.load(tmp_path / "served").threshold == 0.123
    kept = [run.results / "outdated" / name for name in ("model/README.md", "recognition/label_repairs.tsv")]
    assert [path.read_text() for path in kept] == ["mine", "mine too"]


def test_deleting_a_result_does_not_hide_that_it_had_changed(run):
    test = run.folder / "example/test.conll"
    replace(test, test.read_text("utf-8").replace("的", "之"))
    run.snakemake("results/recognition/sets/test/texts.parquet")
    (run.results / "recognition/sets/test/texts.parquet").unlink()
    assert "vote" in run.due()


def test_the_order_of_files_and_their_own_encodings_count(run):
    shutil.copy(run.folder / "example/wikidata.json", run.folder / "more.json")
    run.config["knowledge"]["wikidata"] = ["example/wikidata.json", "more.json"]
    run.snakemake(LEXICON)
    run.config["knowledge"]["wikidata"].reverse()
    assert run.due(LEXICON) == {"lexicon"}
    run.config["data"]["train"] = {"path": "example/train.conll", "encoding": "utf-8"}
    assert "read_training" in run.due()


def test_deleting_a_large_intermediate_costs_nothing(run):
    shutil.rmtree(run.results / "recognition/train/states")
    assert run.due() == set()


def test_the_card_has_the_folders_own_score(run):
    """The file's wording is new, so the workflow mines a template from it that the folder lacks."""
    names = ["周杰伦", "刘德华", "张学友", "林俊杰", "成龙", "姚明", "阿巴嘎", "呜啦啦"]
    rows = (
        [*(f"{c} O" for c in "来点"), *(f"{c} {'BI'[n > 0]}-PER" for n, c in enumerate(name))]
        for name in names
    )
    (run.folder / "new {1}.conll").write_text(
        "\n\n".join("\n".join([*row, "的 O", "歌 O"]) for row in rows), "utf-8"
    )
    run.config["data"] = {"train": run.config["data"]["train"], "new": "new {1}.conll"}
    run.config["templates"] = {"from_predicted_text": True}
    run.snakemake("results/model")
    assert "\nmodel folder\t" in (run.results / "new_ablation.tsv").read_text("utf-8")
    found = duanwen.load(run.results / "model").predict([f"来点{name}的歌" for name in names])
    people = [
        (entity.text == name)
        for name, some in zip(names, found, strict=True)
        for entity in some
        if entity.type == "PER"
    ]
    f1 = 2 * sum(people) / (len(people) + len(names))
    assert f"| {f1:.3f} | {f1:.3f} |" in (run.results / "model/README.md").read_text("utf-8")


def edits(run):
    """Each changes what a run should make."""
    example, config = run.folder / "example", run.config

    def respell(name, old, new):
        return lambda: replace(example / name, (example / name).read_text("utf-8").replace(old, new))

    def other_test_file():
        replace(run.folder / "other.conll", (example / "test.conll").read_text("utf-8").replace("的", "之"))
        config["data"]["test"] = "other.conll"

    return [
        respell("train.conll", "播", "拨"),
        respell("titles.txt", "周", "舟"),
        respell("wikidata.json", "北京", "北平"),
        other_test_file,
        lambda: config["data"].pop("dev"),
        lambda: config.update(ranker={"threshold": 0.7}),
        lambda: config["taggers"]["training"].update(epochs=2),
    ]


def with_a_bad_file(run, rng):
    key = rng.choice(["train", "test"])
    good, run.config["data"][key] = run.config["data"][key], "bad.conll"
    replace(run.folder / "bad.conll", "好 O\n" + BAD_ROW)
    run.snakemake(check=False)
    run.config["data"][key] = good


def with_a_full_disk(run, rng):
    limit = rng.randint(20_000, 60_000)
    subprocess.run(
        run.command("--cores", "2"),
        cwd=run.folder,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )


def with_a_kill(run, rng):
    """As a power cut would, when some jobs have started."""
    started = rng.randint(1, 6)
    options = {"cwd": run.folder, "stderr": subprocess.PIPE, "encoding": "utf-8", "start_new_session": True}
    with subprocess.Popen(run.command("--cores", "2"), **options) as main:
        for line in main.stderr:
            started -= bool(re.match(r"(local)?rule \w+:", line))
            if not started:
                time.sleep(rng.random())
                break
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            jobs = psutil.Process(main.pid).children(recursive=True)
            os.killpg(main.pid, signal.SIGKILL)
            psutil.wait_procs(jobs, timeout=1)


def for_one_target(run, rng):
    run.snakemake(rng.choice([LEXICON, "results/recognition/templates.parquet"]))
    (run.folder / rng.choice([LEXICON, "results/recognition/labelled.parquet"])).unlink(missing_ok=True)


def delivered(run):
    """All that a user takes away. A model's manifest has the checksum of each of its files."""
    patterns = ("*.*", "report/**/*.html", "model*/**/*.*", "recognition/*.tsv")
    files = {path for pattern in patterns for path in run.results.glob(pattern) if path.is_file()}
    return {str(path.relative_to(run.results)): path.read_bytes() for path in files}


def test_any_history_of_edits_failures_and_kills_ends_as_a_clean_run_does(run, tmp_path):
    rng = random.Random(int(os.environ.get("DUANWEN_TEST_SEED", 0)))
    changes = edits(run)
    mishaps = [
        with_a_bad_file,
        with_a_full_disk,
        with_a_kill,
        with_a_kill,
        with_a_kill,
        for_one_target,
        with_a_kill,
    ]
    rng.shuffle(changes)
    rng.shuffle(mishaps)
    before = delivered(run)
    for change, mishap in zip(changes, mishaps, strict=True):
        change()
        mishap(run, rng)
        assert duanwen.load(run.results / "model").types
    run.snakemake()

    clean = run.copy(tmp_path / "clean")
    for state in ("results", ".snakemake"):
        shutil.rmtree(clean.folder / state)
    clean.snakemake()
    ours, theirs = delivered(run), delivered(clean)
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []
    assert ours["model/model.json"] != before["model/model.json"]
    assert (run.results / "outdated/dev_scores.json").exists()
    assert run.due() == set()


def test_a_large_file_is_read_once_and_again_when_anything_happens_to_it(tmp_path, monkeypatch):
    reads, found, path = [], [], Path("dump")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fingerprints, "_SETTLED_SECONDS", 0.05)
    monkeypatch.setattr(fingerprints, "checksum", lambda file: reads.append(file) or checksum(file))
    for letter in "ab":
        replace(path, letter * (fingerprints.LARGE_BYTES + 1))
        time.sleep(0.1)
        found += {fingerprints.fingerprint(path) for _ in range(3)}
    assert len(reads) == len(found) == len(set(found)) == 2
