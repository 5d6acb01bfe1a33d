"""Batches that are full when input is plentiful, and never wait when it is not."""

from collections.abc import Callable, Iterable, Iterator
from threading import Condition, Thread
from typing import Generic, TypeVar

T = TypeVar("T")

BATCH_TEXTS = 2_000
BATCH_CHARACTERS = 100_000


class Batches(Generic[T]):
    """Reads `items` in a thread, at most one batch ahead. Each batch is all that has arrived.

    An error in reading is raised after the items that came before it.
    """

    def __init__(self, items: Iterable[T], size: Callable[[T], int]) -> None:
        self._changed = Condition()
        self._batch: list[T] = []
        self._characters = 0
        self._ended = False
        self._error: Exception | None = None
        Thread(target=self._read, args=(items, size), daemon=True).start()

    def __iter__(self) -> Iterator[list[T]]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._batch or self._ended)
                batch, self._batch, self._characters = self._batch, [], 0
                self._changed.notify()
            if not batch:
                break
            yield batch
        if self._error:
            raise self._error

    def _has_room(self) -> bool:
        return len(self._batch) < BATCH_TEXTS and self._characters < BATCH_CHARACTERS

    def _read(self, items: Iterable[T], size: Callable[[T], int]) -> None:
        try:
            for item in items:
                with self._changed:
                    self._changed.wait_for(self._has_room)
                    self._batch.append(item)
                    self._characters += size(item)
                    self._changed.notify()
        except Exception as error:
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()
