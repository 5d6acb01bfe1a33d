"""Users' tables, in any format: their rows, and which column has which role."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from duanwen.errors import DuanwenError
from duanwen.formats.cells import ABSENT, Row, count_in, name_in, text_of
from duanwen.formats.delimited import find_delimiter, read_delimited
from duanwen.formats.lines import TextFile, name_of
from duanwen.formats.records import holds_records, read_records
from duanwen.formats.source import Column, Source, table_format
from duanwen.settings import listed

_TITLE_ROWS, _FIRST_RECORDS = 10, 1000
_NO_COUNT = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


class Roles(NamedTuple):
    """What is asked of a table."""

    headers: Mapping[str, Sequence[str]]
    """Each role, and the headers that have it with no `columns`, besides its own name."""
    required: Sequence[str]
    advice: str
    """For a table that lacks those."""


class Table:
    """Iterates, once, over the rows below the header. Without `has_roles`, no header was found."""

    def __init__(
        self, source: Source, roles: Roles, file: TextFile | None = None, delimiter: str | None = None
    ) -> None:
        self.source = source.allow(roles.headers, typed="type" in roles.headers)
        self.format = table_format(source)
        self.header: list[Any] = []
        """Empty if there is none. That of JSON grows as keys are met."""
        self.titles: list[list[Any]] = []
        """The rows above the header."""
        self.sheet: str | None = None
        self.width = 0
        self._roles, self._unit = roles, "row"
        self._asked: dict[str, list[Column]] = {r: listed(c) for r, c in (source.columns or {}).items()}
        self._places: dict[str, list[int]] = {}
        self._first: list[Row] = []
        self._rows = self._open(file, delimiter)
        self._find_header()

    def _open(self, file: TextFile | None, delimiter: str | None) -> Iterator[Row]:
        if self.format == "xlsx":
            from duanwen.formats.workbooks import read_sheet

            self.sheet, sheet = read_sheet(self.source)
            self.width = max((len(row.cells) for row in sheet), default=0)
            return iter(sheet)
        if self.format == "parquet":
            from duanwen.formats.parquet import read_parquet

            self.header, rows = read_parquet(self.source)
            return rows
        file = file or TextFile(self.source, self.source.encoding)
        if self.format in ("json", "jsonl") or (not self.format and holds_records(file)):
            self.format = "jsonl"
            return self._records(file)
        delimiter = "\t" if self.format == "tsv" else delimiter or find_delimiter(file)
        self.format, self._unit = "csv", "line"
        return read_delimited(file, delimiter)

    def _records(self, file: TextFile) -> Iterator[Row]:
        known: set[str] = set()
        for number, value, where in read_records(file):
            self._unit = where.split()[-2]
            if isinstance(value, str):
                value = {self._roles.required[-1]: value}
            if not isinstance(value, dict):
                raise DuanwenError(f"{where}: a row is one whole JSON object, and this is {value!r:.60}.")
            if not known.issuperset(value):
                self.header += [key for key in value if key not in known]
                known.update(value)
                self._places = self._match(self.header)
            yield Row(number, [value.get(key, ABSENT) for key in self.header])

    def _find_header(self) -> None:
        columns = list(chain(*self._asked.values()))
        if self.format == "jsonl":
            while not self._places and len(self._first) < _FIRST_RECORDS and (row := next(self._rows, None)):
                self._first.append(row)
        elif self.format == "parquet" or (columns and all(isinstance(column, int) for column in columns)):
            self._first = list(islice(self._rows, 1))
            self._places = self._match(self.header)
        else:
            for row in islice(self._rows, _TITLE_ROWS + 1):
                # A title fills fewer cells than a header does. Otherwise this is a row of data.
                is_first = columns or all(_filled(above) < _filled(row) for above in self._first)
                if is_first and (places := self._match(row.cells)):
                    self.header, self.titles = row.cells, [above.cells for above in self._first]
                    self._places, self._first = places, []
                    break
                self._first.append(row)
        self.width = max(self.width, len(self.header))
        widest = max([self.width, *(len(row.cells) for row in self._first)])
        if self._first and any(isinstance(column, int) and column > widest for column in columns):
            self._places = {}

    def _match(self, header: Sequence[Any]) -> dict[str, list[int]]:
        """Each role's places, or nothing if a column that is needed is not there."""
        exact = [name_in(cell) for cell in header]

        def find(column: Column) -> list[int]:
            if isinstance(column, int):
                return [column - 1]
            found = [place for place, name in enumerate(exact) if name == column.strip()]
            return found or [p for p, name in enumerate(exact) if name.lower() == column.strip().lower()]

        found = {role: [find(column) for column in columns] for role, columns in self._asked.items()}
        taken = {place for columns in found.values() for places in columns for place in places}
        for role, others in self._roles.headers.items():
            usual = [places for name in (role, *others) if (places := find(name)) and places[0] not in taken]
            if usual and role not in found:
                found[role] = usual if role in ("aliases", "description") else usual[:1]
        if not all(chain(*found.values())) or not all(role in found for role in self._roles.required):
            return {}
        if twice := next((places for places in chain(*found.values()) if len(places) > 1), None):
            raise DuanwenError(
                f"{self.name} has {len(twice)} columns {exact[twice[0]]!r}. Rename all but one."
            )
        return {role: list(chain(*columns)) for role, columns in found.items()}

    @property
    def name(self) -> str:
        return name_of(self.source)

    @property
    def has_roles(self) -> bool:
        return bool(self._places)

    def has(self, role: str) -> bool:
        return role in self._places

    def unused(self) -> list[str]:
        """The headers of the columns that have no role, ids aside."""
        used = set(chain(*self._places.values()))
        others = (name_in(cell) for place, cell in enumerate(self.header) if place not in used)
        return [name for name in others if name.lower() not in ("", "id")]

    def peek(self, count: int) -> list[Row]:
        self._first += islice(self._rows, max(count - len(self._first), 0))
        return self._first[:count]

    def assign(self, **places: int) -> None:
        """Give roles to the columns of a table that has no header, counting from 0."""
        self._places = {role: [place] for role, place in places.items()}

    def skip_first(self) -> None:
        del self._first[0]

    def require_roles(self) -> "Table":
        """An empty file needs none."""
        if not self._places and (self.header or any(map(_filled, self._first))):
            asked = list(chain(*self._asked.values()))
            rest = [role for role in self._roles.required if role not in self._asked]
            raise self.unclear(f"lacks a header with {' and '.join(map(repr, asked + rest))}")
        return self

    def unclear(self, fault: str) -> DuanwenError:
        cells = self.header or max(self._first[:_TITLE_ROWS], key=_filled).cells
        shown = ", ".join(repr(text_of(cell)[:30]) for cell in cells[:30])
        start = "Its columns are" if self.header else "It begins with"
        return DuanwenError(f"{self.name} {fault}. {start} {shown}. {self._roles.advice}")

    def __iter__(self) -> Iterator[Row]:
        rows = chain(self._first, self._rows)
        if self.format != "csv" or not self.header:
            return rows
        # A blank line is a row only where one empty cell would look the same.
        return (self.fit(row) for row in rows if self.width == 1 or row.cells != [""])

    def fit(self, row: Row) -> Row:
        """Make a row as wide as the header or, with none, as the first row."""
        self.width = max(self.width, len(self.header)) or len(row.cells)
        if len(row.cells) == self.width:
            return row
        if any(map(name_in, row.cells[self.width :])):
            raise DuanwenError(
                f"{self.where(row)} has {len(row.cells)} cells, and the table {self.width} columns. "
                "Put quotes around a cell that holds the separator."
            )
        filler = ABSENT if self.format == "jsonl" else "" if self.format == "csv" else None
        return Row(row.number, (row.cells + [filler] * self.width)[: self.width])

    def cells(self, row: Row, role: str) -> list[Any]:
        return [row.cells[place] for place in self._places.get(role, ()) if place < len(row.cells)]

    def cell(self, row: Row, role: str) -> Any:
        cell = (self.cells(row, role) or [None])[0]
        if isinstance(cell, list | dict):
            raise DuanwenError(
                f"{self.where(row)}: the {role} is {text_of(cell)[:60]}, and not one value. Give each row "
                'an object of its own, as pandas does with to_json(orient="records").'
            )
        return cell

    def popularity(self, row: Row) -> float:
        cell = self.cell(row, "popularity")
        if (count := count_in(cell)) is None and name_in(cell).lower() not in _NO_COUNT:
            raise DuanwenError(
                f"{self.where(row)}: the popularity {text_of(cell)[:40]!r} is not a count such as 12500. "
                "Correct it, or leave the cell empty."
            )
        return count or 0.0

    def place(self, number: int) -> str:
        return f"{self._unit} {number}"

    def where(self, row: Row) -> str:
        return f"{self.name}, {self.place(row.number)}"


def is_blank(row: Row) -> bool:
    return not any(map(name_in, row.cells))


def _filled(row: Row) -> int:
    """A comment counts as empty."""
    is_comment = row.cells and text_of(row.cells[0]).startswith("# ")
    return 0 if is_comment else sum(bool(name_in(cell)) for cell in row.cells)
