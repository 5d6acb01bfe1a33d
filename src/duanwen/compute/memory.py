"""The memory that this process may use."""

from contextlib import suppress
from pathlib import Path

import psutil

# A container's limit, under version 2 and version 1 of Linux's control groups.
_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def available_megabytes() -> int:
    sizes = [psutil.virtual_memory().total]
    for limit in _LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(limit.read_text()))
    return min(sizes) // 10**6
