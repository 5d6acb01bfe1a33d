"""No GPU is needed: CUDA is a mock, while the locks and the processes are real."""

import logging
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch

from duanwen.compute import devices, gpus

CARDS = [gpus.Gpu("a", 2 * gpus.HEAD_BYTES), gpus.Gpu("b", gpus.HEAD_BYTES // 2)]
JOB = f"""
import logging, sys
from duanwen.compute.gpus import Gpu, take_turn
logging.basicConfig(stream=sys.stdout, level="INFO", format="%(message)s")
for line in sys.stdin:
    print(take_turn({CARDS}, whole=line.strip() == "encoder"), flush=True)
"""
WAITING = "Waiting for room on a GPU"


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch, caplog):
    for name in [*(name for name in os.environ if name.startswith(("SLURM", "CUDA"))), "DUANWEN_RUN"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(gpus, "gettempdir", lambda: tmp_path)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(devices, "_chosen", {})
    devices._explain.cache_clear()
    caplog.set_level(logging.INFO, "duanwen")


class Job(subprocess.Popen):
    def __init__(self):
        super().__init__(
            [sys.executable, "-c", JOB], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, kind):
        print(kind, file=self.stdin, flush=True)
        return self.answer()

    def answer(self):
        return self.stdout.readline().strip()


@pytest.fixture
def jobs():
    started = [Job() for _ in range(4)]
    yield started
    for job in started:
        job.kill()
        job.communicate()


def test_heads_spread_over_the_gpus_and_the_next_waits_for_one_to_end(jobs):
    assert [job.ask("head") for job in jobs] == ["0", "1", "0", WAITING]
    jobs[1].kill()
    assert jobs[3].answer() == "1"


def test_an_encoder_has_a_gpu_to_itself(jobs):
    assert [job.ask(kind) for job, kind in zip(jobs, ["head", "encoder", "encoder"], strict=False)] == [
        "0",
        "1",
        WAITING,
    ]
    jobs[0].kill()
    assert jobs[2].answer() == "0"
    assert jobs[3].ask("head") == WAITING


def test_two_jobs_that_want_more_do_not_wait_for_one_another(jobs):
    assert [job.ask("head") for job in jobs[:3]] == ["0", "1", "0"]
    assert [jobs[0].ask("encoder"), jobs[2].ask("encoder")] == [WAITING, "0"]


@pytest.fixture
def cuda(monkeypatch):
    """Two GPUs, of which the second has room. Returns whether each turn was for a whole one."""
    turns, current = [], [0]
    mocks = {
        "is_available": lambda: True,
        "device_count": lambda: 2,
        "get_device_properties": lambda number: SimpleNamespace(uuid=number, total_memory=1),
        "get_device_name": lambda device: "Mock GPU",
        "set_device": current.append,
        "current_device": lambda: current[-1],
    }
    for name, mock in mocks.items():
        monkeypatch.setattr(torch.cuda, name, mock)
    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(size))
    monkeypatch.setattr(gpus, "take_turn", lambda found, whole: turns.append(whole) or len(found) - 1)
    return turns


def test_a_job_keeps_its_turn_and_logs_its_device(cuda, monkeypatch, caplog):
    monkeypatch.setenv("DUANWEN_RUN", "0-0")
    asked = [False, False, True, True, False]
    assert {str(devices.best_device(for_encoder=kind)) for kind in asked} == {"cuda:1"}
    assert cuda == [False, True]
    assert "PyTorch runs on cuda:1, Mock GPU" in caplog.text


def test_prediction_never_waits_even_in_the_process_that_started_a_run(cuda, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    gpus.start_run()
    assert str(devices.best_device(for_encoder=True)) == "cuda:0"
    assert cuda == []


def test_a_gpu_that_pytorch_has_no_kernels_for_is_left(cuda, monkeypatch, caplog):
    def fail(size, device):
        raise RuntimeError("CUDA error: no kernel image is available\nand more")

    monkeypatch.setattr(torch, "ones", fail)
    assert devices.best_device(for_encoder=False).type == "cpu"
    assert "cannot use it (CUDA error: no kernel image is available)" in caplog.text


@pytest.mark.parametrize(
    ("has_card", "environment", "is_said"),
    [
        (False, {}, False),
        (True, {}, True),
        (True, {"CUDA_VISIBLE_DEVICES": ""}, False),
        (True, {"SLURM_JOB_ID": "7"}, False),
        (False, {"SLURM_JOB_ID": "7", "SLURM_JOB_GPUS": "0"}, True),
    ],
)
def test_an_unusable_gpu_is_one_warning_a_run(tmp_path, monkeypatch, caplog, has_card, environment, is_said):
    if has_card:
        (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: Mock'\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    for run in ("0-1", "0-1", "0-2"):
        monkeypatch.setenv("DUANWEN_RUN", run)
        devices._chosen.clear()
        devices._explain.cache_clear()
        assert devices.best_device(for_encoder=False).type == "cpu"
    levels = [record.levelname for record in caplog.records if "Install the build of torch" in record.message]
    assert levels == (["WARNING", "INFO", "WARNING"] if is_said else [])
    assert caplog.text.count("PyTorch runs on the CPU") == 3
