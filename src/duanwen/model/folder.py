"""The model folder: copies of a run's parts, and `model.json`, which names and checks them."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import xxhash

from duanwen import __version__
from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic

FORMAT_VERSION = 1
_MANIFEST = "model.json"
_TASKS = ("recognition", "mentions")


class _Versioned(msgspec.Struct):
    format_version: int


class Manifest(_Versioned):
    """Paths are relative to the folder."""

    written_by: str
    recognisers: dict[str, dict[str, str | list[str]]]
    """The parts of each task's recogniser. See `recogniser.Parts`."""
    thresholds: dict[str, float | None]
    """The config's threshold for each task. Where it had none, the ranker's own holds."""
    linker: str | None
    wikidata: str | None
    files: dict[str, str]
    """Each file's XXH3 checksum."""


def write_model(
    parts: Mapping[str, str | Sequence[str]],
    folder: StrPath,
    *,
    root: StrPath,
    thresholds: Mapping[str, float | None],
    card: Callable[[Path], str],
) -> None:
    """Copy files and folders from under `root`. A recogniser's parts are named `{task}_{part}`.

    `card` is given the otherwise finished folder, and returns its README.
    """

    def relative(path: str) -> str:
        return Path(path).relative_to(root).as_posix()

    named: dict[str, Any] = {
        name: relative(paths) if isinstance(paths, str) else list(map(relative, paths))
        for name, paths in parts.items()
    }
    with atomic(folder) as scratch:
        for paths in named.values():
            for path in [paths] if isinstance(paths, str) else paths:
                for file in _needed(Path(root, path)):
                    copy = scratch / file.relative_to(root)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)
        by_task = {
            task: {
                name.removeprefix(f"{task}_"): paths for name, paths in named.items() if name.startswith(task)
            }
            for task in _TASKS
        }
        manifest = Manifest(
            FORMAT_VERSION,
            written_by=f"duanwen {__version__}",
            recognisers={task: recogniser for task, recogniser in by_task.items() if recogniser},
            thresholds=dict(thresholds),
            linker=named.get("linker"),
            wikidata=named.get("wikidata"),
            files={file.relative_to(scratch).as_posix(): _checksum(file) for file in _needed(scratch)},
        )
        (scratch / _MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        (scratch / "README.md").write_text(card(scratch), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    """Refuse a folder that is no model, that is damaged, or that a later version wrote."""
    again = "Copy the whole folder again, or write it again with `duanwen run results/model`."
    if not (folder / _MANIFEST).is_file():
        raise DuanwenError(
            f"{folder} is not a model folder: it has no {_MANIFEST}. A run writes results/model."
        )
    try:
        content = (folder / _MANIFEST).read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise DuanwenError(
                f"{folder} is in format {version}, and duanwen {__version__} reads up to {FORMAT_VERSION}. "
                "Upgrade duanwen."
            )
        manifest = msgspec.json.decode(content, type=Manifest)
        for name, checksum in manifest.files.items():
            if _checksum(folder / name) != checksum:
                raise DuanwenError(f"{folder} is damaged: {name} is not as it was written. {again}")
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DuanwenError(f"{folder} is damaged: {_MANIFEST} cannot be read ({error}). {again}") from None
    except OSError as error:
        raise DuanwenError(
            f"{folder} is damaged: cannot read {error.filename} ({error.strerror}). {again}"
        ) from None
    return manifest


def _needed(path: Path) -> Iterator[Path]:
    """The files at or under a path, less Snakemake's marks and the weights that only training reads."""
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        for_training = file.name == "weights.safetensors" and file.with_name("tagger.json").exists()
        if file.is_file() and not file.name.startswith(".") and not for_training:
            yield file


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()  # type: ignore[arg-type]
