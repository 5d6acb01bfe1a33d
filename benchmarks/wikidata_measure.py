"""Time and peak memory of one call, in a process of its own."""

import multiprocessing
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import Any


def measure(function: Callable[..., object], *arguments: Any) -> tuple[float, int]:
    """Seconds, and the calling process's peak resident memory in MB. Needs Linux."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_run, function, *arguments).result()


def _run(function: Callable[..., object], *arguments: Any) -> tuple[float, int]:
    start = perf_counter()
    function(*arguments)
    # ru_maxrss would include the peak of the process that started this one.
    [peak] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return perf_counter() - start, int(peak) * 1024 // 10**6
