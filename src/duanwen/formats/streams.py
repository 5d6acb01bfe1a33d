"""Reading a dump as bytes, whatever its compression."""

import zlib
from collections.abc import Iterator

from isal.igzip_lib import IsalError
from xopen import xopen

from duanwen.errors import DuanwenError
from duanwen.files import StrPath


def read_blocks(path: StrPath, size: int) -> Iterator[bytes]:
    """Stream a plain or compressed file in blocks of `size` bytes."""
    done = 0
    try:
        with xopen(path, "rb", threads=0) as stream:
            while block := stream.read(size):
                done += len(block)
                yield block
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DuanwenError(f"Cannot read {path}: {error.strerror}.") from None
    except (EOFError, OSError, zlib.error, IsalError) as error:  # type: ignore[misc]  # a faulty stub
        raise DuanwenError(
            f"{path} is cut short or damaged between bytes {done:,} and {done + size:,} of its content "
            f"({error}). Copy or download it again."
        ) from None
