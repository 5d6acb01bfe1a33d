"""Name lists: a name a line, then optionally a tab and a type."""

from collections.abc import Iterator

from duanwen.errors import DuanwenError
from duanwen.files import StrPath, read_lines


def read_names(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[str, str | None]]:
    """Stream (name, type or None). `_` in a name is a space, as in Wikipedia's title dump."""
    for number, line in read_lines(path, encoding):
        name, _, rest = line.partition("\t")
        name, kind = name.strip(), rest.strip()
        if "\t" in kind or (kind and not name):
            raise DuanwenError(
                f"{path}, line {number}: {line[:80]!r} is not a name, or a name, a tab and a type. "
                "Remove the other columns, and give a name with several types a line for each."
            )
        if name and (number, name) != (1, "page_title"):
            yield name.replace("_", " "), kind or None
