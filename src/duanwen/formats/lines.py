"""Text files, a line at a time."""

import zlib
from collections.abc import Iterator

import regex
from isal import isal_zlib
from xopen import xopen

from duanwen.errors import DuanwenError
from duanwen.files import StrPath

_UNDECODED = regex.compile("[\udc80-\udcff\x00]")


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Stream (line number, line) from a plain or compressed file, without line ends or byte order marks."""
    number, name = 0, "standard input" if path == "-" else path
    try:
        with xopen(path, "rt", encoding=encoding, errors="surrogateescape", threads=0) as lines:
            for number, line in enumerate(lines, 1):
                if _UNDECODED.search(line):
                    raise UnicodeError
                yield number, line.rstrip("\n").removeprefix("\ufeff")
    except UnicodeError:
        raise DuanwenError(
            f"{name}, line {max(number, 1)}: not {encoding} text. Save the file as UTF-8, "
            "or set `encoding` (--encoding) to what it is, such as gb18030 or utf-16."
        ) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DuanwenError(f"Cannot read {path}: {error.strerror}.") from None
    except (EOFError, OSError, zlib.error, isal_zlib.error) as error:  # type: ignore[misc]
        raise DuanwenError(
            f"{name} is cut short or damaged after line {number} ({error}). Copy or download it again."
        ) from None
