"""What a job asks for: so much, and so much more for each megabyte that it reads."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from duanwen.errors import DuanwenError
from duanwen.files import StrPath, total_size
from duanwen.recognition.parts import Parts
from duanwen.settings import listed

Resource = Callable[[Any, Any, int], int]

SENTENCES = 100
"""A table of sentences takes this many times its size once they are read and split into units."""
_WORD_BYTES = 200


def megabytes(paths: Iterable[StrPath]) -> float:
    return sum(total_size(Path(path)) for path in paths) / 2**20


def scaled(base: float, per_input_mb: float = 0) -> Resource:
    """Snakemake finds the arguments by their names. Each new attempt asks for more."""
    return lambda wildcards, input, attempt: attempt * math.ceil(base + per_input_mb * megabytes(input))


def memory(base: float, loaded: Callable[[Any], float] = lambda wildcards: 0, /, **per_mb: float) -> Resource:
    """Megabytes: a `base`, what is `loaded` for some wildcards, and a multiple of each named input's size."""

    def needed(wildcards: Any, input: Any, attempt: int) -> int:
        named = sum(times * megabytes(listed(input.get(name))) for name, times in per_mb.items())
        return attempt * math.ceil(base + loaded(wildcards) + named)

    return needed


def vectors_mb(path: Path | None) -> float:
    """Once loaded. The file says little of that: vectors that repeat are stored once."""
    if path and path.exists():
        from duanwen.knowledge.vectors import vectors_shape

        with suppress(DuanwenError):  # a damaged table is about to be made again
            words, dimension = vectors_shape(path)
            return words * (4 * dimension + _WORD_BYTES) / 2**20
    return 0


def recogniser_mb(parts: Parts, *, encodes: bool = True) -> float:
    """What voting holds. Tuned encoders are opened one at a time, and shared ones only if it `encodes`."""
    tuned = [megabytes([tagger / "encoder"]) for tagger in parts.taggers]
    heads = megabytes(parts.taggers) - sum(tuned)
    encoders = max(tuned) + (megabytes(parts.encoders.values()) if encodes else 0)
    return heads + 2 * encoders + megabytes([parts.lexicon, parts.name_counts]) + vectors_mb(parts.vectors)
