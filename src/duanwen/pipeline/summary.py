"""What is said when a run has succeeded."""

from collections.abc import Collection, Mapping
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from duanwen.evaluation import recognition
from duanwen.evaluation.scoring import Score
from duanwen.linking import scores as linking
from duanwen.pipeline.display import clock_time
from duanwen.pipeline.status import Status


def print_scores(
    console: Console, status: Status, folder: Path, only: Collection[Path] | None = None
) -> None:
    """After a part of the workflow, `only` the files that are known to be up to date are read."""

    def current(paths: Mapping[str, str]) -> dict[str, Path]:
        return {name: folder / path for name, path in paths.items() if only is None or Path(path) in only}

    found = _table("Recognition", "Macro F1", "Unseen recall")
    for name, path in current(status.plan.scores).items():
        scores = recognition.read_scores(path)
        unseen = scores.saved.unseen_recall if scores.unseen else None
        _add(found, name, scores.saved.micro, scores.saved.macro_f1, unseen)
    linked = _table("Linking", "Detection F1", "Link accuracy")
    for name, path in current(status.plan.link_scores).items():
        links = linking.read_scores(path)
        detection, on_gold = list(links.detection.values())[-1], list(links.disambiguation.values())[-1]
        _add(linked, name, links.end_to_end, detection.f1, on_gold.linked.accuracy)

    took = clock_time(status.clock() - status.began)
    console.print(f"\nFinished in {took}." if status.stages else "Nothing to do: the results are up to date.")
    for table in (table for table in (found, linked) if table.rows):
        console.print("", table)
    if only is None and not found.rows and not linked.rows:
        console.print("There are no scores. For those, add a labelled `dev` file to the config.")


def _table(title: str, *more: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    table.add_column(title, overflow="fold")
    for header in ("Entities", "Precision", "Recall", "F1", *more):
        table.add_column(header, justify="right", style="bold" if header == "F1" else "")
    return table


def _add(table: Table, name: str, score: Score, *more: float | None) -> None:
    figures = (score.precision, score.recall, score.f1, *more)
    table.add_row(Text(name), f"{score.gold:,}", *("" if one is None else f"{one:.3f}" for one in figures))
