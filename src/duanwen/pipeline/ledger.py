"""What each result was made from. A job is due when any of that is no longer so.

Snakemake goes by dates, and by notes that it drops when a job fails. Here a job's entry names the content
of its inputs, settings, code and outputs. Snakemake still orders the jobs, and reruns all that follows one.
"""

import filecmp
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from pydantic_core import to_json
from xxhash import xxh3_64_hexdigest

from duanwen.files import checksum, write_text
from duanwen.formats.source import Source
from duanwen.pipeline.events import job_name
from duanwen.pipeline.fingerprints import fingerprint, has_fingerprint, library, library_in_use
from duanwen.pipeline.layout import CARD, FAST_MODEL, LEDGER, MODEL, OUTDATED, RESULTS
from duanwen.settings import find_all

NOW = LEDGER / "now"
"""An input of every job, and newer than every result. Only a job that is due heeds its date."""
_TARGETS = LEDGER / "targets.txt"
_CARDS = [folder / CARD for folder in (MODEL, FAST_MODEL)]


class Entry(msgspec.Struct):
    """Each map has fingerprints."""

    settings: dict[str, str]
    inputs: dict[str, str]
    code: dict[str, str]
    outputs: dict[str, str] = {}
    published: dict[str, str] = {}
    """Files that Snakemake does not look after: those of a model folder."""
    finished: float = 0


class Job(NamedTuple):
    rule: str
    wildcards: Mapping[str, str]
    params: Mapping[str, Any]
    inputs: Sequence[Path]
    scripts: Path
    """The folder in which each rule has a script of its name."""

    @property
    def name(self) -> str:
        return job_name(self.rule, self.wildcards)

    @property
    def entry_path(self) -> Path:
        return LEDGER / "jobs" / f"{self.name}.json"

    def users_files(self) -> list[Path]:
        """Those among the settings: each `Source`, and any `Path` outside the results."""
        paths = [path for _, path in find_all(self.params, Path) if not path.is_relative_to(RESULTS)]
        return [*(Path(source) for _, source in find_all(self.params, Source)), *paths]

    def results_read(self) -> list[Path]:
        users = self.users_files()
        paths = [*self.inputs, *(path for _, path in find_all(self.params, Path))]
        return [path for path in dict.fromkeys(paths) if path not in (NOW, *users)]

    def change(self) -> str | None:
        """Why the job's results no longer hold, or None if they do. It is empty if the job has none."""
        entry = _read_entry(self.entry_path)
        return next(self._changes(entry), None) if entry else ""

    def _changes(self, entry: Entry) -> Iterator[str]:
        users, code = list(map(str, self.users_files())), library() | self._script()
        for name, value in self._settings().items():
            if entry.settings.get(name) != value:
                yield f"its `{name}` has changed"
        if list(entry.inputs) != list(dict.fromkeys([*users, *map(str, self.results_read())])):
            yield "it has other inputs"
        yield from (
            f"duanwen's {name} has changed" for name in entry.code if code.get(name) != entry.code[name]
        )
        for path, value in (entry.inputs | entry.outputs | entry.published).items():
            if path in users or path in entry.published or Path(path).exists():
                # Users may add to a model's card.
                is_same = Path(path) in _CARDS or has_fingerprint(Path(path), value)
            else:
                # Snakemake makes a missing result again when something needs it.
                is_same = _last_made().get(path) == value
            if not is_same:
                yield f"{path} has changed"

    def begin(self) -> Entry:
        """Until `finish`, nothing vouches for the job's outputs."""
        self.entry_path.unlink(missing_ok=True)
        library()  # as it is now, whatever is installed while the job runs
        inputs = _fingerprints([*self.users_files(), *self.results_read()])
        return Entry(self._settings(), inputs, self._script())

    def finish(self, entry: Entry, outputs: Iterable[Path], published: Iterable[Path]) -> None:
        entry.code |= library_in_use()
        entry.outputs, entry.published = _fingerprints(outputs), _fingerprints(published)
        entry.finished = time.time()
        write_text(self.entry_path, msgspec.json.format(msgspec.json.encode(entry)).decode())

    def checkpoint(self, entry: Entry) -> Path:
        """A place that outlives a kill, and that only the same job on the same content finds again."""
        path = LEDGER / "checkpoints" / self.name / xxh3_64_hexdigest(msgspec.json.encode([entry, library()]))
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in set(path.parent.iterdir()) - {path}:
            stale.unlink()
        return path

    def _settings(self) -> dict[str, str]:
        def digest(value: Any) -> str:
            # A file's own encoding is obeyed, and an inherited one may give way.
            own = ["encoding" in source.model_fields_set for _, source in find_all(value, Source)]
            return xxh3_64_hexdigest(to_json([value, own]))

        return {name: digest(value) for name, value in self.params.items()}

    def _script(self) -> dict[str, str]:
        return {f"scripts/{self.rule}.py": checksum(self.scripts / f"{self.rule}.py")}


def _fingerprints(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path): fingerprint(path) for path in paths}


def set_dates() -> None:
    """Leave `NOW` as the only input whose date can make Snakemake run a job.

    Copying a project gives its results new dates in any order. So each is made no older than what it read.
    """
    NOW.mkdir(parents=True, exist_ok=True)
    NOW.touch()
    now = NOW.stat().st_mtime_ns - 10**6  # by the file system's clock, which may be another machine's
    made: dict[str, int] = {}
    for entry in _entries():
        earliest = max((made.get(path, 0) for path in entry.inputs), default=0)
        for path in entry.outputs:
            dated = stamp if (stamp := Path(path, ".snakemake_timestamp")).exists() else Path(path)
            date = dated.stat().st_mtime_ns if dated.exists() else earliest
            made[path] = min(max(date, earliest), now)
            if made[path] != date:
                os.utime(dated, ns=(made[path], made[path]))


def _entries() -> list[Entry]:
    entries = filter(None, map(_read_entry, (LEDGER / "jobs").glob("*.json")))
    return sorted(entries, key=lambda entry: entry.finished)


@cache
def _last_made() -> dict[str, str]:
    """What each result was when this run began, by the word of the job that made it."""
    return {path: value for entry in _entries() for path, value in (entry.outputs | entry.published).items()}


def _read_entry(path: Path) -> Entry | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Entry)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def keep_edited(targets: Sequence[Path]) -> Iterator[str]:
    """Before a run, copy the results that the user has edited, since it may write them again."""
    write_text(_TARGETS, "".join(f"{path}\n" for path in dict.fromkeys([*_earlier_targets(), *targets])))
    for path in filter(Path.is_file, [*targets, *_CARDS]):
        if (made := _last_made().get(str(path))) and not has_fingerprint(path, made):
            place = _free_place(path)
            if not place.exists():
                yield f"{path} was edited, and a run may replace it. Your copy is {shutil.copy(path, place)}."


def set_aside_outdated(targets: Sequence[Path]) -> Iterator[str]:
    """After a run, move away what an earlier config asked for and this one does not."""
    for path in _earlier_targets():
        if path not in targets and path.exists():
            yield f"The config no longer makes {path}. It is now {path.replace(_free_place(path))}."
    write_text(_TARGETS, "".join(f"{path}\n" for path in targets))


def _earlier_targets() -> list[Path]:
    return list(map(Path, _TARGETS.read_text("utf-8").splitlines())) if _TARGETS.exists() else []


def _free_place(path: Path) -> Path:
    """Under `OUTDATED`, where nothing is overwritten but a file with the same content."""
    place = OUTDATED / path.relative_to(RESULTS)
    place.parent.mkdir(parents=True, exist_ok=True)
    while place.exists() and not filecmp.cmp(path, place, shallow=False):
        place = place.with_name(f"{place.name}~")
    return place
