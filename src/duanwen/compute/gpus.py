"""The machine's GPUs: whether there is one, and how the jobs of a workflow share them.

The kernel frees a lock when its process ends, however it ends, so a killed job leaves none behind.
"""

import logging
import os
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

logger = logging.getLogger(__name__)

HEAD_BYTES = 4 << 30
"""What is set aside for a job that runs no encoder. One that does has the GPU to itself."""
_RUN = "DUANWEN_RUN"
_SLURM_GRANTS = ("SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE")
_POLL_SECONDS = 0.5


class Gpu(NamedTuple):
    uuid: str
    memory: int


def start_run() -> None:
    """Mark the processes that this one starts as the jobs of one run."""
    os.environ.setdefault(_RUN, f"{os.getpid()}-{time.time_ns()}")


def is_job() -> bool:
    return _RUN in os.environ and not os.environ[_RUN].startswith(f"{os.getpid()}-")


def is_offered() -> bool:
    """Whether this process is meant to have an NVIDIA GPU, whatever PyTorch says."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    if "SLURM_JOB_ID" in os.environ:
        return any(os.environ.get(name) for name in _SLURM_GRANTS)
    try:
        return subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=30).stdout.startswith(b"GPU")
    except (OSError, subprocess.TimeoutExpired):
        return False


def warn_once(message: str) -> None:
    """Each job has it in its log, but only a run's first on each machine as a warning."""
    level = logging.WARNING
    if is_job():
        try:
            _shared_file(f"warned-{os.environ[_RUN]}").touch(exist_ok=False)
        except FileExistsError:
            level = logging.INFO
    logger.log(level, message)


def take_turn(gpus: Sequence[Gpu], *, whole: bool) -> int:
    """Wait until one of the GPUs has room, and return its number. The room is held until the process ends."""
    # Each GPU has a file, and each head that fits a byte of it. A length of 0 locks all of them.
    files = [_lock_file(gpu.uuid) for gpu in gpus]
    heads = [1 if whole else max(gpu.memory // HEAD_BYTES, 1) for gpu in gpus]
    places = sorted((place, number) for number, count in enumerate(heads) for place in range(count))
    for file in files:  # two jobs that each wanted more would otherwise wait for one another
        os.lseek(file, 0, os.SEEK_SET)
        os.lockf(file, os.F_ULOCK, 0)
    is_said = False
    while True:
        for place, number in places:
            with suppress(BlockingIOError, PermissionError):
                os.lseek(files[number], place, os.SEEK_SET)
                os.lockf(files[number], os.F_TLOCK, 0 if whole else 1)
                return number
        if not is_said:
            logger.info("Waiting for room on a GPU")
            is_said = True
        time.sleep(_POLL_SECONDS)


@cache
def _lock_file(uuid: str) -> int:
    # SLURM has already dealt the GPUs among its jobs, perhaps in slices that share a UUID.
    name = f"{uuid}-{os.environ.get('SLURM_JOB_ID', 'local')}"
    return os.open(_shared_file(name), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)


def _shared_file(name: str) -> Path:
    return Path(gettempdir(), f"duanwen-gpu-{os.getuid()}-{name}")
