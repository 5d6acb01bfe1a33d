"""Copying and checking files, and writing them whole or not at all."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import xxhash

StrPath = str | os.PathLike[str]


@contextmanager
def atomic(path: StrPath, *, shared: bool = False) -> Iterator[Path]:
    """Yield a scratch path, for a file or a folder, that becomes `path` only if the block finishes.

    A `shared` path is one that several processes may write at once.
    """
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial.{f'{uuid4().hex}.' if shared else ''}{target.name}")
    _remove(scratch)
    try:
        yield scratch
        if scratch.is_dir():
            _remove(target)
        scratch.replace(target)
    finally:
        _remove(scratch)


@contextmanager
def atomic_folder(path: StrPath) -> Iterator[Path]:
    with atomic(path) as scratch:
        scratch.mkdir()
        yield scratch


def write_text(path: StrPath, text: str, *, shared: bool = False) -> None:
    with atomic(path, shared=shared) as scratch:
        scratch.write_text(text, encoding="utf-8")


def visible_files(path: Path) -> list[Path]:
    """The file at a path, or those under it. Hidden ones are other programs' marks."""
    if not path.is_dir():
        return [path]
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts)]


def total_size(path: Path) -> int:
    """The bytes of `visible_files`, or 0 where there is nothing."""
    return sum(file.stat().st_size for file in visible_files(path) if file.is_file())


def copy_files(source: Path, target: Path, *, without: Collection[str] = ()) -> Path:
    """Copy a file, or the visible files of a folder, less those with some names."""
    for file in visible_files(source):
        if file.name not in without:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    return target


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()  # type: ignore[arg-type]


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
