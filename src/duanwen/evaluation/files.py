"""A file of predictions against a gold file, whatever system wrote it."""

import logging
from collections.abc import Callable
from itertools import zip_longest

from duanwen.errors import DuanwenError
from duanwen.evaluation.scoring import Item, TypedScores, compare_types, items_of
from duanwen.files import StrPath
from duanwen.formats.conll import read_conll
from duanwen.formats.schemes import tags_to_spans
from duanwen.formats.source import Source
from duanwen.recognition.entity import Entity
from duanwen.text.spans import Span

logger = logging.getLogger(__name__)

_SAME = "The two files must have the same sentences and tokens, in the same order."


def score_conll(gold: StrPath, predicted: StrPath, encoding: str = "utf-8") -> TypedScores:
    """Exact-span scores of the types that occur in `gold`. Either file may hold tags alone."""
    wanted: set[Item] = set()
    given: set[Item] = set()
    respelt = []
    pairs = zip_longest(*(read_conll(path, encoding, tags_alone=True) for path in (gold, predicted)))
    for number, (first, second) in enumerate(pairs):
        if first is None or second is None:
            short, long, block = (gold, predicted, second) if first is None else (predicted, gold, first)
            raise DuanwenError(
                f"{short} ends after {number:,} sentences, and {long} goes on at line {block.line}. {_SAME}"
            )
        if len(first.tags) != len(second.tags):
            raise DuanwenError(
                f"{predicted}, line {second.line}: the sentence has {len(second.tags)} tokens, but that at "
                f"line {first.line} of {gold} has {len(first.tags)}. {_SAME}"
            )
        for path, block, items in ((gold, first, wanted), (predicted, second, given)):
            if not block.labelled:
                raise DuanwenError(f"{path} has no tags. Each row needs its tag in the last column.")
            items.update((number, start, end, kind) for start, end, kind in block.token_spans())
        one, other = ([row[0] for row in block.rows] for block in (first, second))
        if one != other and one != first.tags and other != second.tags:
            respelt.append(second.line)
    if not wanted:
        raise DuanwenError(f"{gold} has no entities, so there is nothing to score. Give the gold file first.")
    if respelt:
        logger.warning(
            "%s: other tokens than in %s, in %d sentences from line %d. Tags were compared by position.",
            *(predicted, gold, len(respelt), respelt[0]),
        )
    return compare_types(wanted, given)


def score_predictor(predict: Callable[[list[str]], list[list[Entity]]], gold: Source) -> TypedScores:
    """Run a model on the texts of a labelled file."""
    blocks = list(read_conll(gold, gold.encoding))
    found = zip(blocks, predict([block.text for block in blocks]), strict=True)
    predicted = (
        tags_to_spans(block.tags_for(Span(e.start, e.end, e.type) for e in entities))
        for block, entities in found
    )
    return compare_types(items_of(block.token_spans() for block in blocks), items_of(predicted))
