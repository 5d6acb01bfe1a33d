"""Run the workflow in a process of its own, and follow it. `duanwen run` and `duanwen.train` both do this."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NoReturn

from pydantic_core import to_json
from xxhash import xxh3_64_hexdigest

from duanwen.errors import DuanwenError
from duanwen.files import write_text
from duanwen.pipeline import events, layout
from duanwen.pipeline.display import showing
from duanwen.pipeline.packaged import CONFIG_FILES_VARIABLE, ROOT
from duanwen.pipeline.status import Status

Show = Literal["progress", "warnings", "snakemake", "answer"]
"""`answer` is for a question of our own: nothing that Snakemake prints is shown."""
LOG = layout.log("snakemake")
_POLL_SECONDS = 0.25
# As in profiles/default, which a profile of the user's own may displace.
_LEDGER_OPTIONS = ["--rerun-incomplete", "--rerun-triggers", "mtime"]


def drive(
    config: Mapping[str, Any],
    folder: Path,
    options: Sequence[str],
    *,
    files: Sequence[Path],
    show: Show,
    loggers: Sequence[str] = (),
) -> Status:
    """Run Snakemake in `folder`, where the config's paths start. A failure raises `DuanwenError`.

    `files` are those that the config was read from, for the line of a mistake in it. `loggers` are any
    other logger plugins.
    """
    folder = folder.resolve()
    (folder / layout.LOGS).mkdir(parents=True, exist_ok=True)
    command = _command(_stored(config, folder), folder, options, loggers)
    with TemporaryDirectory(prefix=".run-", dir=folder / layout.LOGS, ignore_cleanup_errors=True) as scratch:
        status, output = Status(events.Inbox(Path(scratch))), Path(scratch, LOG.name)
        environment = os.environ | {
            events.FOLDER_VARIABLE: scratch,
            CONFIG_FILES_VARIABLE: json.dumps([str(file.absolute()) for file in files]),
        }
        with (
            output.open("a+", encoding="utf-8", errors="replace") as printed,
            showing(status, progress=show == "progress") as refresh,
            subprocess.Popen(
                command,
                env=environment,
                stdout=printed if show == "answer" else None,
                stderr=None if show == "snakemake" else printed,
            ) as snakemake,
        ):

            def look(last: bool) -> None:
                status.update(last=last)
                if show != "snakemake":
                    refresh()
                    # Only a run that got the folder's lock, and has work to do, replaces the log.
                    if status.stages and output.exists():
                        output.replace(folder / LOG)

            _follow(snakemake, look)
            printed.seek(0)
            said = "" if status.stages else printed.read()
    if snakemake.returncode:
        raise_failure(status, folder, said)
    if not status.started and show != "answer":
        sys.stderr.write(said)  # the answer to an option such as --unlock
    if any(step.job.rule.startswith("download") for step in status.steps.values()):
        # Only now can it be seen which of the files have labels, and so are to be scored.
        status = drive(config, folder, options, files=files, show=show, loggers=loggers)
    return status


def _stored(config: Mapping[str, Any], folder: Path) -> Path:
    """A copy that Snakemake is sure to read as we did, and that stays so while a cluster's jobs read it."""
    text = to_json(config, indent=2, fallback=os.fspath)
    path = folder / layout.LEDGER / "configs" / f"{xxh3_64_hexdigest(text)}.json"
    write_text(path, text.decode(), shared=True)
    return path


def _command(config: Path, folder: Path, options: Sequence[str], loggers: Sequence[str]) -> list[str]:
    program = [sys.executable, "-P", "-m", "duanwen.pipeline.child", f"--snakefile={ROOT / 'Snakefile'}"]
    ours = [
        *_LEDGER_OPTIONS,
        "--logger",
        "duanwen",
        *loggers,
        f"--configfile={config}",
        f"--directory={folder}",
    ]
    # Of an option that is given twice, Snakemake takes the last. Only targets come after `--`.
    end = options.index("--") if "--" in options else len(options)
    return [*program, *options[:end], *ours, *options[end:]]


def _follow(snakemake: subprocess.Popen[bytes], look: Callable[[bool], None]) -> None:
    try:
        while snakemake.poll() is None:
            look(False)
            with suppress(subprocess.TimeoutExpired):
                snakemake.wait(_POLL_SECONDS)
        look(True)
    finally:
        # After Ctrl-C it must stop its jobs and unlock the folder before the caller goes on.
        snakemake.send_signal(signal.SIGINT)
        snakemake.wait()


def raise_failure(status: Status, folder: Path, said: str) -> NoReturn:
    """With the message of each job that failed, or else Snakemake's first error, or all that it `said`."""
    if target := re.search(r"No rule to produce (.+?) \(if you", "\n".join([said, *status.errors])):
        close = get_close_matches(target[1], status.plan.targets, n=1)
        advice = f"Did you mean {close[0]}?" if close else "With no target, a run makes everything."
        raise DuanwenError(f"This config makes no {target[1]}. {advice}")
    failed = [step for stage in status.stages for step in stage.failed]
    # On a cluster, the jobs of a group all fail with the one that has the cause.
    messages = [step.failure for step in failed if step.failure] or [
        f"The step {step.job.name!r} ended with no message, as when it is killed for lack of memory or time. "
        f"Run again, with fewer --cores if memory is short. See {folder / step.job.files[0]} and "
        f"{folder / LOG}"
        for step in failed
    ]
    unexplained = said.strip() or f"Snakemake was stopped. Run again to go on. See {folder / LOG}"
    raise DuanwenError("\n".join(dict.fromkeys(messages or status.errors[:1])) or unexplained)
