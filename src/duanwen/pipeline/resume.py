"""Letting the same command resume a run that was killed outright.

Snakemake's lock is a file, which outlives a killed run. The kernel's does not, so every process of a run
holds one too. Whoever can take that alone knows that Snakemake's is stale.
"""

import fcntl
import os
import shutil
import socket
from contextlib import suppress
from pathlib import Path

_STATE = Path(".snakemake")
_RUNNING = _STATE / "running"


def hold_folder(*, clear_stale_lock: bool = False) -> None:
    """Count this process as part of a run in the current folder, until it ends."""
    # Where the file system has no such locks, Snakemake's own stays, and asks for --unlock.
    with suppress(OSError):
        _STATE.mkdir(exist_ok=True)
        descriptor = os.open(_RUNNING, os.O_RDWR | os.O_CREAT, 0o666)
        if clear_stale_lock:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if os.read(descriptor, 1024).decode() == socket.gethostname():
                    shutil.rmtree(_STATE / "locks", ignore_errors=True)
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def record_start(*, local: bool) -> None:
    """Only a run that kept to this machine can be known to be over: a cluster's jobs may be queued."""
    _RUNNING.write_text(socket.gethostname() if local else "")
