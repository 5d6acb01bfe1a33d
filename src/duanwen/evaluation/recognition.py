"""Every score of one labelled file: `results/<name>_scores.json` and the ablation table."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
import pandas as pd

from duanwen.evaluation.calibration import Calibration, calibration
from duanwen.evaluation.names import Coverage, lexicon_coverage, seen_in_training
from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.scoring import Item, Score, TypedScores, compare, compare_types
from duanwen.files import StrPath, write_text
from duanwen.formats.labelled import report_remarks
from duanwen.recognition.labels import is_reachable
from duanwen.recognition.ranker.choose import choose
from duanwen.recognition.ranker.systems import FINAL, SAVED
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence
from duanwen.text.units import Text

logger = logging.getLogger(__name__)

_THRESHOLDS = [0.02, 0.05, *(tenths / 10 for tenths in range(1, 10)), 0.95, 0.98]


class SystemScores(TypedScores, frozen=True):
    seen_recall: float
    unseen_recall: float


class Point(msgspec.Struct, frozen=True):
    threshold: float
    micro: Score


class SetScores(msgspec.Struct, frozen=True):
    sentences: int
    also_in: dict[str, int]
    """How many of them were learnt from: as training `sentences`, or `labelled` or `unlabelled` to adapt."""
    threshold: float
    final: SystemScores
    unseen: int
    """How many gold entities have a name that training never labelled."""
    domains: dict[str, TypedScores]
    candidate_recall: float
    """The share of gold entities among the candidates: the most that any ranker could find."""
    calibration: dict[str, Calibration]
    """Over the entities `returned`, and over all `candidates`."""
    curve: list[Point]
    lexicon: dict[str, Coverage]
    ablation: dict[str, SystemScores]
    unreachable: int = 0
    """How many gold entities no model could give, as inside a Latin word. They count as missed."""

    @property
    def saved(self) -> SystemScores:
        """What the model folder scores."""
        return self.ablation.get(SAVED, self.final)


def score_set(
    predictions: Predictions, *, training: Sequence[Sentence], lexicon: StrPath, type_map: Mapping[str, str]
) -> SetScores:
    gold, seen = predictions.gold, seen_in_training(predictions, training)
    report_remarks(predictions.texts, predictions.name)
    learnt = {span.type for sentence in training for span in sentence.spans}
    if strays := [kind for kind in predictions.types if kind not in learnt]:
        logger.warning(
            "%s has types that were not trained on, and so are never found: %s. Training has %s.",
            *(predictions.name, ", ".join(strays), ", ".join(sorted(learnt))),
        )

    def score(found: set[Item]) -> SystemScores:
        return SystemScores(
            **msgspec.structs.asdict(compare_types(gold, found)),
            seen_recall=compare(seen, found).recall,
            unseen_recall=compare(gold - seen, found).recall,
        )

    ablation = {system: score(predictions.returned(system)) for system in predictions.systems}
    candidates = predictions.candidates()
    scored = candidates[candidates["type"].isin(predictions.types)]
    groups = {"returned": scored[scored["chosen"]], "candidates": scored}
    return SetScores(
        sentences=len(predictions.labelled),
        also_in=predictions.also_in,
        threshold=predictions.threshold,
        final=ablation[FINAL],
        unseen=len(gold - seen),
        domains=_by_domain(predictions),
        candidate_recall=compare(gold, set(candidates["item"])).recall,
        calibration={name: calibration(rows["confidence"], rows["correct"]) for name, rows in groups.items()},
        curve=_curve(predictions, candidates),
        lexicon=lexicon_coverage(predictions, lexicon, type_map),
        ablation=ablation,
        unreachable=sum(
            not is_reachable(text, span)
            for labelled in predictions.texts
            for text in [Text(labelled.text)]
            for span in labelled.spans or ()
        ),
    )


def write_scores(scores: SetScores, path: StrPath, *, ablation: StrPath) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(scores)).decode() + "\n")
    write_text(ablation, ablation_table(scores).to_csv(sep="\t", index=False, float_format="%.4f"))
    logger.info("%s: macro F1 %.4f, micro F1 %.4f", path, scores.final.macro_f1, scores.final.micro.f1)


def read_scores(path: StrPath) -> SetScores:
    return msgspec.json.decode(Path(path).read_bytes(), type=SetScores)


def ablation_table(scores: SetScores) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "system": system,
            "macro F1": row.macro_f1,
            "micro F1": row.micro.f1,
            "precision": row.micro.precision,
            "recall": row.micro.recall,
            "seen recall": row.seen_recall,
            "unseen recall": row.unseen_recall,
            **{f"{kind} F1": score.f1 for kind, score in row.types.items()},
        }
        for system, row in scores.ablation.items()
    )


def _by_domain(predictions: Predictions) -> dict[str, TypedScores]:
    domains = [text.domain for text in predictions.texts]

    def split(items: Iterable[Item]) -> dict[str | None, set[Item]]:
        groups: dict[str | None, set[Item]] = {domain: set() for domain in domains}
        for item in items:
            groups[domains[item[0]]].add(item)
        return groups

    gold, found = split(predictions.gold), split(predictions.returned(FINAL))
    return {d: compare_types(gold[d], found[d], predictions.types) for d in sorted(filter(None, gold))}


def _curve(predictions: Predictions, candidates: pd.DataFrame) -> list[Point]:
    """The final system with its entities chosen afresh at each threshold."""
    spans = Spans(*(candidates[column].to_numpy() for column in Spans._fields))
    points = []
    for threshold in sorted({*_THRESHOLDS, predictions.threshold}):
        chosen = candidates.iloc[choose(spans, candidates["confidence"].to_numpy(), threshold)]
        points.append(Point(threshold, compare_types(predictions.gold, set(chosen["item"])).micro))
    return points
