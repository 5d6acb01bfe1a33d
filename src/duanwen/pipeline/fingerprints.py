"""Files and code, known by their content."""

import logging
import sys
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

from xxhash import xxh3_64_hexdigest

import duanwen
from duanwen.files import checksum, total_size, visible_files, write_text
from duanwen.pipeline.layout import LEDGER

logger = logging.getLogger(__name__)

LARGE_BYTES = 4 << 20
"""A larger file is read again only when the file system says that something has happened to it."""
# A file may change again within the same tick of a coarse clock.
_SETTLED_SECONDS = 2
_SLOW_BYTES = 4 << 30

_PACKAGE = Path(duanwen.__file__).parent
# These only say what runs and report on it, and a new version number alone changes no result.
_NO_RESULTS = ("pipeline", "cli", "packaged", "__init__.py", "errors.py", "compute/progress.py")
# Libraries whose dictionaries decide what the names and words of a text are.
_DICTIONARIES = ("opencc", "rjieba")


def fingerprint(path: Path) -> str:
    """Of a file or a folder: its size, then a hash."""
    files = visible_files(path)
    listing = "".join(f"{file.relative_to(path)} {_remembered_checksum(file)}\n" for file in files)
    return f"{total_size(path)}-{xxh3_64_hexdigest(listing.encode(errors='surrogateescape'))}"


def has_fingerprint(path: Path, expected: str) -> bool:
    return path.exists() and expected.startswith(f"{total_size(path)}-") and fingerprint(path) == expected


def _remembered_checksum(file: Path) -> str:
    status = file.stat()
    if status.st_size <= LARGE_BYTES:
        return checksum(file)
    # No program can set the change time back, as `cp -p` and unzip do with the other.
    state = f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
    note = LEDGER / "checksums" / xxh3_64_hexdigest(bytes(file))
    noted_state, _, value = note.read_text().rpartition(" ") if note.exists() else ("", "", "")
    if noted_state != state:
        if status.st_size > _SLOW_BYTES:
            logger.warning("Reading %s once, to know it by its content.", file)
        is_settled = time.time() - status.st_ctime > _SETTLED_SECONDS
        value = checksum(file)
        if is_settled:
            write_text(note, f"{state} {value}", shared=True)
    return value


@cache
def library() -> dict[str, str]:
    """The fingerprint of each of the library's files, and the version of each dictionary."""
    files = (file.relative_to(_PACKAGE) for file in visible_files(_PACKAGE) if file.suffix != ".pyc")
    own = {
        file.as_posix(): checksum(_PACKAGE / file)
        for file in files
        if not any(map(file.is_relative_to, _NO_RESULTS))
    }
    return own | {name: version(name) for name in _DICTIONARIES}


def library_in_use() -> dict[str, str]:
    """The part of `library` that this process has imported, with the data files of those packages."""
    paths = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    used = {Path(path).relative_to(_PACKAGE) for path in paths if path.startswith(f"{_PACKAGE}/")}
    packages = {file.parent for file in used}

    def is_used(file: Path) -> bool:
        if file.suffix == ".py":
            return file in used
        return next(up for up in file.parents if (_PACKAGE / up / "__init__.py").exists()) in packages

    return {
        name: value
        for name, value in library().items()
        if (name in sys.modules if name in _DICTIONARIES else is_used(Path(name)))
    }
