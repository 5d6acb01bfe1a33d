"""A file of predictions against a gold file, whatever system wrote it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, zip_longest

from duanwen.errors import DuanwenError
from duanwen.evaluation.scoring import Item, TypedScores, compare_types, items_of
from duanwen.formats.annotated import Annotated, TypeSpellings
from duanwen.formats.conll import Block, read_conll
from duanwen.formats.labelled import read_annotated, report_remarks
from duanwen.formats.lines import TextFile
from duanwen.formats.source import Source
from duanwen.formats.span_files import holds_spans, read_spans
from duanwen.recognition.entity import Entity
from duanwen.text.spans import Span

logger = logging.getLogger(__name__)

_SAME = "The two files must have the same sentences, in the same order."

_Pairs = Iterator[tuple[Sequence[Span] | None, Sequence[Span] | None]]
"""Each sentence's gold and predicted spans, counted alike. None stands for no labels."""


def score_files(gold: TextFile, predicted: TextFile) -> TypedScores:
    """Exact-span scores of the types that occur in `gold`. Each file is CoNLL or spans."""
    return compare_types(*paired_items(gold, predicted))


def paired_items(gold: TextFile, predicted: TextFile) -> tuple[set[Item], set[Item]]:
    """The gold and the predicted entities of the sentences that `gold` labels."""
    both_conll = not holds_spans(gold) and not holds_spans(predicted)
    pairs = [pair for pair in (_by_token if both_conll else _by_text)(gold, predicted) if pair[0] is not None]
    for side, file in enumerate((gold, predicted)):
        if all(pair[side] is None for pair in pairs):
            raise DuanwenError(
                f"{file.name} has no tags or spans. A CoNLL row needs its tag in the last column."
            )
    wanted, given = (items_of(pair[side] or () for pair in pairs) for side in (0, 1))
    if not wanted:
        raise DuanwenError(
            f"{gold.name} has no entities, so there is nothing to score. Give the gold file first."
        )
    spellings = TypeSpellings()
    for file, items in ((gold, wanted), (predicted, given)):
        for kind in {item[3] for item in items}:
            spellings.check(kind, file.name)
    return wanted, given


def score_predictor(predict: Callable[[list[str]], list[list[Entity]]], gold: Source) -> TypedScores:
    """Run a model on the labelled texts of a file."""
    labelled = [text for text in read_annotated(gold) if text.spans is not None]
    found = predict([text.text for text in labelled])
    predicted = ([Span(entity.start, entity.end, entity.type) for entity in entities] for entities in found)
    return compare_types(items_of(text.spans or () for text in labelled), items_of(predicted))


def _by_token(gold: TextFile, predicted: TextFile) -> _Pairs:
    """Either file may hold tags alone."""
    respelt = []
    blocks = zip_longest(*(read_conll(file, tags_alone=True) for file in (gold, predicted)))
    for number, (first, second) in enumerate(blocks):
        if first is None or second is None:
            short, long, block = (gold, predicted, second) if first is None else (predicted, gold, first)
            raise _ends_early(short, long, number, f"line {block.line}")
        if len(first.tags) != len(second.tags):
            raise DuanwenError(
                f"{predicted.name}, line {second.line}: the sentence has {len(second.tags)} tokens, but that "
                f"at line {first.line} of {gold.name} has {len(first.tags)}. {_SAME}"
            )
        if first.text != second.text and first.tokens != first.tags and second.tokens != second.tags:
            respelt.append(second.line)
        yield (
            first.token_spans() if first.labelled else None,
            second.token_spans() if second.labelled else None,
        )
    if respelt:
        logger.warning(
            "%s: other tokens than in %s, in %d sentences from line %d. Tags were compared by position.",
            *(predicted.name, gold.name, len(respelt), respelt[0]),
        )


def _by_text(gold: TextFile, predicted: TextFile) -> _Pairs:
    """CoNLL keeps no spaces, so they are not counted. A gold text with no labels needs no prediction."""
    wanted, given, number = _texts(gold), _texts(predicted), 0
    report_remarks([text for text in wanted if isinstance(text, Annotated)], gold.name)
    for one in wanted:
        other = given[number] if number < len(given) else None
        place = one.place if isinstance(one, Annotated) else f"line {one.line}"
        if other is not None:
            first, second = _over(one, other), _over(other, one)
            if "".join(first.text.split()) == "".join(second.text.split()):
                number += 1
                yield _without_spaces(first), _without_spaces(second)
                continue
        if isinstance(one, Annotated) and one.spans is None:
            continue
        if other is None:
            raise _ends_early(predicted, gold, number, place)
        raise DuanwenError(
            f"{predicted.name}, {second.place}: the text is {second.text[:60]!r}, but that at {place} of "
            f"{gold.name} is {first.text[:60]!r}. {_SAME}"
        )
    if number < len(given):
        raise _ends_early(gold, predicted, number, _over(given[number], given[number]).place)


def _texts(file: TextFile) -> list[Annotated | Block]:
    texts: Iterable[Annotated | Block] = (
        read_spans(file) if holds_spans(file) else read_conll(file, tags_alone=True)
    )
    return [text for text in texts if text.text.strip()]


def _over(text: Annotated | Block, other: Annotated | Block) -> Annotated:
    """Tags alone belong to the characters of the other file's text, with or without its spaces."""
    if isinstance(text, Annotated):
        return text
    if text.tokens == text.tags:
        for spelt in (other.text, "".join(other.text.split())):
            if len(spelt) == len(text.tags):
                return Annotated(spelt, tuple(text.token_spans()), f"line {text.line}")
    return text.annotated()


def _without_spaces(text: Annotated) -> list[Span] | None:
    if text.spans is None:
        return None
    places = list(accumulate((not character.isspace() for character in text.text), initial=0))
    return [Span(places[start], places[end], kind) for start, end, kind in text.spans]


def _ends_early(short: TextFile, long: TextFile, count: int, place: str) -> DuanwenError:
    return DuanwenError(
        f"{short.name} ends after {count:,} sentences, and {long.name} goes on at {place}. {_SAME}"
    )
