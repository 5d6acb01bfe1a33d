"""What `tag` and `link` share: the model, texts in, and results out as they come."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

import msgspec
from tqdm import tqdm

import duanwen
from duanwen.cli.batches import Batches
from duanwen.errors import DuanwenError
from duanwen.formats.name_lists import read_names
from duanwen.text.units import check_length

if TYPE_CHECKING:
    from duanwen import Entity, Model


class HasText(Protocol):
    @property
    def text(self) -> str: ...


class Line(NamedTuple):
    text: str


Record = TypeVar("Record", bound=HasText)


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def texts_of(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Line]:
    return (Line(check_length(line, f"{source}, line {number}")) for number, line in lines)


def load_model(arguments: Namespace) -> "Model":
    added: dict[str, str] = {}
    for path in arguments.add_names:
        for name, kind in read_names(path, arguments.encoding):
            if kind is None:
                raise DuanwenError(f"{path}: {name!r} has no type. After each name put a tab and its type.")
            if added.setdefault(name, kind) != kind:
                raise DuanwenError(f"{path}: {name!r} is added as {added[name]} and as {kind}. Keep one.")
    blocked = [name for path in arguments.block_names for name, _ in read_names(path, arguments.encoding)]
    return duanwen.load(arguments.model, threshold=arguments.threshold, add_names=added, block_names=blocked)


def json_line(record: HasText, entities: Sequence["Entity"], *, links: bool) -> str:
    rows = [msgspec.structs.asdict(entity) for entity in entities]
    for row in () if links else rows:
        del row["kb_id"], row["link_confidence"]
    return msgspec.json.encode({"text": record.text, "entities": rows}).decode() + "\n"


def stream(
    arguments: Namespace,
    records: Iterable[Record],
    predict: Callable[["Model", list[Record]], list[list["Entity"]]],
    render: Callable[[Record, list["Entity"]], str],
) -> None:
    batches = Batches(records, lambda record: len(record.text))
    model = load_model(arguments)
    if arguments.highlight:
        from duanwen.cli.highlight import Highlighter

        render = Highlighter(links=arguments.command == "link")
    typed = arguments.file == "-" and sys.stdin.isatty()
    with tqdm(unit=" texts", disable=typed or None) as progress:
        for batch in batches:
            lines = "".join(map(render, batch, predict(model, batch)))
            with progress.external_write_mode():
                print(lines, end="", flush=True)
            progress.update(len(batch))
