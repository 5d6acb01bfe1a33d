"""A run's status for people: redrawn on a terminal, and as plain lines anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from duanwen.pipeline.status import Stage, Status, Step

_SECONDS_BETWEEN_LINES = 30
_STEPS_SHOWN = 4


def console_for(stream: TextIO) -> Console:
    """One that prints text as it is. A notebook asks for colour, but cannot redraw."""
    return Console(
        file=stream,
        force_terminal=stream.isatty(),
        force_jupyter=False,
        markup=False,
        emoji=False,
        highlight=False,
    )


def clock_time(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def time_left(seconds: float | None) -> str:
    """No more exact than an estimate can be."""
    if seconds is None:
        return ""
    if seconds < 50:
        return "under a minute left"
    minutes = round(seconds / 60)
    return f"about {minutes} min left" if minutes < 100 else f"about {minutes / 60:.1f} h left"


@contextmanager
def showing(status: Status, *, progress: bool) -> Iterator[Callable[[], None]]:
    """Yield a function that shows on standard error what is new: the warnings, and any `progress`."""
    console, warned, lines = console_for(sys.stderr), 0, _Lines(status)
    live = Live(console=console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False)

    def show() -> None:
        nonlocal warned
        for warning in status.warnings[warned:]:
            console.print(Text.assemble(("Warning: ", "yellow"), warning), soft_wrap=True)
        warned = len(status.warnings)
        if not progress or not status.stages:
            return
        if console.is_interactive:
            live.start()
            live.update(_board(status, console), refresh=True)
        else:
            for line in lines.new():
                console.print(line, soft_wrap=True)

    try:
        yield show
    finally:
        live.stop()


def _describe(step: Step, now: float) -> str:
    if step.ended is not None:
        doing = "failed"
    elif step.began is None:
        doing = "waiting to start"
    elif (loop := step.progress) and loop.share < 1:
        doing = ", ".join(filter(None, [loop.label, f"{loop.share:.0%}", time_left(step.seconds_left(now))]))
    else:
        # These may take hours, and cannot tell how far they have come.
        doing = step.note if step.job.rule.startswith(("download", "dump")) else ""
    return f"{step.job.name}: {doing}" if doing else step.job.name


def _board(status: Status, console: Console) -> Group:
    now, rows = status.clock(), list[Table | Text]()
    done, running, failed, idle = "✓▸✗ " if console.encoding.startswith("utf") else "+>! "
    for stage in status.stages:
        if stage.failed:
            mark, style = failed, "red"
        elif stage.done == stage.total:
            mark, style = done, "green"
        else:
            mark, style = (running, "bold") if stage.active else (idle, "dim")
        row = Table.grid(padding=(0, 1))
        for width, justify in ((27, "left"), (14, "left"), (7, "right"), (7, "right"), (None, "left")):
            row.add_column(width=width, justify=justify, no_wrap=True)  # type: ignore[arg-type]
        row.add_row(
            Text(f"{mark} {stage.title}", style),
            ProgressBar(1, stage.share(), complete_style="cyan", finished_style="green")
            if stage.steps
            else "",
            f"{stage.done}/{stage.total}",
            clock_time(stage.seconds_busy(now)) if stage.steps else "",
            time_left(stage.seconds_left(now)),
        )
        steps = [_describe(step, now) for step in (*stage.failed, *stage.active)]
        if len(steps) > _STEPS_SHOWN:
            steps[_STEPS_SHOWN - 1 :] = [f"and {len(steps) - _STEPS_SHOWN + 1} more"]
        rows += [row, *(Text(f"    {step}", no_wrap=True, overflow="ellipsis") for step in steps)]
    return Group(*rows)


class _Lines:
    """A line when a stage starts, fails or ends, and now and then one for each step that is running."""

    def __init__(self, status: Status) -> None:
        self._status, self._said, self._last = status, set[tuple[str, str]](), status.clock()

    def new(self) -> list[str]:
        now, stages = self._status.clock(), self._status.stages
        news = [(stage.title, change) for stage in stages for change in _changes(stage)]
        lines = [f"{title}: {change}" for title, change in news if (title, change) not in self._said]
        self._said.update(news)
        if now - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = now
            for stage in (stage for stage in stages if stage.active):
                left = time_left(stage.seconds_left(now))
                lines.append(f"{stage.title}: {stage.done} of {stage.total} done{left and ', '}{left}")
                lines += [f"  {_describe(step, now)}" for step in stage.active[:_STEPS_SHOWN]]
        return [f"[{clock_time(now - self._status.began):>5}] {line}" for line in lines]


def _changes(stage: Stage) -> Iterator[str]:
    if stage.steps:
        yield "started"
    for step in stage.failed:
        yield f"{step.job.name} failed"
    if stage.done == stage.total:
        yield f"done in {clock_time(stage.seconds_busy(0))}"
