"""`duanwen init` and `duanwen run`, as a user meets them."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress

import psutil
import pytest

from duanwen.evaluation.recognition import read_scores

DUANWEN = [sys.executable, "-c", "import duanwen.cli; duanwen.cli.main()"]
LABELLED = "results/recognition/labelled.parquet"


def duanwen(*arguments, folder=None, status=0):
    done = subprocess.run([*DUANWEN, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def configured(run):
    """The run's folder, with its config where `duanwen run` looks."""
    (run.folder / "config").mkdir(exist_ok=True)
    (run.folder / "config/config.yaml").write_text(json.dumps(run.config), "utf-8")
    return run.folder


def test_init_keeps_what_is_there(tmp_path):
    assert "cd '新 project'\n" in duanwen("init", "新 project", folder=tmp_path).stdout
    config = tmp_path / "新 project/config/config.yaml"
    assert (tmp_path / "新 project/slurm/config.yaml").exists()
    config.write_text("mine")
    again = duanwen("init", folder=tmp_path / "新 project")
    assert "Kept your" in again.stderr and "cd " not in again.stdout
    assert config.read_text() == "mine"


def test_the_help_and_a_bad_option_fit_on_a_screen(tmp_path):
    assert len(duanwen("run", "--help").stdout.splitlines()) < 24
    refused = duanwen("run", "--no-such-option", folder=tmp_path, status=2).stderr.splitlines()
    assert len(refused) == 2 and "--no-such-option" in refused[1]
    assert not any(tmp_path.iterdir())


def test_a_run_gives_plain_lines_and_scores_and_then_has_nothing_to_do(finished_run, tmp_path):
    folder = configured(finished_run.copy(tmp_path / "a run"))
    (folder / "results/test_preds.conll").unlink()
    first = duanwen("run", "--directory", "a run", folder=tmp_path)
    assert re.search(r"^\[ *\d+:\d\d\] Predicting: done in", first.stderr, re.MULTILINE)
    assert "\x1b" not in first.stderr + first.stdout and "localrule" not in first.stderr
    assert "localrule predictions" in (folder / "results/logs/snakemake.log").read_text("utf-8")
    assert "duanwen tag --model 'a run/results/model'" in first.stdout

    second = duanwen("run", folder=folder)
    assert second.stdout.startswith("Nothing to do") and second.stderr == ""
    micro = read_scores(folder / "results/dev_scores.json").saved.micro
    row = rf"^dev +{micro.gold} +{micro.precision:.3f} +{micro.recall:.3f} +{micro.f1:.3f} "
    assert re.search(row, first.stdout, re.MULTILINE) and re.search(row, second.stdout, re.MULTILINE)


def test_a_part_of_the_workflow_shows_no_score_that_may_be_outdated(finished_run, tmp_path):
    run = finished_run.copy(tmp_path / "run")
    run.config["ranker"] = {"threshold": 0.7}
    done = duanwen("run", LABELLED, folder=configured(run))
    assert "F1" not in done.stdout and "duanwen tag" not in done.stdout


def test_a_terminal_is_redrawn(new_run):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    options = {"cwd": configured(new_run()), "env": os.environ | {"TERM": "xterm"}, "stderr": terminal}
    with subprocess.Popen([*DUANWEN, "run", LABELLED], **options) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 65536):
                shown += more
    assert process.returncode == 0
    assert shown.index(b"0/1") < shown.index(b"1/1") < shown.rindex(b"\x1b[?25h")  # the cursor is back


def test_a_failure_s_message_comes_last(new_run):
    folder = configured(new_run())
    with (folder / "example/dev.conll").open("a", encoding="utf-8") as file:
        file.write("北 _ _ LOC\n")
    last = duanwen("run", "--cores", "1", folder=folder, status=1).stderr.splitlines()[-1]
    assert re.match(r"duanwen: example/dev.conll, line \d+", last)


def test_a_config_is_read_as_any_file_is_and_a_mistake_is_one_message(new_run):
    folder = new_run().folder
    config = "# 这是我的配置，训练数据在下面这个文件里\ndata:\n  train: example/train.conll\n"
    (folder / "mine.yaml").write_bytes(config.encode("gbk"))
    assert "rule read_training" in duanwen("run", "-n", "--configfile", "mine.yaml", folder=folder).stdout

    (folder / "more.yaml").write_text("\ntagers: {}\n")
    said = duanwen("run", "--configfile", "mine.yaml", "more.yaml", folder=folder, status=1).stderr
    assert re.fullmatch(r"duanwen: The config cannot be used:\n.*more.yaml, line 2: .*'taggers'\?\n", said)


def test_snakemake_s_questions_and_own_output_pass_through(new_run):
    folder = configured(new_run())
    assert duanwen("run", "--dag", folder=folder).stdout.startswith("digraph")
    assert "Unlocked" in duanwen("run", "--unlock", folder=folder).stderr
    said = duanwen("run", "results/tset_preds.conll", folder=folder, status=1).stderr
    assert said.endswith("makes no results/tset_preds.conll. Did you mean results/test_preds.conll?\n")
    assert (
        "localrule read_training"
        in duanwen("run", "--snakemake-output", "--", LABELLED, folder=folder).stderr
    )


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 130), (os.kill, signal.SIGKILL, -9)],
)
def test_a_stopped_run_leaves_no_process_and_no_lock(new_run, send, number, status):
    folder = configured(new_run())
    options = {"cwd": folder, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*DUANWEN, "run"], **options) as process:
        while len(family := psutil.Process(process.pid).children(recursive=True)) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        send(process.pid, number)
        said = process.communicate()[1]
    assert process.returncode == status and "Traceback" not in said
    assert status < 0 or said.endswith("The same command goes on from here.\n")
    _, alive = psutil.wait_procs(family, timeout=0 if status > 0 else 20)
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in alive if one.is_running())
    assert not any(folder.glob(".snakemake/locks/*"))


def test_a_dry_run_says_what_has_changed_and_no_report_is_made_of_it(finished_run, tmp_path):
    run = finished_run.copy(tmp_path / "run")
    done = duanwen("run", "--report", "report.html", folder=configured(run))
    assert (done.stdout, done.stderr) == ("The report is report.html.\n", "")
    (run.folder / "report.html").unlink()
    run.config["ranker"] = {"threshold": 0.7}
    assert "entities dev: its `threshold` has changed" in duanwen("run", "-n", folder=configured(run)).stdout
    assert "out of date" in duanwen("run", "--report", "report.html", folder=run.folder, status=1).stderr
    assert not (run.folder / "report.html").exists()
    assert duanwen("run", "-q", LABELLED, folder=run.folder).stdout == ""
