"""Cross-validation folds."""

import random
from collections.abc import Sequence

from duanwen.errors import DuanwenError
from duanwen.text.normalising import normalise
from duanwen.text.sentences import Sentence


def deal_folds(texts: Sequence[str], *, folds: int, seed: int) -> list[int]:
    """Deal the texts out at random. Spellings of one text stay together, and a blank one gets -1."""
    keys = list(map(normalise, texts))
    distinct = sorted(set(keys) - {""})
    random.Random(seed).shuffle(distinct)
    numbers = {key: position % folds for position, key in enumerate(distinct)}
    return [numbers.get(key, -1) for key in keys]


def assign_folds(sentences: Sequence[Sentence], *, folds: int, seed: int) -> list[Sentence]:
    """The sentences that are not blank, each with its fold."""
    dealt = deal_folds([sentence.text for sentence in sentences], folds=folds, seed=seed)
    return [s._replace(fold=fold) for s, fold in zip(sentences, dealt, strict=True) if fold >= 0]


def training_folds(sentences: Sequence[Sentence], *, folds: int, seed: int) -> list[Sentence]:
    dealt = assign_folds(sentences, folds=folds, seed=seed)
    if (filled := len({sentence.fold for sentence in dealt})) < folds:
        raise DuanwenError(
            f"The training data has {filled} different sentences, fewer than the {folds} folds. "
            "Add sentences, check that blank lines separate them, or lower `taggers.folds`."
        )
    return dealt
