"""The package, installed outside the checkout, carries all that the workflow needs."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def call(*command, folder=None, stdin=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=folder, input=stdin, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, folder):
    """A new environment that has its own duanwen, and borrows every other package from this one."""
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = folder / "bin/python"
    call(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", source)
    root = call(python, "-c", "from duanwen.pipeline.packaged import ROOT; print(ROOT)", folder=folder)
    assert Path(root.strip()) == (packages / "duanwen/packaged").resolve()
    return folder / "bin/duanwen"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree, so that changes are tested before they are committed."""
    folder = tmp_path_factory.mktemp("clone") / "duanwen"
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "test"]):
        call("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *step, folder=folder)
    return folder


def test_the_wheel_trains_and_tags_with_no_init(clone, new_run, tmp_path):
    call(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, clone)
    duanwen = install(*tmp_path.glob("*.whl"), tmp_path / "venv")
    run = new_run(data={"train": "example/train.conll"})
    run.config_file.write_text(json.dumps(run.config))

    call(duanwen, "run", "results/model", "--configfile", run.config_file, folder=run.folder)
    tagged = json.loads(call(duanwen, "tag", stdin="北京明天天气怎么样\n", folder=run.folder))
    assert [(entity["text"], entity["type"]) for entity in tagged["entities"]] == [("北京", "LOC")]

    call(duanwen, "run", "--configfile", run.config_file, "--report", "report.html", folder=run.folder)
    assert "finds, types and links entities" in (run.folder / "report.html").read_text("utf-8")


def test_a_git_url_gives_init_and_run(clone, tmp_path):
    duanwen = install(f"git+{clone.as_uri()}", tmp_path / "venv")
    call(duanwen, "init", tmp_path / "project")
    shutil.rmtree(tmp_path / "project/slurm")
    plan = call(duanwen, "run", "--dry-run", "--profile", "slurm", folder=tmp_path / "project")
    assert "results/test_preds.conll" in plan


def test_the_lock_and_the_conda_environment_follow_the_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    locked = dict(line.split("==") for line in (ROOT / "requirements.lock").read_text().splitlines()[1:])
    environment = yaml.safe_load((ROOT / "envs/duanwen.yaml").read_text())
    conda = dict(line.split("==") for line in environment["dependencies"][-1]["pip"])
    assert conda.items() <= locked.items()
    for lines, pins in ((project["dependencies"], conda), (project["optional-dependencies"]["dev"], locked)):
        for wanted in map(Requirement, lines):
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier, "run `make lock`"
