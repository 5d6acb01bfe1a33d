"""Write every page on recognition."""

from collections.abc import Mapping
from typing import Any

from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.recognition import read_scores
from duanwen.evaluation.report.errors import write_errors
from duanwen.evaluation.report.model import write_importance, write_templates
from duanwen.evaluation.report.scores import write_score_pages
from duanwen.evaluation.sets import ScoredSet
from duanwen.files import StrPath


def write_pages(
    pages: Mapping[str, Any], sets: Mapping[str, ScoredSet], *, importance: StrPath, templates: StrPath
) -> None:
    """`pages` says where each goes. Under `errors` it has one for each set."""
    write_importance(pages["importance"], importance)
    write_templates(pages["templates"], templates)
    if sets:
        write_score_pages(pages, {name: read_scores(files.scores) for name, files in sets.items()})
        for (name, files), page in zip(sets.items(), pages["errors"], strict=True):
            write_errors(page, name, Predictions(files.gold, files.entities))
