"""Labels' offsets, counted as their tool counts them, as code points."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from duanwen.errors import DuanwenError
from duanwen.text.spans import Span
from duanwen.text.units import Text

CODE_POINTS, UTF_16, GRAPHEMES = "code points", "UTF-16 units", "grapheme clusters"

_EMOJI = regex.compile(r"\p{Extended_Pictographic}")
_COUNTS_DIFFER = regex.compile(r"[\U00010000-\U0010ffff\p{M}\u200d\r]")


class Label(NamedTuple):
    start: int
    end: int
    type: str
    mention: str | None = None


def locate(text: str, labels: Sequence[Label], counting: str, where: str) -> list[Span]:
    """A label with a mention is wherever one way of counting finds that; the others go by `counting`."""
    spans, readers = [], {way: _reader(text, way) for way in (counting, CODE_POINTS, UTF_16)}
    for label in labels:
        if label.mention is None:
            span = readers[counting](label)
        else:
            found = filter(None, (read(label) for read in readers.values()))
            span = next((s for s in found if _same(text[s.start : s.end], label.mention)), None)
        if not span:
            raise DuanwenError(f"{where}: {_problem(text, label)}")
        spans.append(span)
    return spans


def is_in_doubt(text: str, labels: Sequence[Label]) -> bool:
    """Whether the way of counting matters, with no mention to say which it is."""
    readers = [_reader(text, way) for way in (CODE_POINTS, UTF_16, GRAPHEMES)]
    return any(label.mention is None and len({read(label) for read in readers}) > 1 for label in labels)


def best_counting(doubtful: Sequence[tuple[str, Sequence[Label]]], names: Iterable[str], usual: str) -> str:
    """The way of counting that fits a file best. `names` are its mentions that are in no doubt."""
    known = set(names)

    def faults(counting: str) -> tuple[int, int]:
        impossible = odd = 0
        for raw, labels in doubtful:
            text = Text(raw)
            starts, ends = set(text.starts), set(text.ends)
            for span in map(_reader(raw, counting), labels):
                if span:
                    name = raw[span.start : span.end].rstrip()
                    odd += span.start not in starts or span.start + len(name) not in ends
                    odd += bool(_EMOJI.search(name)) - (name in known)
                impossible += not span
        return impossible, odd

    return min((usual, CODE_POINTS, UTF_16, GRAPHEMES), key=faults)


def _reader(text: str, counting: str) -> Callable[[Label], Span | None]:
    """Gives None for a label that is empty, is outside the text, or cuts a character."""
    places: dict[int, int] | range = range(len(text) + 1)
    if counting == UTF_16 and _COUNTS_DIFFER.search(text):
        units = accumulate((1 + (character > "\uffff") for character in text), initial=0)
        places = dict(zip(units, places, strict=True))
    elif counting == GRAPHEMES and _COUNTS_DIFFER.search(text):
        places = dict(enumerate(accumulate(map(len, regex.findall(r"\X", text)), initial=0)))

    def read(label: Label) -> Span | None:
        fits = label.start < label.end and label.start in places and label.end in places
        return Span(places[label.start], places[label.end], label.type) if fits else None

    return read


def _same(found: str, mention: str) -> bool:
    """Label Studio saves a mention as the page shows it, with a line break as a backslash and `n`."""
    return found == mention or found.split() == mention.replace("\\n", " ").split()


def _problem(text: str, label: Label) -> str:
    start, end, kind, mention = label
    if mention is None:
        problem = f"the {kind} label from {start} to {end} is no part of the text's {len(text)} characters."
    else:
        at = text.find(mention)
        problem = (
            f"the mention {mention!r} is not at {start} to {end}, where the text has {text[start:end]!r}. "
        )
        problem += f"It starts at {at}." if at >= 0 else "It is not in the text."
    return f"{problem} Correct the offsets: they count from 0, and only CLUENER's include the end."
