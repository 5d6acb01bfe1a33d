"""Working through many texts a part at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator, Sequence, Sized

import numpy as np
from tqdm import tqdm

from duanwen.files import StrPath, atomic
from duanwen.text.units import Text

_CHUNK_SIZE = 60_000


def chunks(texts: Sequence[Sized], progress: str | None = None) -> Iterator[slice]:
    """Consecutive parts of about the same total length. There is always one, even if it is empty."""
    first = size = 0
    for position, text in enumerate(tqdm(texts, progress, delay=10, mininterval=10) if progress else texts):
        if size >= _CHUNK_SIZE:
            yield slice(first, position)
            first, size = position, 0
        size += len(text) + 1
    yield slice(first, len(texts))


def store_rows(texts: Sequence[Text], rows: Callable[[slice], np.ndarray], path: StrPath) -> None:
    """Write an array with a row for each unit as a `.npy` file. `rows` makes those of some of the texts."""
    with atomic(path) as scratch, scratch.open("wb") as file:
        for part in chunks(texts, "storing"):
            array = rows(part)
            if not part.start:
                shape = (sum(map(len, texts)), array.shape[1])
                header = {"descr": array.dtype.str, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(file, header)
            file.write(array.tobytes())
