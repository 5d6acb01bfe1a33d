"""One pass over a Wikidata JSON dump, in constant memory, into a table of all its items.

The table depends on the languages alone, so types and name lists can change without another pass.
"""

import logging
import multiprocessing
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import cycle
from mmap import mmap
from time import monotonic
from typing import NamedTuple

import pyarrow as pa

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.streams import read_blocks
from duanwen.knowledge import tables
from duanwen.knowledge.entities import EntityParser

logger = logging.getLogger(__name__)

BLOCK_BYTES = 4 << 20
MAX_LINE_BYTES = 256 << 20

_PADDING = b" \t\r,[]\xef\xbb\xbf"  # what may stand around an entity on its line
_PROGRESS_SECONDS = 60

_parser = cache(EntityParser)
_rings: list[mmap] = []  # in a worker, the memory that it shares with the reader


class _Parsed(NamedTuple):
    rows: pa.RecordBatch
    lines: int
    """Lines read, which is the position of the broken one if there is a problem."""
    problem: str | None


def read_dump(source: StrPath, output: StrPath, *, languages: Sequence[str], threads: int = 1) -> None:
    """Write a dump's items to `output`, as `tables.ENTITIES`, in the dump's order."""
    ends: list[bytes] = []
    parsed = _parse_all(_whole_lines(source, ends), tuple(languages), threads)
    items = tables.write_table(output, tables.ENTITIES, tables.row_groups(_checked(parsed, source)))
    opens, closes = ends[0].startswith(b"["), ends[1].endswith(b"]")
    if opens != closes:
        # Another part may have the other bracket, so this is only noted for `check_whole`.
        with tables.open_table(output) as table:
            groups = map(table.read_row_group, range(table.num_row_groups))
            tables.write_table(output, tables.ENTITIES, groups, metadata={"[" if opens else "]": str(source)})
    logger.info("%s: %s items", source, f"{items:,}")
    if not items:
        logger.warning("%s holds no items. The dump of items is the one named `latest-all`.", source)


def check_whole(parts: Sequence[StrPath]) -> None:
    """Refuse the tables of dumps that open an array and, all taken together, do not close it."""
    notes = []
    for part in parts:
        with tables.open_table(part) as table:
            notes.append(table.schema_arrow.metadata)
    unclosed = [note[b"["].decode() for note in notes if b"[" in note]
    if len(unclosed) > sum(b"]" in note for note in notes):
        raise DuanwenError(
            f"{' or '.join(unclosed)} is cut short: it opens with [ and no ] follows its last line. Copy or "
            "download it again or, if you cut it yourself, add a line with ]."
        )


def _whole_lines(source: StrPath, ends: list[bytes]) -> Iterator[bytes]:
    """Blocks that end where a line does. At the end, `ends` has how the file begins and how it ends."""
    rest = first = last = b""
    for block in read_blocks(source, BLOCK_BYTES):
        first = first or block[:1000].lstrip(b" \t\r\n\xef\xbb\xbf")
        last = block[-1000:].rstrip() or last
        if end := block.rfind(b"\n") + 1:
            yield b"".join((rest, memoryview(block)[:end]))
            rest = block[end:]
        elif len(rest := rest + block) > MAX_LINE_BYTES:
            raise DuanwenError(
                f"{source} has a line of over {MAX_LINE_BYTES >> 20} MB. A Wikidata dump has one entity a "
                "line: convert the file with `jq -c '.[]'`."
            )
    ends += first, last
    yield rest + b"\n"


def _parse(block: bytes, languages: tuple[str, ...]) -> _Parsed:
    parse = _parser(languages).parse
    view = memoryview(block)
    rows, lines, problem = [], 0, None
    position = 0
    while position < len(block):
        start, end = position, block.index(b"\n", position)
        position = end + 1
        lines += 1
        while start < end and block[start] in _PADDING:
            start += 1
        while start < end and block[end - 1] in _PADDING:
            end -= 1
        try:
            if start < end and (row := parse(view[start:end])):
                rows.append(row)
        except ValueError as error:
            problem = str(error)
            break
    return _Parsed(tables.from_rows(rows, tables.ENTITIES), lines, problem)


def _parse_all(blocks: Iterable[bytes], languages: tuple[str, ...], threads: int) -> Iterator[_Parsed]:
    if threads == 1:
        yield from (_parse(block, languages) for block in blocks)
        return
    # Blocks reach the workers through a ring of shared memory: a pipe is slower than two of them parse.
    slots, room = 2 * threads, 2 * BLOCK_BYTES
    # Forked, since a spawned worker would run the calling Snakemake script again.
    fork = multiprocessing.get_context("fork")
    with mmap(-1, slots * room) as ring, ProcessPoolExecutor(threads, fork, _rings.append, (ring,)) as pool:
        pending: deque[Future[_Parsed]] = deque()
        for start, block in zip(cycle(range(0, len(ring), room)), blocks):
            if len(pending) == slots:
                yield pending.popleft().result()
            if len(block) <= room:
                place = slice(start, start + len(block))
                ring[place] = block
                pending.append(pool.submit(_parse_shared, place, languages))
            else:
                pending.append(pool.submit(_parse, block, languages))
        yield from (future.result() for future in pending)


def _parse_shared(place: slice, languages: tuple[str, ...]) -> _Parsed:
    return _parse(_rings[-1][place], languages)


def _checked(blocks: Iterable[_Parsed], source: StrPath) -> Iterator[pa.RecordBatch]:
    line, reported = 0, monotonic()
    for block in blocks:
        line += block.lines
        if block.problem:
            raise DuanwenError(
                f"{source}, line {line}: not a Wikidata entity ({block.problem}). A dump has one JSON "
                "object a line, in UTF-8. If the file is cut short, copy or download it again."
            )
        if monotonic() - reported > _PROGRESS_SECONDS:
            logger.info("%s: %s lines read", source, f"{line:,}")
            reported = monotonic()
        yield block.rows
