"""How far a long loop has come. It is logged, with a `Progress` as the record's `progress`."""

import logging
from collections.abc import Iterator, Sequence
from time import monotonic
from typing import NamedTuple, TypeVar

logger = logging.getLogger(__name__)
T = TypeVar("T")

_DEBUG_SECONDS, _INFO_SECONDS = 1, 30
_SECONDS_TO_KNOW_THE_PACE = 5


class Progress(NamedTuple):
    label: str
    share: float
    seconds_left: float | None


class Meter:
    """Times one loop, from the share of it that an earlier process has done."""

    def __init__(self, share: float = 0) -> None:
        self._first_share, self._label = share, ""
        self._began = self._last_debug = self._last_info = monotonic()

    def report(self, label: str, share: float) -> None:
        now = monotonic()
        if label == self._label and share < 1 and now - self._last_debug < _DEBUG_SECONDS:
            return
        self._label, self._last_debug, level = label, now, logging.DEBUG
        if now - self._last_info >= _INFO_SECONDS:
            self._last_info, level = now, logging.INFO
        elapsed, gained = now - self._began, share - self._first_share
        left = elapsed / gained * (1 - share) if gained > 0 and elapsed >= _SECONDS_TO_KNOW_THE_PACE else None
        logger.log(level, "%s: %d%%", label, 100 * share, extra={"progress": Progress(label, share, left)})


def track(items: Sequence[T], label: str) -> Iterator[T]:
    meter = Meter()
    meter.report(label, 0)
    for done, item in enumerate(items, 1):
        yield item
        meter.report(label, done / len(items))
