"""Cross-validation folds."""

import random
from collections.abc import Sequence

from duanwen.corpus.sentences import Sentence
from duanwen.errors import DuanwenError
from duanwen.text.folding import fold


def assign_folds(sentences: Sequence[Sentence], *, folds: int, seed: int) -> list[Sentence]:
    """Deal the sentences out at random. Those that fold to the same text stay together."""
    keys = [fold(sentence.text) for sentence in sentences]
    distinct = sorted(set(keys) - {""})
    if len(distinct) < folds:
        raise DuanwenError(
            f"The training data has {len(distinct)} different sentences, fewer than the {folds} folds. "
            "Add sentences, check that blank lines separate them, or lower `taggers.folds`."
        )
    random.Random(seed).shuffle(distinct)
    numbers = {key: position % folds for position, key in enumerate(distinct)}
    return [s._replace(fold=numbers[key]) for s, key in zip(sentences, keys, strict=True) if key]
