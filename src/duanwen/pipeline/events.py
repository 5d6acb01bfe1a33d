"""What Snakemake and its jobs tell the driver.

A job may be on another node, so each process appends JSON lines to a file of its own, in a folder under the
logs that the driver names in the environment. Under plain `snakemake` there is none, and nothing is sent.
"""

import logging
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

FOLDER_VARIABLE = "DUANWEN_EVENTS"
MAIN = "snakemake"


class _Event(msgspec.Struct, tag=True):
    pass


class Planned(_Event):
    """What the config asks for. The scores are paths, by the name of their set."""

    scores: dict[str, str]
    link_scores: dict[str, str]
    tasks: list[str]
    targets: list[str] = []


class Due(_Event):
    """A job whose results no longer hold."""

    name: str
    reason: str


class Started(_Event):
    """Snakemake is to run jobs, and was not merely asked a question."""


class Counted(_Event):
    jobs_by_rule: dict[str, int]


class Submitted(_Event):
    number: int
    rule: str
    name: str
    files: list[str]
    """Its logs, then its outputs."""


class Ended(_Event):
    number: int
    succeeded: bool


class Began(_Event):
    """A job has left the queue."""


class Advanced(_Event):
    """A `Progress`. Importing that would make its code part of what every result was made from."""

    label: str
    share: float
    seconds_left: float | None


class Noted(_Event):
    message: str


class Warned(_Event):
    message: str


class Failed(_Event):
    message: str


Event = Planned | Due | Started | Counted | Submitted | Ended | Began | Advanced | Noted | Warned | Failed
_DECODER = msgspec.json.Decoder(Event)


def job_name(rule: str, wildcards: Mapping[str, str]) -> str:
    telling = (value for key, value in sorted(wildcards.items()) if (key, value) != ("task", "recognition"))
    return " ".join([rule, *telling])


def send(event: Event, sender: str = MAIN) -> None:
    if folder := os.environ.get(FOLDER_VARIABLE):
        # No job should fail for the sake of the display, which may be gone.
        with suppress(OSError, UnicodeError), Path(folder, f"{sender}.jsonl").open("ab") as file:
            file.write(msgspec.json.encode(event) + b"\n")


class Forwarder(logging.Handler):
    """Sends the library's progress and warnings."""

    def __init__(self, sender: str = MAIN) -> None:
        super().__init__()
        self._sender = sender

    def emit(self, record: logging.LogRecord) -> None:
        if progress := getattr(record, "progress", None):
            send(Advanced(*progress), self._sender)
        elif record.levelno == logging.INFO:
            send(Noted(record.getMessage()), self._sender)
        elif record.levelno == logging.WARNING:
            send(Warned(record.getMessage()), self._sender)


class Inbox:
    def __init__(self, folder: Path) -> None:
        self._folder, self._offsets = folder, Counter[str]()

    def read(self, sender: str) -> list[Event]:
        """The events since the last call. A line that is still being written waits for the next."""
        events = []
        with suppress(OSError), (self._folder / f"{sender}.jsonl").open("rb") as file:
            file.seek(self._offsets[sender])
            for line in file.read().split(b"\n")[:-1]:
                self._offsets[sender] += len(line) + 1
                with suppress(msgspec.DecodeError):  # torn by a kill or a full disk
                    events.append(_DECODER.decode(line))
        return events
