"""What a job asks for: so much, and so much more for each megabyte that it reads."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from duanwen.files import StrPath, visible_files

Resource = Callable[[Any, Any, int], int]


def megabytes(paths: Iterable[StrPath]) -> float:
    files = (file for path in paths for file in visible_files(Path(path)))
    return sum(file.stat().st_size for file in files if file.is_file()) / 2**20


def scaled(base: float, per_input_mb: float = 0) -> Resource:
    """Snakemake finds the arguments by their names. Each new attempt asks for more."""
    return lambda wildcards, input, attempt: attempt * math.ceil(base + per_input_mb * megabytes(input))
