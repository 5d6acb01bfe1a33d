"""How far a long loop has come."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Sequence[T], label: str) -> Iterable[T]:
    return tqdm(items, label, delay=10, mininterval=10)
