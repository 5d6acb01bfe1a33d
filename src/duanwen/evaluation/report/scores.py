"""The pages made from each labelled file's scores."""

from collections.abc import Callable, Iterator, Mapping

import pandas as pd
from msgspec.structs import asdict

from duanwen.evaluation.calibration import Calibration
from duanwen.evaluation.recognition import SetScores, ablation_table
from duanwen.evaluation.report.pages import Chart, Section, write_page
from duanwen.evaluation.scoring import Score, TypedScores
from duanwen.files import StrPath

_LEARNT_FROM = {"sentences": "data.train", "labelled": "adapt.labelled", "unlabelled": "adapt.unlabelled"}


def score_table(label: str, scores: Mapping[str, Score]) -> pd.DataFrame:
    table = pd.DataFrame({label: name, **asdict(score)} for name, score in scores.items())
    return table.rename(columns={"f1": "F1"})


def calibration_section(title: str, result: Calibration) -> Section:
    chart = Chart("confidence", "accuracy", [(b.confidence, b.accuracy) for b in result.bins], diagonal=True)
    note = f"Expected calibration error {result.error:.3f}."
    return Section(title, pd.DataFrame(map(asdict, result.bins)), note, chart)


def _ablation(name: str, scores: SetScores) -> Iterator[Section]:
    note = f"{scores.sentences:,} sentences with {scores.final.micro.gold:,} entities."
    for source, count in scores.also_in.items():
        note += f" {count:,} of them are also in {_LEARNT_FROM[source]}." if count else ""
    if scores.unreachable:
        note += f" {scores.unreachable:,} entities cut a Latin word or a number, or are too long to be found."
    yield Section(name, ablation_table(scores).drop(columns=["seen recall", "unseen recall"]), note)


def _types(name: str, scores: SetScores) -> Iterator[Section]:
    parts: dict[str, TypedScores] = {name: scores.final}
    parts |= {f"{name}, domain={domain}": part for domain, part in scores.domains.items()}
    for title, part in parts.items():
        table = score_table("type", part.types | {"all types": part.micro})
        yield Section(title, table, f"Macro F1 {part.macro_f1:.3f}, micro F1 {part.micro.f1:.3f}.")


def _unseen(name: str, scores: SetScores) -> Iterator[Section]:
    counts = {"seen recall": scores.final.micro.gold - scores.unseen, "unseen recall": scores.unseen}
    table = ablation_table(scores)[["system", *(column for column, count in counts.items() if count)]]
    note = f"Training labels the names of {counts['seen recall']:,} entities, and not of {scores.unseen:,}."
    yield Section(name, table, note)


def _precision_recall(name: str, scores: SetScores) -> Iterator[Section]:
    chosen = scores.final.micro
    chart = Chart(
        "recall",
        "precision",
        [(point.micro.recall, point.micro.precision) for point in scores.curve if point.micro.predicted],
        marked=(chosen.recall, chosen.precision, f"threshold {scores.threshold:.2f}"),
    )
    table = score_table("threshold", {f"{point.threshold:.3f}": point.micro for point in scores.curve})
    yield Section(
        name, table, f"{scores.candidate_recall:.1%} of the entities are among the candidates.", chart
    )


def _calibration(name: str, scores: SetScores) -> Iterator[Section]:
    for group, label in (("returned", "entities returned"), ("candidates", "all candidates")):
        yield calibration_section(f"{name}, {label}", scores.calibration[group])


def _coverage(name: str, scores: SetScores) -> Iterator[Section]:
    rows = (
        {
            "type": kind,
            "entities": scores.final.types[kind].gold,
            "in the lexicon": coverage.named,
            "with the right type": coverage.typed,
            "with only the right hint": coverage.hinted,
        }
        for kind, coverage in scores.lexicon.items()
    )
    yield Section(name, pd.DataFrame(rows))


_PAGES: dict[str, tuple[str, Callable[[str, SetScores], Iterator[Section]]]] = {
    "ablation": ("Ablation", _ablation),
    "types": ("Scores by type", _types),
    "unseen": ("Seen and unseen entities", _unseen),
    "precision_recall": ("Precision and recall", _precision_recall),
    "calibration": ("Calibration", _calibration),
    "coverage": ("Lexicon coverage", _coverage),
}


def write_score_pages(paths: Mapping[str, StrPath], sets: Mapping[str, SetScores]) -> None:
    """Each page has a section for each set. `paths` says where each page goes."""
    for page, (title, sections) in _PAGES.items():
        write_page(paths[page], title, (part for named in sets.items() for part in sections(*named)))
