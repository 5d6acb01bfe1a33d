"""`duanwen run`: the packaged workflow, with Snakemake's options."""

import io
import shlex
import signal
import sys
from argparse import Namespace
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from typing import Any

from duanwen.cli.init import write_project
from duanwen.errors import DuanwenError
from duanwen.formats.config_file import read_config
from duanwen.pipeline import layout
from duanwen.pipeline.display import console_for
from duanwen.pipeline.driver import LOG, Show, drive
from duanwen.pipeline.packaged import CONFIG, ROOT, find_profile
from duanwen.pipeline.status import Status

_RAW, _QUIET = "--snakemake-output", {"-q", "--quiet"}
_HELP = f"""\
usage: duanwen run [TARGET ...] [OPTION ...]

Train, predict and score as the config says, in results/. Only what has changed is
made again, and the same command resumes a run that was stopped.

  TARGET               a file to make, such as results/model; default: everything
  --configfile FILE    default: {CONFIG}. Put any targets before it
  -d, --directory DIR  the folder to run in, where the config's paths start
  -c, --cores N        default: all
  -n, --dry-run        list the jobs that would run, and what has changed
  --profile slurm      send the jobs to a SLURM cluster
  --report FILE.html   write a report of the results that there are
  -q, --quiet          show only warnings and failures
  {_RAW}   show Snakemake's own output, which is otherwise
                       in {LOG}

Every other option goes to Snakemake too: see `snakemake --help`."""


def main(options: list[str]) -> None:
    if {"-h", "--help"} & set(options):
        print(_HELP)
        return
    # `kill` and a batch system's time limit stop a run as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        show: Show = "snakemake" if _RAW in options else "warnings" if _QUIET & {*options} else "progress"
        _run([option for option in options if option not in (_RAW, *_QUIET)], show)
    except KeyboardInterrupt:
        print("\nStopped. The same command goes on from here.", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)


def _run(options: list[str], show: Show) -> None:
    options, given = _parse(options)
    folder = Path(given.directory or ".")
    if not (given.configfile or given.config or given.profile or (folder / CONFIG).exists()):
        print(
            f"There is no {CONFIG} and no --configfile, so this writes the example and runs it.",
            file=sys.stderr,
        )
        write_project(folder)
    if not (given.cores or given.jobs or given.profile):
        options = ["--cores=all", *options]
    if given.touch:
        raise DuanwenError("Results are known by their content and not their dates, so --touch does nothing.")
    files = given.configfile or [folder / CONFIG]
    if stray := next((file for file in files[1:] if file.is_relative_to(layout.RESULTS)), None):
        raise DuanwenError(f"--configfile took {stray} for a config. Put targets before that option.")
    run = partial(drive, _merged(files), folder, files=files)
    if given.report and not given.report_after_run:
        overrides = ["--config", *given.config] if given.config else []
        if due := run(["--dry-run", "--cores=1", *overrides], show="answer").due:
            raise DuanwenError(f"The results are out of date. Run without --report first.\n{_reasons(due)}")
        run(options, show="snakemake" if show == "snakemake" else "answer", loggers=given.logger)
        print(f"The report is {given.report}.")
        return
    status = run(options, show=show, loggers=given.logger)
    if given.dryrun and status.due:
        print(f"\nWhat has changed:\n{_reasons(status.due)}")
    if status.started and show != "warnings":
        _conclude(status, folder, given)


def _reasons(due: dict[str, str]) -> str:
    return "\n".join(f"  {name}: {reason}" for name, reason in sorted(due.items()))


def _parse(options: list[str]) -> tuple[list[str], Namespace]:
    """The options with the profile found, and what Snakemake makes of them and of that profile."""
    import snakemake.cli

    parser = snakemake.cli.get_argument_parser()
    parser.prog, parser.usage = "duanwen run", "duanwen run [TARGET ...] [OPTION ...]"
    slurm = find_profile("slurm", Path(parser.parse_args(options).directory or "."))
    options = [
        option.removesuffix("slurm") + slurm
        if option == "--profile=slurm" or (before, option) == ("--profile", "slurm")
        else option
        for before, option in zip(["", *options], options, strict=False)
    ]
    try:
        with redirect_stderr(io.StringIO()) as said:  # which profiles it uses
            return options, snakemake.cli.parse_args([f"--snakefile={ROOT / 'Snakefile'}", *options])[1]
    except SystemExit:
        sys.exit(said.getvalue().strip().splitlines()[-1])


def _merged(files: list[Path]) -> dict[str, Any]:
    from snakemake.utils import update_config

    config: dict[str, Any] = {}
    for file in files:
        update_config(config, read_config(file))
    return config


def _conclude(status: Status, folder: Path, given: Namespace) -> None:
    from duanwen.pipeline.summary import print_scores

    console, current = console_for(sys.stdout), None
    trimmed = given.until or given.omit_from or given.allowed_rules or given.batch
    if trimmed or set(given.targets) - {"all"}:
        made = (file for step in status.steps.values() for file in step.job.files)
        current = set(map(Path, [*made, *(() if trimmed else given.targets)]))
    print_scores(console, status, folder, current)

    again = "duanwen run" + "".join(
        f" {option} {shlex.join(map(str, values))}"
        for option, values in (
            ("--directory", [given.directory] if given.directory else []),
            ("--configfile", given.configfile),
            ("--config", given.config),
        )
        if values
    )
    if current is None or layout.MODEL in current:
        command = "tag" if "recognition" in status.plan.tasks else "link"
        model = f" --model {shlex.quote(str(folder / layout.MODEL))}" if given.directory else ""
        console.print(f"\nThe model is in {folder / layout.MODEL}. Try it:", soft_wrap=True)
        console.print(f"  echo 北京明天天气怎么样 | duanwen {command}{model} --highlight", soft_wrap=True)
    if current is None:
        console.print(f"For scores by type, and the errors:\n  {again} --report report.html", soft_wrap=True)
    else:
        console.print(f"\nFor all the models and scores:\n  {again}", soft_wrap=True)
