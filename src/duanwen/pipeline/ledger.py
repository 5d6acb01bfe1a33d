"""What each result was made from. A job is due when any of that is no longer so.

Snakemake goes by dates, and by notes that it drops when a job fails. Here a job's entry names the content
of its inputs, settings, code and outputs. Snakemake still orders the jobs, and reruns all that follows one.
"""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from pydantic_core import to_json
from xxhash import xxh3_64_hexdigest

from duanwen.files import checksum, write_text
from duanwen.formats.source import Source
from duanwen.pipeline.fingerprints import fingerprint, has_fingerprint, library, library_in_use
from duanwen.pipeline.layout import FAST_MODEL, LEDGER, MODEL, OUTDATED, RESULTS, receipt
from duanwen.settings import find_all

NOW = LEDGER / "now"
"""An input of every job, and newer than every result. Only a job that is due heeds its date."""


class Entry(msgspec.Struct):
    recipe: str
    """The hash of the job's settings and script."""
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
        return "+".join([self.rule, *(self.wildcards[name] for name in sorted(self.wildcards))])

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

    def is_due(self) -> bool:
        if not (entry := _read_entry(self.entry_path)):
            return True
        users = set(map(str, self.users_files()))
        # Snakemake makes a missing result again when something needs it, so only a changed one counts.
        results = (entry.inputs | entry.outputs).items()
        checked = {path: value for path, value in results if path in users or Path(path).exists()}
        return not (
            entry.recipe == self._recipe()
            and entry.inputs.keys() == users.union(map(str, self.results_read()))
            and entry.code.items() <= library().items()
            and all(has_fingerprint(Path(path), value) for path, value in (checked | entry.published).items())
        )

    def begin(self) -> Entry:
        """Until `finish`, nothing vouches for the job's outputs."""
        self.entry_path.unlink(missing_ok=True)
        library()  # as it is now, whatever is installed while the job runs
        return Entry(self._recipe(), _fingerprints([*self.users_files(), *self.results_read()]), {})

    def finish(self, entry: Entry, outputs: Iterable[Path], published: Iterable[Path]) -> None:
        entry.code, entry.outputs = library_in_use(), _fingerprints(outputs)
        entry.published, entry.finished = _fingerprints(published), time.time()
        write_text(self.entry_path, msgspec.json.format(msgspec.json.encode(entry)).decode())

    def checkpoint(self, entry: Entry) -> Path:
        """A place that outlives a kill, and that only the same job on the same content finds again."""
        state = xxh3_64_hexdigest(msgspec.json.encode([entry.recipe, entry.inputs, library()]))
        path = LEDGER / "checkpoints" / self.name / state
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in set(path.parent.iterdir()) - {path}:
            stale.unlink()
        return path

    def _recipe(self) -> str:
        script = checksum(self.scripts / f"{self.rule}.py")
        return xxh3_64_hexdigest(to_json([script, sorted(self.params.items())]))


def _fingerprints(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path): fingerprint(path) for path in paths}


def set_dates() -> None:
    """Leave `NOW` as the only input whose date can make Snakemake run a job.

    Copying a project gives its results new dates in any order. So each is made no older than what it read.
    """
    NOW.mkdir(parents=True, exist_ok=True)
    NOW.touch()
    now = NOW.stat().st_mtime_ns - 10**6  # by the file system's clock, which may be another machine's
    for missing in filterfalse(Path.exists, map(receipt, (MODEL.name, FAST_MODEL.name))):
        # A job with no output is compared with nothing, and the earlier model would pass for the new one.
        missing.touch()
        os.utime(missing, (1, 1))
    entries = filter(None, map(_read_entry, (LEDGER / "jobs").glob("*.json")))
    made: dict[str, int] = {}
    for entry in sorted(entries, key=lambda entry: entry.finished):
        earliest = max((made.get(path, 0) for path in entry.inputs), default=0)
        for path in entry.outputs:
            dated = stamp if (stamp := Path(path, ".snakemake_timestamp")).exists() else Path(path)
            date = dated.stat().st_mtime_ns if dated.exists() else earliest
            made[path] = min(max(date, earliest), now)
            if made[path] != date:
                os.utime(dated, ns=(made[path], made[path]))


def _read_entry(path: Path) -> Entry | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Entry)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def set_aside_outdated(targets: Sequence[Path]) -> list[Path]:
    """Move away what an earlier config asked for and this one does not. Returns where it was."""
    listed = LEDGER / "targets.txt"
    earlier = map(Path, listed.read_text("utf-8").splitlines()) if listed.exists() else ()
    outdated = [path for path in earlier if path not in targets and path.exists()]
    for path in outdated:
        first = place = OUTDATED / path.relative_to(RESULTS)
        place.parent.mkdir(parents=True, exist_ok=True)
        while place.is_dir():  # a model folder may hold the user's own files
            place = first.with_name(f"{place.name}~")
        path.replace(place)
    write_text(listed, "".join(f"{path}\n" for path in targets))
    return outdated
