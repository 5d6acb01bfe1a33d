"""The page of linking scores."""

from collections.abc import Iterator, Mapping

import pandas as pd
from msgspec.structs import asdict

from duanwen.evaluation.report.pages import Section, write_page
from duanwen.evaluation.report.scores import calibration_section, score_table
from duanwen.files import StrPath
from duanwen.linking.scores import LinkScores


def write_linking(path: StrPath, sets: Mapping[str, LinkScores]) -> None:
    write_page(path, "Linking", (section for named in sets.items() for section in _sections(*named)))


def _sections(name: str, scores: LinkScores) -> Iterator[Section]:
    yield Section(f"{name}, end to end", score_table("system", {"final": scores.end_to_end}))
    yield Section(f"{name}, mention detection", score_table("system", scores.detection))
    rows = (
        {"system": system}
        | {
            f"{group} ({part.mentions:,})": part.accuracy
            for group, part in asdict(row).items()
            if part.mentions
        }
        for system, row in scores.disambiguation.items()
    )
    yield Section(f"{name}, accuracy on the labelled mentions", pd.DataFrame(rows))
    yield calibration_section(f"{name}, calibration of the links", scores.calibration)
