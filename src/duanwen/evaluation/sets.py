"""A labelled file, with what a run makes of it."""

from pathlib import Path
from typing import NamedTuple

from duanwen.formats.source import Source


class ScoredSet(NamedTuple):
    gold: Source
    entities: Path
    scores: Path
