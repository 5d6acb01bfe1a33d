"""Array operations that several stages share."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from duanwen.compute.progress import track
from duanwen.files import StrPath, atomic


def ragged_ranges(firsts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number in each range, as (the range's position, the number)."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, (firsts - np.cumsum(counts) + counts)[owner] + np.arange(len(owner))


def locate(sorted_keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The position of each wanted key, or -1."""
    if not len(sorted_keys):
        return np.full(len(wanted), -1)
    positions = np.searchsorted(sorted_keys, wanted).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[positions] == wanted, positions, -1)


def gather(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """`values[positions]`, with zeros where `locate` found nothing."""
    result = np.zeros((len(positions), *values.shape[1:]), values.dtype)
    found = positions >= 0
    result[found] = values[positions[found]]
    return result


def map_array(path: StrPath) -> np.ndarray:
    """Open a `.npy` file without reading it."""
    return np.asarray(np.load(path, mmap_mode="r"))


def write_rows(
    path: StrPath, sizes: Sequence[int], part: Callable[[int], np.ndarray], *, checkpoint: Path | None = None
) -> None:
    """Write a `.npy` file a part at a time. `part(n)` makes the next `sizes[n]` rows.

    With a `checkpoint`, the file grows there, and a later call goes on from where this one was stopped.
    """
    with atomic(path) as scratch:
        growing = checkpoint or scratch
        growing.touch()
        with growing.open("r+b") as file:
            for number in track(range(_skip_written(file, sizes), len(sizes)), "encoding"):
                array = part(number)
                if not number:
                    shape = (sum(sizes), *array.shape[1:])
                    header = {"descr": array.dtype.str, "fortran_order": False, "shape": shape}
                    np.lib.format.write_array_header_1_0(file, header)
                file.write(array.tobytes())
                if checkpoint:
                    file.flush()
                    os.fsync(file.fileno())
        growing.replace(scratch)


def _skip_written(file: BinaryIO, sizes: Sequence[int]) -> int:
    """Seek past the parts that are there, less the last, which may not have reached the disk whole."""
    try:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    except ValueError:
        return file.seek(0)
    ends = file.tell() + np.cumsum(sizes) * int(np.prod(shape[1:])) * dtype.itemsize
    done = int(np.searchsorted(ends, file.seek(0, os.SEEK_END)))
    file.seek(int(ends[done - 1]) if done else 0)
    return done
