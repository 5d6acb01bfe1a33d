"""Letting the same command resume a run that was killed outright.

Snakemake's lock is a file, which outlives a killed run. The kernel's does not, so every process of a run
holds one too. Whoever can take that alone, and finds the mark of a run on this machine that never ended,
knows that Snakemake's is stale.
"""

import atexit
import fcntl
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

# Not under results/, which may be deleted while Snakemake's lock stays.
_RUNNING = Path(".snakemake/running")


def hold_folder(*, clear_stale_lock: bool = False) -> None:
    """Count this process as part of a run in the current folder, until it ends."""
    # Where the file system has no such locks, Snakemake's own stays, and asks for --unlock.
    with suppress(OSError):
        _RUNNING.parent.mkdir(exist_ok=True)
        descriptor = os.open(_RUNNING, os.O_RDWR | os.O_CREAT, 0o666)
        if clear_stale_lock:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                place = os.read(descriptor, 1024).decode().partition(" ")[0]
                if place == socket.gethostname():
                    _unlock()
                if place in ("", socket.gethostname()):
                    record_start(local=True)
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def record_start(*, local: bool) -> None:
    """Only a run that kept to this machine can be known to be over: a cluster's jobs may be queued."""
    path, mark = _RUNNING.resolve(), f"{socket.gethostname() if local else '(cluster)'} {os.getpid()}"
    path.write_text(mark)

    @atexit.register
    def record_end() -> None:
        with suppress(OSError):
            if path.read_text() == mark:
                path.write_text("")


def _unlock() -> None:
    """The lock is the folder's, so an empty workflow can lift it."""
    with NamedTemporaryFile(suffix=".smk") as empty:
        options = ["--unlock", "--snakefile", empty.name, "--profile=none", "--workflow-profile=none"]
        subprocess.run([sys.executable, "-P", "-m", "snakemake", *options], capture_output=True, check=False)
