"""What `tag` and `link` share: the model, texts in, and results out as they come."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tqdm import tqdm

import duanwen
from duanwen.cli.batches import Batches
from duanwen.errors import DuanwenError
from duanwen.formats.delimited import text_output
from duanwen.formats.lines import TextFile
from duanwen.formats.name_lists import read_names, read_typed_names
from duanwen.formats.source import Source, table_format
from duanwen.formats.tables import Table
from duanwen.formats.tagged import json_line
from duanwen.formats.tagged_tables import write_tagged
from duanwen.formats.texts import passages

if TYPE_CHECKING:
    from duanwen import Entity, Model

Predict = Callable[["Model", list[Any]], list[list["Entity"]]]
Results = Iterator[list[tuple[Any, list["Entity"]]]]


class Input(NamedTuple):
    records: Iterable[Any]
    """Each has a `text`."""
    render: Callable[[Any, Sequence["Entity"]], str] | None = None
    """For a format that is given back as itself, and not as a table."""
    table: Table | None = None

    @classmethod
    def of(cls, texts: Table | TextFile) -> "Input":
        return cls(passages(texts), None, texts if isinstance(texts, Table) else None)


def stream(arguments: Namespace, open_input: Callable[[Source, str | None], Input], predict: Predict) -> None:
    _check_output(arguments)
    # A file's faults are told before the model loads, but a pipe may keep its first line waiting.
    model = _load_model(arguments) if arguments.file == "-" else None
    given = open_input(_source(arguments), arguments.input)
    if given.render and arguments.output and table_format(arguments.output) not in (None, "json", "jsonl"):
        raise DuanwenError(f"{arguments.output} is named as a table, but this input keeps its own format.")
    if not given.render and arguments.output and not table_format(arguments.output):
        raise DuanwenError(
            f"{arguments.output} names no format. End it in .csv, .tsv, .xlsx, .parquet or .jsonl."
        )
    batches = Batches(given.records, lambda record: len(record.text))
    model = model or _load_model(arguments)
    typed = arguments.file == "-" and sys.stdin.isatty()

    def results() -> Results:
        with tqdm(unit=" texts", disable=typed or None) as progress:
            for batch in batches:
                found = list(zip(batch, predict(model, batch), strict=True))
                with progress.external_write_mode() if not arguments.output else nullcontext():
                    yield found
                progress.update(len(batch))

    _write(arguments, given, results())


def _write(arguments: Namespace, given: Input, results: Results) -> None:
    links, render = arguments.command == "link", given.render
    if arguments.output:
        # Ending by an exception removes the half-written file.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    if arguments.highlight:
        from duanwen.cli.highlight import Highlighter

        highlight = Highlighter(links=links)
        render = lambda record, entities: highlight(record.text, entities)  # noqa: E731
    elif not (render or given.table or arguments.output):
        render = lambda record, entities: json_line(record.text, entities, links=links)  # noqa: E731
    if render is None:
        rows = ([(record.cells, entities) for record, entities in batch] for batch in results)
        write_tagged(arguments.output, given.table, rows, links=links)
        return
    with text_output(arguments.output) if arguments.output else nullcontext(sys.stdout) as file:
        for batch in results:
            print("".join(render(*result) for result in batch), end="", file=file, flush=not arguments.output)


def _source(arguments: Namespace) -> Source:
    column = arguments.column
    columns = None if column is None else {"text": column}
    source = Source.of(arguments.file, arguments.encoding, columns=columns, sheet=arguments.sheet)
    return source.allow(["text"])


def _check_output(arguments: Namespace) -> None:
    if not arguments.output:
        return
    output = Path(arguments.output)
    if output.is_dir():
        raise DuanwenError(f"{output} is a folder. Give --output the name of a file.")
    if table_format(output) in ("xlsx", "parquet") and output.suffix.lower() not in (
        ".xlsx",
        ".parquet",
        ".pq",
    ):
        raise DuanwenError(f"{output} cannot be written. End the name in .xlsx or .parquet.")
    if output.exists() and not output.is_file():
        raise DuanwenError(f"{output} is not a plain file. Leave out --output to write to standard output.")
    for name in [arguments.file, *arguments.add_names, *arguments.block_names] if output.exists() else ():
        path = Path("/dev/stdin" if name == "-" else name)
        if path.exists() and path.samefile(output):
            raise DuanwenError(
                f"{output} is also an input, and would be replaced. Give --output another name."
            )


def _load_model(arguments: Namespace) -> "Model":
    added, blocked = (
        [Source.of(path, arguments.encoding) for path in paths]
        for paths in (arguments.add_names, arguments.block_names)
    )
    # Read first: `duanwen.load` imports the model's libraries, which takes a while.
    types, names = read_typed_names(added), [name.text for source in blocked for name in read_names(source)]
    return duanwen.load(arguments.model, threshold=arguments.threshold, add_names=types, block_names=names)
