"""Name lists: tables, a name a line, the dictionaries of jieba and THUOCL, and Wikipedia's titles."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from duanwen.errors import DuanwenError
from duanwen.formats.cells import Row, count_in, name_in, names_in, refuse_loose_counts
from duanwen.formats.lines import TextFile
from duanwen.formats.source import Source, table_format
from duanwen.formats.tables import Roles, Table
from duanwen.settings import listed
from duanwen.text.normalising import normalise

logger = logging.getLogger(__name__)

MAX_TYPES = 64
"""A column with more values than this holds something other than types."""

_ROLES = Roles(
    {
        "name": ("entity", "名称", "名稱", "实体", "實體"),
        "type": ("label", "category", "类型", "類型", "类别", "類別", "分类", "分類"),
        "popularity": ("count", "frequency", "freq", "词频", "詞頻"),
        "aliases": ("alias", "别名", "別名"),
    },
    ["name"],
    "Give it a header with `name`, and `type` or `popularity` for those columns. Or, in a config, name the "
    "columns, as in `columns: {name: 商品名, type: 品类}` or, with no header, `columns: {name: 1, type: 2}`.",
)
_SAMPLE = 1000
_TYPE_CODE = re.compile(r"[A-Z][A-Z_]+")
_USUAL_TYPE = re.compile(
    r"(?i:per(?:son)?|loc(?:ation)?|org|corp|prod(?:uct)?|cw|grp|gpe|brand|company)"
    r"|人名|人物|地名|地点|机构名?|组织|公司|品牌|产品|商品|作品|歌曲|电影"
)
_ID = re.compile(r"[A-Za-z]*[-_]?\d+")
_LIKE_NAME_HEADER = re.compile(
    r"(?i)(.*[ _])?(name|brand|word|term|keyword|title)s?"
    r"|.{0,4}(名称|名稱)|(品牌|商品|公司|产品|歌曲)名?|[人地歌书姓]名|名字|关键词|词语?"
)
_LIKE_TYPE_HEADER = re.compile(
    r"(?i)(.*[ _])?(type|label|category|tag|class|kind)|.{0,4}(类型|类别|分类|类目|标签)"
)
_OTHER_SEPARATOR = re.compile(
    rf".+?(?:([,，;；|/:：])\s*\w{{1,12}}|(\s)(?:{_TYPE_CODE.pattern}|{_USUAL_TYPE.pattern}))"
)
_PART_OF_SPEECH = re.compile(r"[a-z]g?|n[rstwz]|nrt|nrfg|eng|[av][dn]|v[iq]|u[djlvz]|r[rz]|mq|df")
_DICTIONARY_ENTRY = re.compile(rf"(.+?)(?: +(\d{{1,18}}(?:\.\d+)?))?(?: +({_PART_OF_SPEECH.pattern}))?")
"""A word, then its count and its part of speech, each optional."""
_QUOTED_TITLE = re.compile(r'"((?:[^"]|"")*)"')


class Name(NamedTuple):
    text: str
    type: str | None
    popularity: float
    number: int
    """Of its line or row."""


def read_names(source: Source) -> Iterator[Name]:
    """Stream a list's names. Blank rows, and comments that begin with "# ", are passed over."""
    source.allow(_ROLES.headers, typed=True)
    file = None if table_format(source) in ("xlsx", "parquet") else TextFile(source, source.encoding)
    if file and _is_title_dump(source, file):
        names = _titles(file, source.type)
    else:
        names = _listed(Table(source, _ROLES, file, None if source.columns or table_format(source) else "\t"))
    if not (first := list(islice(names, 1))):
        logger.warning("%s holds no names.", source)
    return chain(first, names)


def read_typed_names(sources: Iterable[Source]) -> dict[str, str]:
    """Each name's one type."""
    found: dict[str, tuple[Name, Source]] = {}
    types = {}
    for source in sources:
        for name in read_names(source):
            if name.type is None:
                raise DuanwenError(
                    f"{source}, line {name.number}: {name.text!r} has no type. Put one in the next column."
                )
            first, other = found.setdefault(normalise(name.text), (name, source))
            if first.type != name.type:
                raise DuanwenError(
                    f"One name is added with two types. Keep one:\n"
                    f"  {other}, line {first.number}: {first.text!r} as {first.type}\n"
                    f"  {source}, line {name.number}: {name.text!r} as {name.type}"
                )
            types[name.text] = name.type
    return types


def _is_title_dump(source: Source, file: TextFile) -> bool:
    """By its header or name. A renamed part of one has many qualifiers, and never a space."""
    head = "\n".join(file.head)
    if source.columns or table_format(source) or "\t" in head:
        return False
    is_named = file.head[:1] == ["page_title"] or "all-titles" in Path(source).name
    return is_named or (" " not in head and len(re.findall(r"(?m)_\(.+\)$", head)) >= 10)


def _titles(file: TextFile, kind: str | None) -> Iterator[Name]:
    for number, line in file.lines():
        if line.startswith('"') and (quoted := _QUOTED_TITLE.fullmatch(line)):
            line = quoted[1].replace('""', '"')
        if (title := line.strip()) and (number > 1 or title != "page_title"):
            yield Name(title.replace("_", " "), kind, 0, number)


def _listed(table: Table) -> Iterator[Name]:
    if table.source.columns or table.header:
        table.require_roles()
        if not (table.source.columns or table.source.type or table.has("type")) and (
            others := table.unused()
        ):
            logger.warning(
                "%s is read with no types. If one of %s holds them, name it `type`.", table.name, others
            )
        return _rows(table, table.popularity)
    rows = [cells for row in table.peek(_SAMPLE) if (cells := _entry(row))]
    if rows and _heads_types(_entry(table.peek(1)[0])):
        table.skip_first()
        del rows[0]
    elif table.format == "csv" and all(len(cells) == 1 for cells in rows):
        lines = [cells[0] for cells in rows]
        if _is_dictionary(table, lines):
            return _dictionary(table)
        refuse_loose_counts(table.name, lines, "add a first line `name`")
        _check_whole_names(table, lines)
    table.assign(**_places(table, rows))
    return _bare_rows(table)


def _heads_types(cells: Sequence[str]) -> bool:
    """Beside a header for types, the one other column has the names. `label` may be a type itself."""
    return len(cells) == 2 and cells[1].lower() in {"type", *_ROLES.headers["type"]} - {"label"}


def _rows(table: Table, popularity: Callable[[Row], float]) -> Iterator[Name]:
    types: set[str] = set()
    for row in filter(_entry, table):
        cells = [table.source.type] if table.source.type else table.cells(row, "type")
        kinds = [kind for cell in cells for kind in map(name_in, listed(cell)) if kind]
        types.update(kinds)
        if len(types) > MAX_TYPES:
            raise DuanwenError(
                f"{table.where(row)}: a list has at most {MAX_TYPES} types, and {kinds[-1][:40]!r} is one "
                "more. Choose another column with `columns`, or give the whole file one `type`."
            )
        aliases = [alias for cell in table.cells(row, "aliases") for alias in names_in(cell)]
        count = popularity(row)
        for text in filter(None, [name_in(table.cell(row, "name")), *aliases]):
            for kind in kinds or [""]:
                yield Name(text, kind or None, count, row.number)


def _bare_rows(table: Table) -> Iterator[Name]:
    """With no header, each row must be like the first ones. Published lists have the odd garbled count."""
    garbled = []

    def popularity(row: Row) -> float:
        if not (cells := _entry(row))[0] or len(cells) > table.width:
            raise DuanwenError(f"{table.where(row)}: {cells!r:.80} is unlike the rows above. {_ROLES.advice}")
        if (count := count_in(name_in(table.cell(row, "popularity")) or "0")) is None:
            garbled.append(row)
        return count or 0

    yield from _rows(table, popularity)
    if garbled:
        logger.warning("%s: no count can be read. Rows like that: %d.", table.where(garbled[0]), len(garbled))


def _entry(row: Row) -> list[str]:
    """The cells up to the last that is filled, or none of a comment."""
    cells = [name_in(cell) for cell in row.cells]
    while cells and not cells[-1]:
        cells.pop()
    return [] if cells and cells[0].startswith("# ") else cells


def _places(table: Table, rows: Sequence[list[str]]) -> dict[str, int]:
    """With no header, the name comes first. After it, numbers are popularity and other values are types."""
    table.width = max([2, *map(len, rows)])
    columns = [[row[place] for row in rows if row[place:] and row[place]] for place in range(table.width)]
    counts = [place for place in range(1, table.width) if _mostly_numbers(columns[place])]
    kinds = [place for place in range(1, table.width) if place not in counts]
    if (counts, kinds) == ([1], [2]) and _mostly(_PART_OF_SPEECH, columns[2]):
        kinds = []
    names, types = columns[0], columns[kinds[0]] if kinds else []
    if len(counts) > 1 or len(kinds) > 1 or _seems_second(names, types):
        raise table.unclear("has no header that says which column holds the names")
    if names and _may_be_header(table, names, types, columns[counts[0]] if counts else []):
        raise table.unclear("begins with what may be a header, or an entry")
    places = {"name": [0], "type": kinds, "popularity": counts}
    return {role: found[0] for role, found in places.items() if found}


def _seems_second(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether the names seem to come after ids or types."""
    if not second or _mostly(_TYPE_CODE, second) or _mostly(_USUAL_TYPE, second):
        return False
    are_ids = len(set(second)) > 1 and _mostly(_ID, first)
    return are_ids or _mostly(_USUAL_TYPE, first) or len(set(first)) < len(set(second))


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) >= len(cells)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    return 2 * sum(count_in(cell) is not None for cell in cells) >= len(cells) > 0


def _may_be_header(table: Table, names: Sequence[str], types: Sequence[str], counts: Sequence[str]) -> bool:
    """A spreadsheet is taken to have one unless its first row shows otherwise. A text file seldom has one."""
    if counts:
        return count_in(counts[0]) is None
    kind, *rest = types or [""]
    if kind in rest:
        return False
    if _TYPE_CODE.fullmatch(kind):
        return names[0].isascii() and bool(_LIKE_TYPE_HEADER.fullmatch(kind))
    if _LIKE_NAME_HEADER.fullmatch(names[0]):
        return True
    if len(names) == 1 or _USUAL_TYPE.fullmatch(kind):
        return False
    if table_format(table.source) in ("csv", "xlsx") or _LIKE_TYPE_HEADER.fullmatch(kind):
        return True
    return bool(rest) and (all(map(_TYPE_CODE.fullmatch, rest)) or 1 not in Counter(rest).values())


def _is_dictionary(table: Table, lines: Sequence[str]) -> bool:
    """Whether most lines end as jieba's do. In `iPhone 13` and `iPhone 14`, the numbers may be no counts."""
    entries = [match.groups() for line in lines if (match := _DICTIONARY_ENTRY.fullmatch(line))]
    marked = [(word, tag) for word, count, tag in entries if count or (tag and not word[-1].isascii())]
    has_both = any(count and tag for _, count, tag in entries)
    if (5 if has_both else 2) * len(marked) <= len(lines):
        return False
    words = [word for word, tag in marked if not word[-1].isascii() or tag]
    if 2 * len(set(words)) <= len(marked):
        raise DuanwenError(
            f"{table.name}: in lines such as {lines[-1][:80]!r}, the end may be a count or a part of the "
            "name. Put a tab before each count. If these are whole names, add a first line `name`."
        )
    return True


def _dictionary(table: Table) -> Iterator[Name]:
    for row in table:
        if entry := _DICTIONARY_ENTRY.fullmatch(" ".join(_entry(row))):
            yield Name(entry[1], table.source.type, float(entry[2] or 0), row.number)


def _check_whole_names(table: Table, lines: Sequence[str]) -> None:
    """Refuse names that nearly all end in one mark and a word. One line may be a header."""
    found = Counter(
        match[1] or match[2] for line in lines if (match := _OTHER_SEPARATOR.fullmatch(line[-200:]))
    )
    # A separator after the first name says that they are whole.
    if table.format == "csv" and len(table.peek(1)[0].cells if lines else ()) == 1:
        for mark, count in found.most_common(1):
            is_typed = _USUAL_TYPE.fullmatch(lines[-1].rpartition(mark)[2].strip())
            if count >= max(1 if is_typed and len(lines) == 1 else 2, 0.9 * len(lines) - 1):
                raise DuanwenError(
                    f"{table.name}: in lines such as {lines[-1][:80]!r}, {mark!r} seems to separate a name "
                    "from its type. Separate them with a tab, or with a comma in a file named .csv. If these "
                    "are whole names, add a first line `name`."
                )
