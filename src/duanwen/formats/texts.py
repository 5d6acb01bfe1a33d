"""Unlabelled texts: one a line, or a column of a table."""

from collections.abc import Iterator

from duanwen.formats.lines import read_lines
from duanwen.formats.source import Source
from duanwen.text.units import check_length


def read_texts(source: Source) -> Iterator[str]:
    """Stream a text for each line or row. An empty one keeps its place."""
    for number, line in read_lines(source, source.encoding):
        yield check_length(line, f"{source}, line {number}")
