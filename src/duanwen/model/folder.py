"""The model folder: `model.json`, and the files that it names and checks.

A new model's files go into a subfolder of their own, and then `model.json` is replaced in one step. So the
folder holds a whole model at every moment, on any file system.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from duanwen import __version__
from duanwen.errors import DuanwenError
from duanwen.files import atomic, checksum, visible_files, write_text
from duanwen.pipeline.layout import CARD
from duanwen.recognition.parts import Parts
from duanwen.text.normalising import Normaliser

FORMAT_VERSION = 2
MANIFEST = "model.json"
_JOURNAL = ".written"
"""While a model is being replaced, the files of the old one and the new."""


class _Versioned(msgspec.Struct):
    format_version: int


class Contents(msgspec.Struct):
    """Paths are relative to the manifest's `root`."""

    recognisers: dict[str, dict[str, Any]]
    """The `Parts` of each task's recogniser."""
    thresholds: dict[str, float | None]
    """The config's threshold for each task. Where it had none, the ranker's own holds."""
    encoders: dict[str, str]
    linker: str | None
    wikidata: str | None
    normalising: str | None = None
    """The table by which its names were normalised. Format 1 has none."""

    def normaliser(self, root: Path) -> Normaliser:
        return Normaliser.load(root / self.normalising) if self.normalising else Normaliser.of_format_1()

    def parts(self, task: str, root: Path) -> Parts:
        return Parts(**self.recognisers[task]).map(root.joinpath)


class Manifest(_Versioned):
    written_by: str
    root: str
    contents: Contents
    files: dict[str, str]
    """Each file's XXH3 checksum, by its path in the folder."""


def publish(staged: Path, contents: Contents, folder: Path, *, card: str) -> list[Path]:
    """Make the files under `staged` the folder's model. Returns all that then belongs to the model."""
    files = {file.relative_to(staged).as_posix(): checksum(file) for file in visible_files(staged)}
    root = f"parts-{xxh3_64_hexdigest(msgspec.json.encode(files))[:12]}"
    checksums = {f"{root}/{name}": value for name, value in files.items()}
    written = sorted({*_written(folder), *checksums})
    write_text(folder / _JOURNAL, "\n".join(written))
    for name in files:
        (folder / root / name).parent.mkdir(parents=True, exist_ok=True)
        _sync(staged / name).replace(folder / root / name)
    manifest = Manifest(FORMAT_VERSION, f"duanwen {__version__}", root, contents, checksums)
    with atomic(folder / CARD) as new_card, atomic(folder / MANIFEST) as new_manifest:
        new_card.write_text(card, encoding="utf-8")
        new_manifest.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        _sync(new_manifest)
    _remove(folder, (name for name in written if name not in checksums))
    (folder / _JOURNAL).unlink()
    return [folder / name for name in (MANIFEST, CARD, *checksums)]


def read_manifest(folder: Path) -> Manifest:
    """Refuse a folder that is no model, that is damaged, or that a later version wrote."""
    again = "Copy the whole folder again or, where it was trained, let `duanwen run` repair it."
    if not (folder / MANIFEST).is_file():
        raise DuanwenError(
            f"{folder} is not a model folder: it has no {MANIFEST}. A run writes results/model."
        )
    try:
        manifest = _decode(folder)
        for name, expected in manifest.files.items():
            if checksum(folder / name) != expected:
                raise DuanwenError(f"{folder} is damaged: {name} is not as it was written. {again}")
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DuanwenError(f"{folder} is damaged: {MANIFEST} cannot be read ({error}). {again}") from None
    except OSError as error:
        raise DuanwenError(
            f"{folder} is damaged: cannot read {error.filename} ({error.strerror}). {again}"
        ) from None
    return manifest


def _decode(folder: Path) -> Manifest:
    content = (folder / MANIFEST).read_bytes()
    version = msgspec.json.decode(content, type=_Versioned).format_version
    if version > FORMAT_VERSION:
        raise DuanwenError(
            f"{folder} is in format {version}, and duanwen {__version__} reads up to {FORMAT_VERSION}. "
            "Upgrade duanwen."
        )
    values = msgspec.json.decode(content)
    return msgspec.convert(_from_format_1(values) if version == 1 else values, Manifest)


def _from_format_1(old: Mapping[str, Any]) -> dict[str, Any]:
    """Its files lie in the folder itself, and two of a recogniser's parts have other names."""
    renamed = {"matcher": "lexicon", "memory": "name_counts"}
    keys = {name.split("/")[1] for name in old.get("files", ()) if name.startswith("encoders/")}
    encoders = {key: f"encoders/{key}" for key in keys}
    recognisers = {
        task: {renamed.get(name, name): paths or None for name, paths in parts.items()}
        | {"encoders": encoders}
        for task, parts in old.get("recognisers", {}).items()
    }
    return {**old, "root": "", "contents": {**old, "recognisers": recognisers, "encoders": encoders}}


def _written(folder: Path) -> set[str]:
    """The files that earlier models left here. Whatever else is in the folder is the user's."""
    journal, names = folder / _JOURNAL, set[str]()
    with suppress(OSError, ValueError):
        names.update(_decode(folder).files)
    names.update(journal.read_text("utf-8").splitlines() if journal.exists() else ())
    return {name for name in names if folder.resolve() in (folder / name).resolve().parents}


def _remove(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # the first folder that is not empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def _sync(path: Path) -> Path:
    """A rename can reach the disk before the bytes do."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    return path
