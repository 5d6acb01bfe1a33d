"""Reading and writing CoNLL files."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.annotated import Annotated, TypeSpellings, trimmed
from duanwen.formats.lines import MAX_LINE, TextFile
from duanwen.formats.schemes import TAG, spans_to_tags, tags_to_spans
from duanwen.formats.source import COMPRESSED
from duanwen.formats.tokens import HAN, Joiner
from duanwen.text.spans import Span
from duanwen.text.units import MAX_CHARACTERS

CONLL_NAME = re.compile(rf"(?i)\.(conll\w*|bio|bioes|bmes|iob2?)({COMPRESSED})?$")

_METADATA = re.compile(r"# (id|newdoc|newpar)(\s|$)|# [\w.]+ =( |$)")
_DOMAIN = re.compile(r"\bdomain=(\S+)")
_COLUMN = re.compile(r"[^ \t]+")
"""Only tabs and spaces part columns: U+3000 and its like occur as tokens."""
_INDEX = re.compile(r"\d+([-.]\d+)?")
_FEATURE = re.compile(rf"(?i:(?<![^|])(?:ner?|name)=)({TAG.pattern})$")
_ONE_CHARACTER = re.compile(r"(\d+\s)?\S\d?(\s\S+)?")
_OTHERWISE_PARTED = re.compile(rf"\S{{1,50}}[,;|/]({TAG.pattern})")
_NO_TAG = "_"
_CONLLU_WIDTH = 10
_LONGEST_USUAL_WORD, _SENTENCES_TO_JUDGE = 3, 100


@dataclass
class Block:
    """One sentence of a CoNLL file."""

    line: int
    comments: list[str]
    tokens: list[str]
    tags: list[str]
    frames: list[tuple[str, str]]
    """What the file has before and after each tag."""
    text: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of_text(cls, text: str, number: int) -> "Block":
        """For a text that came as no CoNLL: a row for each character but spaces."""
        starts = [start for start, character in enumerate(text) if not character.isspace()]
        tokens, ends = [text[start] for start in starts], [start + 1 for start in starts]
        frames = [(f"{token} ", "") for token in tokens]
        return cls(number, [f"# id {number}"], tokens, [_NO_TAG] * len(tokens), frames, text, starts, ends)

    @property
    def labelled(self) -> bool:
        return self.tags[0] != _NO_TAG

    def token_spans(self) -> list[Span]:
        return tags_to_spans(self.tags) if self.labelled else []

    def annotated(self) -> Annotated:
        spans = (Span(self.starts[s.start], self.ends[s.end - 1], s.type) for s in self.token_spans())
        domain = _DOMAIN.search(" ".join(self.comments))
        labels = trimmed(self.text, spans) if self.labelled else None
        return Annotated(self.text, labels, f"line {self.line}", domain[1] if domain else None)

    def tags_for(self, spans: Iterable[Span]) -> list[str]:
        """BIO tags for character spans. One that ends inside a token takes the whole of it."""
        ranges = (
            Span(bisect_right(self.ends, s.start), bisect_left(self.starts, s.end), s.type) for s in spans
        )
        return spans_to_tags(ranges, len(self.tokens))

    def format(self, tags: Sequence[str]) -> str:
        """A space in a type's name would make a column, and becomes `_`."""
        rows = zip(self.frames, tags, strict=True)
        lines = (before + "_".join(tag.split()) + after for (before, after), tag in rows)
        return "\n".join([*self.comments, *lines]) + "\n\n"


def read_conll(
    path: StrPath | TextFile, encoding: str = "utf-8", *, tags_alone: bool = False
) -> Iterator[Block]:
    """Stream a file's sentences. With `tags_alone`, a file of one column holds tags and not tokens."""
    file = path if isinstance(path, TextFile) else TextFile(path, encoding)
    parser = _Parser(file.name, tags_alone)
    return _refuse_whole_sentences((parser.block(*sentence) for sentence in _sentences(file)), file.name)


def holds_conll(file: TextFile) -> bool:
    """Whether a file's first lines are tokens, and not texts."""
    lines = [line.strip() for line in file.head]
    rows = [line for line in lines if line and not _METADATA.match(line)]
    tagged = sum(map(_ends_in_tag, rows))
    spelt = sum(bool(_ONE_CHARACTER.fullmatch(row)) for row in rows)
    if _METADATA.match(next(filter(None, lines), "")) or max(tagged, spelt) * 2 > len(rows):
        return True
    short = fmean([len(HAN.findall(row)) for row in rows] or [0]) <= _LONGEST_USUAL_WORD
    if CONLL_NAME.search(file.name):
        return short or tagged > 0
    # Words alone: they come in groups, where texts have a stray blank line or one after each.
    groups = [len(group.split("\n")) for group in re.split(r"\n{2,}", "\n".join(lines).strip())]
    return (
        short and len(groups) > 1 and 2 <= fmean(groups) <= 50 and all(len(row.split()) == 1 for row in rows)
    )


class _Row(NamedTuple):
    number: int
    line: str
    columns: list[str]


def _sentences(file: TextFile) -> Iterator[tuple[list[str], list[_Row]]]:
    comments: list[str] = []
    rows: list[_Row] = []
    size = 0
    for number, line in file.lines():
        columns, is_comment = _COLUMN.findall(line), _METADATA.match(line)
        if is_comment or not columns or line.startswith("-DOCSTART-"):
            if rows:
                yield comments, rows
                comments, rows, size = [], [], 0
            if is_comment:
                comments.append(line)
        else:
            rows.append(_Row(number, line.rstrip(" \t"), columns))
            if len(rows) > MAX_CHARACTERS or (size := size + len(line)) > MAX_LINE:
                raise _too_long(f"{file.name}, line {number}")
    if rows:
        yield comments, rows


class _Parser:
    """A file's first sentence says which column is which, and the others are held to that."""

    def __init__(self, name: str, tags_alone: bool) -> None:
        self._name, self._tags_alone = name, tags_alone
        self._joiner, self._spellings, self._known = Joiner(), TypeSpellings(), {"O"}
        self._width = self._token = 0
        self._tag: int | None = None
        self._labelled = self._settled = False

    def block(self, comments: list[str], rows: list[_Row]) -> Block:
        if not self._settled:
            self._find_columns(rows)
        tokens, tags, frames, skipped = [], [], [], ""
        for row in rows:
            columns = self._columns(row)
            if self._token and self._width == _CONLLU_WIDTH and not columns[0].isdigit():
                skipped += row.line + "\n"  # a range of tokens, or an empty node
                continue
            before, tag, after = self._around_tag(row, columns)
            if tag not in self._known or not self._labelled:
                self._check_tag(row, tag)
            tokens.append(columns[self._token])
            tags.append(tag)
            frames.append((skipped + before, after))
            skipped = ""
        if not tokens:
            raise self._refusal(rows[0], "is in a sentence with no token. Number the tokens from 1.")
        frames[-1] = frames[-1][0], f"{frames[-1][1]}\n{skipped}".removesuffix("\n")
        typed = next((line[9:] for line in comments if line.startswith("# text = ")), None)
        text, starts, ends = self._joiner.join(tokens, typed)
        if len(text) > MAX_CHARACTERS:
            raise _too_long(f"{self._name}, line {rows[0].number}")
        return Block(rows[0].number, comments, tokens, tags, frames, text, starts, ends)

    def _find_columns(self, rows: list[_Row]) -> None:
        width = self._width or len(next((row for row in rows if row.line[0] not in " \t"), rows[0]).columns)
        table = list(zip(*(row.columns for row in rows if len(row.columns) == width), strict=True))
        numbered = (all(map(_INDEX.fullmatch, column)) for column in table)
        ids = next((place for place, is_id in enumerate(numbered) if not is_id), 0)
        # A sentence of numbers has them first too, and then `_`, a part of speech or its tags.
        after = set(table[ids]) if ids else set()
        varied = len(after) > 1 or any(not word.isascii() or word.istitle() for word in after)
        self._token = ids if varied and not all(map(_is_tag, after)) else 0
        self._settled = bool(self._token) or not (table and all(map(_INDEX.fullmatch, table[0])))
        if not self._width:
            if all(_OTHERWISE_PARTED.fullmatch(row.line) for row in rows):
                raise self._refusal(rows[0], "has no tab or space before its tag. Part the columns with one.")
            words, _, after_tab = (part.split() for part in rows[0].line.rpartition("\t"))
            if len(words) == len(after_tab) > 2 and all(map(TAG.fullmatch, after_tab)):
                raise self._refusal(rows[0], "is a whole sentence. Put each token and its tag on a row.")
            self._width, last = width, width - 1
            inner = [n for n in range(self._token + 1, width) if self._token and TAG.fullmatch(table[n][0])]
            self._tag = inner[-1] if inner else last
            if (last == self._token and not (self._tags_alone and width == 1)) or (
                self._token and width == _CONLLU_WIDTH and not inner
            ):
                self._tag = None
            tags = (self._around_tag(row, self._columns(row))[1] for row in rows)
            self._labelled = (
                any(tag != _NO_TAG for tag in tags) if self._tag is None else next(tags) != _NO_TAG
            )

    def _columns(self, row: _Row) -> list[str]:
        columns = row.columns
        # Corpora of characters write a space in the text as a row that lacks its token.
        if len(columns) == self._width - 1 and row.line[0] in " \t" and not self._token:
            return [" ", *columns]
        if len(columns) == self._width - 1 and self._token and re.search(r"\t ?\t|   ", row.line):
            return [*columns[: self._token], " ", *columns[self._token :]]
        if len(columns) != self._width:
            raise self._refusal(
                row,
                f"has {len(columns)} column{'s' * (len(columns) > 1)}, but the first row has {self._width}. "
                "Give each row one token, with no space in it, and the same columns. "
                "Only `# id` and `# key = value` lines are comments.",
            )
        if self._token and not _INDEX.fullmatch(columns[0]):
            raise self._refusal(
                row, "has no number first, as the rows above it do. Number every row or none."
            )
        return columns

    def _around_tag(self, row: _Row, columns: list[str]) -> tuple[str, str, str]:
        line = row.line
        if self._tag == self._width - 1:
            return line[: -len(columns[-1])], columns[-1], ""
        if self._tag is not None:
            start, end = list(_COLUMN.finditer(line))[self._tag - self._width].span()
            return line[:start], line[start:end], line[end:]
        if self._width == self._token + 1:
            return line + ("\t" if "\t" in line else " "), _NO_TAG, ""
        # CoNLL-U keeps a tag among the features of its last column.
        features, position = columns[-1].split("|"), len(line) - len(columns[-1])
        for feature in features:
            if found := _FEATURE.match(feature):
                return line[: position + found.start(1)], found[1], line[position + len(feature) :]
            position += len(feature) + 1
        before = line[:-1] if features == [_NO_TAG] else f"{line}|"
        return f"{before}NER=", "O" if self._labelled else _NO_TAG, ""

    def _check_tag(self, row: _Row, tag: str) -> None:
        if not self._labelled:
            if tag != _NO_TAG:
                raise self._refusal(row, "has a tag, but the first row has `_`. Label every row or none.")
        elif TAG.fullmatch(tag):
            self._spellings.check(tag[2:], f"{self._name}, line {row.number}")
            self._known.add(tag)
        else:
            raise self._refusal(
                row, f"ends in {tag!r}, which is not a tag. Use O, or a prefix and a type as in B-PER."
            )

    def _refusal(self, row: _Row, problem: str) -> DuanwenError:
        return DuanwenError(f"{self._name}, line {row.number}: {row.line[:60]!r} {problem}")


def _refuse_whole_sentences(blocks: Iterable[Block], name: str) -> Iterator[Block]:
    """A tool that cuts tokens at spaces leaves Chinese whole, and spreads a label over all of it."""
    judged: list[tuple[int, str] | None] = []

    def judge() -> None:
        if len(whole := list(filter(None, judged))) * 2 > len(judged):
            raise DuanwenError(
                f"{name}, line {whole[0][0]}: {whole[0][1][:60]!r} is one token, as are most of the file's "
                "sentences, so the tags do not say where the entities are. Label Studio's CoNLL export does "
                "this to Chinese. Export JSON instead."
            )

    for block in blocks:
        if len(judged) < _SENTENCES_TO_JUDGE and block.token_spans() and HAN.search(block.text):
            sizes = {token: size for token in block.tokens if (size := len(HAN.findall(token)))}
            longest = max(sizes, key=sizes.__getitem__)
            cut_at_spaces = len(sizes) == 1 or block.frames[0][0].endswith(" -X- _ ")
            is_whole = cut_at_spaces and fmean(sizes.values()) > _LONGEST_USUAL_WORD
            judged.append((block.line, longest) if is_whole else None)
            if len(judged) == _SENTENCES_TO_JUDGE:
                judge()
        yield block
    judge()


def _is_tag(column: str) -> bool:
    return column == _NO_TAG or bool(TAG.fullmatch(column))


def _ends_in_tag(line: str) -> bool:
    *before, last = line.split()
    return _is_tag(last) if before else bool(_OTHERWISE_PARTED.fullmatch(last))


def _too_long(where: str) -> DuanwenError:
    return DuanwenError(
        f"{where}: a sentence of over {MAX_CHARACTERS:,} characters. Put blank lines between sentences."
    )
