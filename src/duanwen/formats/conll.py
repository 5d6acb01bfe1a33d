"""Reading and writing CoNLL files."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.lines import read_lines
from duanwen.formats.schemes import TAG, spans_to_tags, tags_to_spans
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span
from duanwen.text.units import ALPHANUMERIC, MAX_CHARACTERS

_METADATA = re.compile(r"# id(\s|$)")
_DOMAIN = re.compile(r"\bdomain=(\S+)")
_BLANKS = re.compile(r"[ \t]+")
_NO_TAG = "_"


@dataclass
class Block:
    """One sentence of a CoNLL file."""

    line: int = 0
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    """Each token with its other columns, the tag aside."""
    tags: list[str] = field(default_factory=list)
    separator: str = " "

    @property
    def labelled(self) -> bool:
        return self.tags[0] != _NO_TAG

    @property
    def domain(self) -> str | None:
        found = _DOMAIN.search(" ".join(self.comments))
        return found[1] if found else None

    @cached_property
    def _layout(self) -> tuple[str, list[int], list[int]]:
        parts, starts, ends, length, after_word = [], [], [], 0, False
        for token, *_ in self.rows:
            is_word = ALPHANUMERIC.search(token) is not None
            parts.append(f" {token}" if is_word and after_word else token)
            length += len(parts[-1])
            starts.append(length - len(token))
            ends.append(length)
            after_word = is_word
        return "".join(parts), starts, ends

    @property
    def text(self) -> str:
        """The tokens, with a space between two Latin or digit tokens and nothing elsewhere."""
        return self._layout[0]

    def token_spans(self) -> list[Span]:
        return tags_to_spans(self.tags) if self.labelled else []

    def to_characters(self, span: Span) -> Span:
        _, starts, ends = self._layout
        return Span(starts[span.start], ends[span.end - 1], span.type)

    def sentence(self) -> Sentence:
        return Sentence(self.text, tuple(map(self.to_characters, self.token_spans())))

    def to_tokens(self, span: Span) -> Span:
        """A span that ends inside a token takes the whole of it."""
        _, starts, ends = self._layout
        return Span(bisect_right(ends, span.start), bisect_left(starts, span.end), span.type)

    def tags_for(self, spans: Iterable[Span]) -> list[str]:
        """BIO tags for character spans."""
        return spans_to_tags(map(self.to_tokens, spans), len(self.rows))

    def format(self, tags: Sequence[str]) -> str:
        lines = (self.separator.join([*row, tag]) for row, tag in zip(self.rows, tags, strict=True))
        return "\n".join([*self.comments, *lines]) + "\n\n"


def read_conll(path: StrPath, encoding: str = "utf-8", *, tags_alone: bool = False) -> Iterator[Block]:
    """Stream a file's sentences. With `tags_alone`, a file of one column holds tags and not tokens."""
    block, size = Block(), 0
    first: tuple[int, bool] | None = None
    for number, line in read_lines(path, encoding):
        if _METADATA.match(line) or line.startswith("-DOCSTART-") or not line.strip(" \t"):
            if block.rows:
                yield block
                block, size = Block(), 0
            if _METADATA.match(line):
                block.comments.append(line)
            continue
        columns = _columns(line)
        if not first and len(columns) == 1 and tags_alone:
            first = (1, True)
        first = first or (len(columns), len(columns) > 1 and columns[-1] != _NO_TAG)
        tag = columns[-1] if len(columns) > 1 or tags_alone else _NO_TAG
        size += len(columns[0]) + (ALPHANUMERIC.search(columns[0]) is not None)
        if problem := _problem(len(columns), tag, size, *first):
            raise DuanwenError(f"{path}, line {number}: {line[:60]!r} {problem}")
        if not block.rows:
            block.line, block.separator = number, "\t" if "\t" in line else " "
        block.rows.append(columns[:-1] or columns)
        block.tags.append(tag)
    if block.rows:
        yield block


def is_labelled(path: StrPath, encoding: str = "utf-8") -> bool:
    return next((block.labelled for block in read_conll(path, encoding)), False)


def read_labelled(path: StrPath, encoding: str = "utf-8") -> list[Sentence]:
    """The sentences of a file that is to be trained on."""
    blocks = list(read_conll(path, encoding))
    if not blocks or not blocks[0].labelled:
        raise DuanwenError(f"{path} has no labelled sentences. Each row needs a token and, last, its tag.")
    return [block.sentence() for block in blocks]


def _columns(line: str) -> list[str]:
    """Split on tabs and spaces only: U+3000 and its like occur as tokens."""
    columns = _BLANKS.split(line.strip(" \t"))
    # Character-level exports write a space in the text as a row that begins with one.
    is_space_token = re.match(r" [ \t]", line) and (columns[0] == _NO_TAG or TAG.fullmatch(columns[0]))
    return [" ", *columns] if is_space_token else columns


def _problem(width: int, tag: str, size: int, first_width: int, labelled: bool) -> str | None:
    if width != first_width:
        return (
            f"has {width} column{'s' * (width > 1)}, but the first row has {first_width}. Give each row one "
            "token, with no space in it, and the same columns. Only `# id` lines are comments."
        )
    if labelled and not TAG.fullmatch(tag):
        return f"ends in {tag!r}, which is not a tag. Use O, or a prefix and a type as in B-PER."
    if not labelled and tag != _NO_TAG:
        return "has a tag, but the first row has `_`. Label every row or none."
    if size > MAX_CHARACTERS:
        return f"is in a sentence of over {MAX_CHARACTERS:,} characters. Put blank lines between sentences."
    return None
