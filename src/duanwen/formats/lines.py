"""Text files: bytes to characters, and characters to lines."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from xopen import xopen

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.encodings import choose_encoding
from duanwen.formats.source import Source

MAX_LINE = 16_000_000
"""Characters in a line, a cell or a JSON value."""
MAX_UNPACKED = 800_000_000
"""Bytes of a workbook, or of one column in a Parquet row group: these are unpacked whole."""

_HEAD_BYTES = 65_536
_UNDECODED = re.compile("[\udc80-\udcff]")
_LONE_RETURN = re.compile(r"\r(?![\r\n])")


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Stream (line number, line) from a plain or compressed file, without line ends or byte order marks.

    `-` is standard input. For what `encoding` means, see `choose_encoding`.
    """
    if isinstance(path, Source):
        path.allow()
    yield from TextFile(path, encoding).lines()


def name_of(path: StrPath) -> str:
    return "standard input" if str(path) == "-" else str(path)


def too_long(where: str) -> DuanwenError:
    return DuanwenError(f"{where}: longer than the limit of {MAX_LINE:,} characters. Split it up.")


class TextFile:
    """A file that is read once, as a pipe must be, and whose start can be looked at first."""

    def __init__(self, path: StrPath, encoding: str = "utf-8") -> None:
        self.name = name_of(path)
        self._number = 1
        with self._explaining():
            stream = xopen("-" if str(path) == "-" else path, "rb", threads=0)
            start = _read_start(stream)
        self._bytes = io.BufferedReader(_Rewound(start, stream))
        self.encoding = choose_encoding(path, start, encoding)
        head = start.decode(self.encoding, "replace").removeprefix("\ufeff")
        if 2 * max(head.count("\n\0"), head.count("\0\n")) > head.count("\n"):
            raise self._undecoded()  # UTF-16 with no byte order mark
        # A lone carriage return is text, except in the old Mac files whose lines it ends.
        self._newline = "" if len(_LONE_RETURN.findall(head)) > head.count("\n") else "\n"
        self.head = [line.rstrip("\r\n") for line in io.StringIO(head, newline=self._newline)]
        """The first lines: those that had arrived, of a pipe."""
        if len(start) >= _HEAD_BYTES and len(self.head) > 1:
            self.head.pop()

    def lines(self, *, keep_ends: bool = False) -> Iterator[tuple[int, str]]:
        for number, line in self.pieces():
            if len(line) > MAX_LINE:
                raise too_long(f"{self.name}, line {number}")
            yield number, line if keep_ends else line.rstrip("\r\n")

    def pieces(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with their ends. One that is over the limit comes in several pieces."""
        text = io.TextIOWrapper(self._bytes, self.encoding, "surrogateescape", self._newline)
        with self._explaining(), text:
            for piece in iter(partial(text.readline, MAX_LINE + 1), ""):
                if _UNDECODED.search(piece):
                    raise self._undecoded(piece)
                yield self._number, piece.removeprefix("\ufeff")
                self._number += piece[-1] in "\r\n"

    def _undecoded(self, line: str = "") -> DuanwenError:
        raw = line[:80].rstrip().encode(self.encoding, "surrogateescape")
        seen = f" As gb18030 it would read {raw.decode('gb18030', 'replace')!r}." if line else ""
        return DuanwenError(
            f"{self.name}, line {self._number}: not {self.encoding} text.{seen} Save the file as UTF-8, "
            "or set `encoding` (--encoding) to what it is, such as gb18030, big5 or utf-16-le."
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise self._undecoded() from None
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise DuanwenError(f"Cannot read {self.name}: {error.strerror}.") from None
        except DuanwenError:
            raise
        except Exception as error:  # each compression library has its own
            raise DuanwenError(
                f"{self.name} is cut short or damaged after line {self._number - 1} ({error}). "
                "Copy or download it again."
            ) from None


def _read_start(stream: BinaryIO) -> bytes:
    """Stop at a line's end when no more has arrived, since a pipe's writer may be waiting for an answer."""
    start = b""
    while len(start) < _HEAD_BYTES and (more := stream.read1(_HEAD_BYTES)):  # type: ignore[attr-defined]
        start += more
        if more.endswith((b"\n", b"\n\0")) and (stream.isatty() or not stream.seekable()):
            break
    return start


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were taken from it put back."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._start.read(len(buffer)) or self._rest.read1(len(buffer))  # type: ignore[attr-defined]
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._rest.close()
        super().close()
