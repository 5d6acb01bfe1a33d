"""The task's measures: end-to-end F1 without NIL, detection F1, and accuracy on gold mentions."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import msgspec
import numpy as np

from duanwen.compute.hash_table import hash_keys
from duanwen.errors import DuanwenError
from duanwen.evaluation.calibration import Calibration, calibration
from duanwen.evaluation.scoring import Score, compare, share
from duanwen.files import StrPath, write_text
from duanwen.formats.ccks import NIL, NO_ID, Document
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.detection import Detected
from duanwen.linking.linker import FINAL, Link, Linker
from duanwen.linking.results import in_batches
from duanwen.text.normalising import name_key
from duanwen.text.units import Text

logger = logging.getLogger(__name__)


class Accuracy(msgspec.Struct, frozen=True):
    accuracy: float
    correct: int
    mentions: int

    @classmethod
    def of(cls, right: np.ndarray) -> "Accuracy":
        return cls(share(int(right.sum()), len(right)), int(right.sum()), len(right))


class Accuracies(msgspec.Struct, frozen=True):
    """Of links made for the gold mentions."""

    linked: Accuracy
    """Mentions that have an entity. Answering NIL is an error."""
    ambiguous: Accuracy
    """Those of them whose name more than one entity of the base bears."""
    unseen: Accuracy
    """The ambiguous ones whose entity is in no training link."""
    nil: Accuracy


class LinkScores(msgspec.Struct, frozen=True):
    end_to_end: Score
    """Of mentions with their entities, leaving out NIL on both sides."""
    detection: dict[str, Score]
    """Of all mentions, NIL or not, for each system. The last is `final`."""
    disambiguation: dict[str, Accuracies]
    """For each system. The last is `final`."""
    calibration: Calibration
    """Of the final confidences on gold mentions."""


def score_results(gold: Iterable[Document], predicted: Iterable[Document]) -> Score:
    """End-to-end F1 of one file against another, over the texts that have labels."""
    due, made, unlabelled = set(), set(), 0
    for number, (truth, result) in enumerate(zip_longest(gold, predicted)):
        if truth is None or result is None or truth.text != result.text:
            raise DuanwenError(
                f"The gold file and the results differ at text {number + 1}. "
                "They must have the same texts in the same order."
            )
        if truth.labelled:
            due |= {(number, *mention) for mention in truth.gold if mention.kb_id != NIL}
            made |= {(number, *m) for m in result.mentions or () if m.kb_id not in (None, NIL, NO_ID)}
        else:
            unlabelled += 1
    if due and unlabelled:
        logger.warning(
            f"{unlabelled:,} texts lack `mention_data` or a mention's `kb_id`, and are not scored."
        )
    if nil := {link for link in due if link[-1] == NO_ID}:
        logger.warning(f"{len(nil):,} gold links are to the id {NO_ID}. They count as NIL.")
    return compare(due - nil, made)


def with_known_ids(gold: Sequence[Document], base: KnowledgeBase) -> list[Document]:
    rows = iter(base.gold_rows([str(m.kb_id) for document in gold for m in document.gold], "gold"))
    known = ([m if next(rows) >= 0 else m._replace(kb_id=NIL) for m in document.gold] for document in gold)
    pairs = zip(gold, known, strict=True)
    return [document._replace(mentions=tuple(some)) if some else document for document, some in pairs]


def score_detection(gold: Sequence[Document], detected: Detected) -> Score:
    due = {(number, m.start, m.end) for number, document in enumerate(gold) for m in document.gold}
    made = {(number, *span) for number, spans in detected.items() if gold[number].labelled for span in spans}
    return compare(due, made)


def score_disambiguation(
    gold: Sequence[Document], linker: Linker
) -> tuple[dict[str, Accuracies], Calibration]:
    links: dict[str, list[Link]] = {name: [] for name in [*linker.info.systems, FINAL]}
    for batch in in_batches(gold):
        texts = [Text(gold[number].text) for number in batch]
        ranges = [[(m.start, m.end) for m in gold[number].gold] for number in batch]
        for name, found in linker.link_by_system(texts, ranges, systems=list(linker.info.systems)).items():
            links[name] += [link for some in found for link in some]
    ids = [str(mention.kb_id) for document in gold for mention in document.gold]
    names = (name_key(document.text[m.start : m.end]) for document in gold for m in document.gold)
    nil = np.array([kb_id == NIL for kb_id in ids], bool)
    ambiguous = ~nil & (linker.base.names.counts(hash_keys(names)) > 1)
    unseen = ambiguous & (linker.training_links.links_to(linker.base.rows(ids)) == 0)
    right = {
        name: np.array([(link[0] or NIL) == kb_id for link, kb_id in zip(found, ids, strict=True)], bool)
        for name, found in links.items()
    }
    accuracies = {
        name: Accuracies(*(Accuracy.of(hits[some]) for some in (~nil, ambiguous, unseen, nil)))
        for name, hits in right.items()
    }
    return accuracies, calibration([confidence for _, confidence in links[FINAL]], right[FINAL])


def score_set(
    gold: Sequence[Document], predicted: Iterable[Document], detected: Mapping[str, Detected], linker: Linker
) -> LinkScores:
    gold = with_known_ids(gold, linker.base)
    detection = {name: score_detection(gold, found) for name, found in detected.items()}
    return LinkScores(score_results(gold, predicted), detection, *score_disambiguation(gold, linker))


def write_scores(scores: LinkScores, path: StrPath) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(scores)).decode() + "\n")


def read_scores(path: StrPath) -> LinkScores:
    return msgspec.json.decode(Path(path).read_bytes(), type=LinkScores)
