"""A page is a few sections, each a table with perhaps a chart."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from duanwen.files import StrPath, write_text

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("duanwen.evaluation.report", "html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Chart(NamedTuple):
    """A line through points in the unit square."""

    x: str
    y: str
    points: Sequence[tuple[float, float]]
    marked: tuple[float, float, str] | None = None
    diagonal: bool = False


class Section(NamedTuple):
    title: str
    table: pd.DataFrame
    """A float is a share from 0 to 1, and is drawn with a bar."""
    note: str = ""
    chart: Chart | None = None


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def write_page(path: StrPath, title: str, sections: Iterable[Section]) -> None:
    write_text(path, render("sections.html", title=title, sections=list(sections)))
