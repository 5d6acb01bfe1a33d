"""Copies of sentences with other names in them, so that taggers learn the contexts."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span
from duanwen.text.units import ALPHANUMERIC


def names_by_type(sentences: Iterable[Sentence]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for sentence in sentences:
        for span in sentence.spans:
            names[span.type].append(sentence.text[span.start : span.end])
    return dict(names)


def swap_names(sentence: Sentence, names: Sequence[dict[str, list[str]]], rng: random.Random) -> Sentence:
    """Each mention gives way to a name of its type, from one of several lists."""
    text, spans, unknown, done = "", [], [], 0
    for span in [*sorted(sentence.spans), None]:
        until = span.start if span else len(sentence.text)
        if until < done:
            continue
        text = spaced(text, sentence.text[done:until])
        shift = len(text) - until
        inside = (other for other in sentence.unknown if done <= other.start and other.end <= until)
        unknown += [Span(start + shift, end + shift, kind) for start, end, kind in inside]
        if span:
            lists = [by_type[span.type] for by_type in names if by_type.get(span.type)]
            name = rng.choice(rng.choice(lists)) if lists else sentence.text[span.start : span.end]
            text = spaced(text, name)
            spans.append(Span(len(text) - len(name), len(text), span.type))
            done = span.end
    return Sentence(text, tuple(spans), sentence.fold, tuple(unknown), synthetic="sentence")


def spaced(text: str, more: str) -> str:
    """Two Latin words must not run together."""
    return f"{text} {more}" if ALPHANUMERIC.match(text[-1:]) and ALPHANUMERIC.match(more) else text + more
