"""What every workflow script does around its library call."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any

from duanwen.errors import DuanwenError
from duanwen.pipeline import events
from duanwen.pipeline.ledger import Job
from duanwen.pipeline.resume import hold_folder


class Running:
    """What a script can ask of the job that it is."""

    def __init__(self, job: Job) -> None:
        self._job, self.entry = job, job.begin()
        self.published: list[Path] = []
        """The script adds any files that it writes besides the rule's outputs."""

    @cached_property
    def checkpoint(self) -> Path:
        return self._job.checkpoint(self.entry)


@contextmanager
def job(snakemake: Any) -> Iterator[Running]:
    """Run a script's call `reported`, and enter in the ledger what its outputs were made from."""
    inputs, scripts = list(map(Path, snakemake.input)), Path(snakemake.scriptdir)
    described = Job(snakemake.rule, dict(snakemake.wildcards), dict(snakemake.params), inputs, scripts)
    with reported(snakemake):
        running = Running(described)
        yield running
        described.finish(running.entry, map(Path, snakemake.output), running.published)
        if "checkpoint" in vars(running):
            running.checkpoint.unlink(missing_ok=True)


@contextmanager
def reported(snakemake: Any) -> Iterator[None]:
    """Send progress to the rule's log, and show bad input as a message and not as a traceback."""
    hold_folder()
    os.environ["OMP_NUM_THREADS"] = str(snakemake.threads)
    name, log_path = events.job_name(snakemake.rule, dict(snakemake.wildcards)), Path(snakemake.log[0])
    events.send(events.Began(), name)
    with log_path.open("w", encoding="utf-8", errors="backslashreplace", buffering=1) as log:
        to_log, to_console = logging.StreamHandler(log), logging.StreamHandler()
        to_log.setLevel(logging.INFO)
        to_console.setLevel(logging.WARNING)
        logging.basicConfig(handlers=[to_log], format="%(asctime)s %(message)s", force=True)
        logger = logging.getLogger("duanwen")
        logger.setLevel(logging.DEBUG)
        logger.addHandler(to_console)
        logger.addHandler(events.Forwarder(name))
        try:
            with redirect_stderr(log), redirect_stdout(log):
                yield
        except DuanwenError as error:
            events.send(events.Failed(str(error)), name)
            logger.error("Error: %s", error)
            sys.exit(1)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            events.send(events.Failed(f"The step {name!r} failed; see {log_path.resolve()}\n{cause}"), name)
            logger.exception("The job failed")
            sys.exit(1)
