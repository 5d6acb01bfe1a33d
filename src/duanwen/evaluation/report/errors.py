"""A page to browse the sentences that the final system got wrong."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from duanwen.evaluation.predictions import FINAL, Predictions
from duanwen.evaluation.report.pages import render
from duanwen.evaluation.scoring import Item
from duanwen.files import StrPath, write_text
from duanwen.formats.annotated import without_overlaps
from duanwen.text.spans import Span

# The report shows a page from a data URL, and Chromium opens none of over 2 MB.
MAX_BYTES = 1_200_000
_MAX_SENTENCES = 2_000
_CONTEXT = 60


class _Error(NamedTuple):
    text: str
    type: str
    kind: str
    evidence: str


def write_errors(path: StrPath, name: str, predictions: Predictions) -> None:
    gold = _by_sentence(predictions.gold)
    found = _by_sentence(item for item in predictions.returned(FINAL) if item[3] in predictions.types)
    wrong = [number for number in sorted(gold.keys() | found.keys()) if gold.get(number) != found.get(number)]
    sample = random.Random(0).sample(wrong, min(len(wrong), _MAX_SENTENCES))
    table = predictions.candidates(explained=sample).sort_values("confidence")
    evidence = dict(zip(table["item"], map(_evidence, table["confidence"], table["evidence"]), strict=True))

    cards, size, counts = {}, 0, Counter[str]()
    for number in sample:
        due, made = gold.get(number, set()), found.get(number, set())
        kinds = {item: "missed" if item in evidence else "never proposed" for item in due - made}
        kinds |= _name_false_ones(made - due, due)
        errors = [
            _Error(predictions.mention(item), item[3], kind, evidence.get(item, ""))
            for item, kind in sorted(kinds.items())
        ]
        rows = {
            "labels": _pieces(predictions, number, due, kinds),
            "prediction": _pieces(predictions, number, made, kinds),
        }
        text = predictions.texts[number]
        card = render("sentence.html", place=text.place, domain=text.domain, rows=rows, errors=errors)
        if (size := size + len(card.encode())) > MAX_BYTES:
            break
        cards[number] = card
        counts.update(kinds.values())

    page = render(
        "errors.html",
        title=f"Errors in {name}",
        sentences=len(predictions.labelled),
        wrong=len(wrong),
        kinds=counts.most_common(),
        types=predictions.types,
        cards=[cards[number] for number in sorted(cards)],
    )
    write_text(path, page)


def _by_sentence(items: Iterable[Item]) -> dict[int, set[Item]]:
    groups: dict[int, set[Item]] = {}
    for item in items:
        groups.setdefault(item[0], set()).add(item)
    return groups


def _name_false_ones(false: set[Item], gold: set[Item]) -> dict[Item, str]:
    ranges = {item[1:3] for item in gold}
    covered = {place for start, end in ranges for place in range(start, end)}

    def kind(start: int, end: int) -> str:
        if (start, end) in ranges:
            return "wrong type"
        return "not an entity" if covered.isdisjoint(range(start, end)) else "wrong boundary"

    return {item: kind(*item[1:3]) for item in false}


def _pieces(
    predictions: Predictions, number: int, items: Iterable[Item], wrong: Mapping[Item, str]
) -> Iterator[tuple[str, str | None, bool]]:
    """The sentence as (text, type if an entity, whether wrong), with long stretches between them cut.

    Of labels that overlap, it shows those that training would keep.
    """
    text, position = predictions.texts[number].text, 0
    for start, end, kind in without_overlaps(Span(*item[1:]) for item in items):
        yield _shortened(text[position:start]), None, False
        yield text[start:end], kind, (number, start, end, kind) in wrong
        position = end
    yield _shortened(text[position:]), None, False


def _shortened(text: str) -> str:
    return text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}"


def _evidence(confidence: float, evidence: str | None) -> str:
    known = json.loads(evidence) if isinstance(evidence, str) else {}
    return _spelt({"confidence": confidence} | known, "; ")


def _spelt(value: Any, separator: str = ", ") -> str:
    if isinstance(value, dict):
        return separator.join(f"{key} {text}" for key, part in value.items() if (text := _spelt(part)))
    if isinstance(value, list):
        return ", ".join(f"({_spelt(part)})" if isinstance(part, dict) else _spelt(part) for part in value)
    return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
