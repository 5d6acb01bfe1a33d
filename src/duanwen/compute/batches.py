"""Working through many items a part at a time, so that memory stays flat."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import TypeVar

from duanwen.compute.progress import track

T = TypeVar("T")

_CHUNK_SIZE = 60_000


def batched(items: Iterable[T], limit: int, size: Callable[[T], int] = lambda _: 1) -> Iterator[list[T]]:
    """Consecutive items, each batch closed by the one with which its size reaches `limit`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def chunks(texts: Sequence[Sized], progress: str | None = None) -> Iterable[slice]:
    """Consecutive parts of about the same total length. There is always one, even if it is empty."""
    batches = batched(range(len(texts)), _CHUNK_SIZE, lambda number: len(texts[number]) + 1)
    parts = [slice(batch[0], batch[-1] + 1) for batch in batches] or [slice(0, 0)]
    return track(parts, progress) if progress else parts


def equal_length_batches(lengths: Iterable[int], max_units: int) -> Iterator[list[int]]:
    """Group positions by exact length, leaving out empty ones.

    With no padding anywhere, no network needs a mask and no result depends on its batch.
    """
    groups: dict[int, list[int]] = {}
    for position, length in enumerate(lengths):
        if length:
            groups.setdefault(length, []).append(position)
    for length, positions in groups.items():
        size = max(1, max_units // length)
        for first in range(0, len(positions), size):
            yield positions[first : first + size]
