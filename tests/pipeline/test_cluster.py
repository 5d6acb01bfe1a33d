"""A run gives the same predictions through SLURM, and after being killed."""

import os
import re
import signal
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[2]
TARGET = "results/test_preds.conll"
LINKING = {"kb": "kb_data", "train": "train.json", "test": "test.json"}
QUICK_WITHOUT_ACCOUNTING = [
    *("--retries=0", "--seconds-between-status-checks=1", "--slurm-init-seconds-before-status-checks=1"),
    *("--slurm-no-account", "--slurm-status-command=squeue"),
]


def assert_same_predictions(run, reference):
    assert (run.folder / TARGET).read_bytes() == (reference.folder / TARGET).read_bytes()


def rules_that_ask_for_a_gpu(run):
    command = run.command("--profile", ROOT / "slurm", "--dry-run")
    plan = subprocess.check_output(command, cwd=run.folder, stderr=subprocess.STDOUT, text=True)
    jobs = re.findall(r"(?s)rule (\w+):\n.*? resources: ([^\n]*)", plan)
    assert {name for name, _ in jobs} > {"encode", "tagger", "vote_held_out", "vote"}
    assert all("mem_mb=" in asked and "runtime=" in asked for name, asked in jobs if name != "all")
    return {name for name, asked in jobs if "gpu=1" in asked}


def test_the_profile_lists_the_gpu_rules_and_a_setting_turns_them_off(new_run):
    sections = {
        "adapt": {"labelled": "example/dev.conll"},
        "linking": {name: f"example/linking/{file}" for name, file in LINKING.items()},
    }
    listed = set(re.findall(r"(\w+): {slurm_partition: gpu}", (ROOT / "slurm/config.yaml").read_text()))
    assert rules_that_ask_for_a_gpu(new_run(**sections)) == {"tagger", "adapt", "distil"}
    floating = new_run(**sections)
    floating.config["encoder"]["quantize"] = False
    assert {"encode", "vote"} <= rules_that_ask_for_a_gpu(floating) <= listed
    assert not rules_that_ask_for_a_gpu(new_run(**sections, cluster={"gpus": False}))


@pytest.mark.skipif(not os.environ.get("DUANWEN_TEST_SLURM"), reason="needs the cluster of `.ci/slurm start`")
def test_slurm(new_run, finished_run):
    run = new_run()
    command = run.command("--profile", ROOT / "slurm", *QUICK_WITHOUT_ACCOUNTING, TARGET)
    subprocess.run(command, cwd=run.folder, check=True, timeout=600)

    jobs = subprocess.check_output(["scontrol", "--oneliner", "show", "jobs"], text=True).splitlines()
    with_gpu, without = set(), set()
    for job in (job for job in jobs if str(run.folder) in job):
        name = re.search(r"StdOut=.*/slurm_logs/(?:rule_(\w+)|group_(prepare))", job)
        gpus = re.findall(r"TresPerJob=\S*gpu\D(\d+)", job)
        assert gpus in ([], ["1"])
        (with_gpu if gpus else without).add(name[1] or name[2])
    assert with_gpu == {"tagger"}
    assert without >= {"lexicon", "prepare", "encode", "vote_held_out", "ranker", "vote"}
    assert not without & {"tagger", "encoder", "read_training", "predictions"}
    assert_same_predictions(run, finished_run)


def most_jobs_at_once(run, *options, megabytes, cores):
    """Read three files on a machine that seems to be of some size. Each job asks for just over 1,000 MB."""
    machine = (
        "import duanwen.knowledge.database as m, duanwen.compute.runtime as r, snakemake.cli;"
        f"m.machine_memory_mb = lambda: {megabytes}; r.available_cores = lambda: {cores};"
        "snakemake.cli.main()"
    )
    targets = [
        f"results/recognition/{name}.parquet" for name in ("labelled", "sets/dev/texts", "sets/test/texts")
    ]
    command = [sys.executable, "-c", machine, *run.command("--cores=8", *options, "--", *targets)[3:]]
    printed = subprocess.check_output(command, cwd=run.folder, stderr=subprocess.STDOUT, text=True)
    return max(
        accumulate(1 if line == "localrule" else -1 for line in re.findall("localrule|Finished job", printed))
    )


@pytest.mark.parametrize(
    ("options", "megabytes", "cores", "jobs"),
    [([], 9000, 2, 2), ([], 2500, 8, 2), ([], 500, 8, 1), (["--resources", "mem_mb=9000"], 500, 8, 3)],
)
def test_a_local_run_keeps_to_the_machine(new_run, options, megabytes, cores, jobs):
    assert most_jobs_at_once(new_run(), *options, megabytes=megabytes, cores=cores) == jobs


def test_a_report_has_the_pages_that_there_are(finished_run, tmp_path):
    run = finished_run.copy(tmp_path / "run")
    (run.results / "report/importance.html").unlink()
    run.snakemake("--report", "partial.html")
    partial = (run.folder / "partial.html").read_text("utf-8")
    assert "Top templates" in partial and "Feature importance" not in partial
    run.snakemake("--report", "whole.html", "--report-after-run")
    assert "Feature importance" in (run.folder / "whole.html").read_text("utf-8")


def kill_when(run, path, meanwhile=lambda: None):
    """Start the run, and once `path` appears end all its processes as a power cut would."""
    with subprocess.Popen(
        run.command("--cores", "2", TARGET), cwd=run.folder, start_new_session=True
    ) as main:
        while not any(run.results.glob(path)):
            assert main.poll() is None
            time.sleep(0.01)
        os.killpg(main.pid, signal.SIGSTOP)
        try:
            meanwhile()
        finally:
            jobs = psutil.Process(main.pid).children(recursive=True)
            os.killpg(main.pid, signal.SIGKILL)
    psutil.wait_procs(jobs, timeout=1)
    assert not (run.folder / TARGET).exists()


def test_the_same_command_resumes_a_killed_run(new_run, finished_run):
    run = new_run()

    def a_live_run_keeps_its_lock():
        assert "cannot be locked" in run.snakemake(TARGET, check=False)

    kill_when(run, "logs/recognition/read_training.log", a_live_run_keeps_its_lock)
    kill_when(run, "recognition/train/examples.parquet")
    kill_when(run, "logs/recognition/taggers/*/*.log")
    kill_when(run, "logs/recognition/ranker.log")
    taggers = {path: path.stat().st_mtime_ns for path in run.results.glob("recognition/taggers/*/*/*")}

    run.snakemake(TARGET)
    assert taggers and all(path.stat().st_mtime_ns == written for path, written in taggers.items())
    assert_same_predictions(run, finished_run)
