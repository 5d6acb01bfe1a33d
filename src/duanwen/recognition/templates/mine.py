"""Mining templates from labels or pseudo-labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from duanwen.recognition.labels import unit_spans
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.recognition.templates.template import Template, TemplateSet
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence
from duanwen.text.units import Text

Labelled = tuple[Sequence[Text], Spans]


def mine_templates(chunks: Callable[[], Iterable[Labelled]], settings: TemplateSettings) -> list[Template]:
    """The recurring templates, the best supported first. `chunks` deals the text and its spans, twice."""
    seen = {(hash(text), template) for chunk in chunks() for text, template in _templates(*chunk)}
    support = Counter(template for _, template in seen)
    frequent = [
        template._replace(support=count)
        for template, count in support.items()
        if count >= settings.min_support
        and sum(map(str.isalnum, "".join(template.literals))) >= settings.min_literal
        and all(template.literals[1:-1])  # nothing would say where one slot ends and the next begins
    ]
    # The same words around different types say nothing about the type.
    wordings = Counter(template.literals for template in frequent)
    kept = TemplateSet(
        sorted((t for t in frequent if wordings[t.literals] == 1), key=lambda t: (-t.support, t))
    )
    proposed, right = np.zeros((2, len(kept.templates)))
    for texts, spans in chunks() if kept.templates else ():
        fills, numbers = kept.match(texts)
        np.add.at(proposed, numbers, 1)
        np.add.at(right, numbers, np.isin(fills.keys(), spans.keys()))
    precision = (right / np.maximum(proposed, 1)).tolist()
    return [t._replace(precision=p) for t, p in zip(kept.templates, precision, strict=True)]


def mine_sentences(
    sentences: Sequence[Sentence], types: Sequence[str], settings: TemplateSettings
) -> list[Template]:
    texts = [Text(sentence.text) for sentence in sentences]
    spans = unit_spans(texts, (sentence.spans for sentence in sentences), types)
    return mine_templates(lambda: [(texts, spans)], settings)


def _templates(texts: Sequence[Text], spans: Spans) -> Iterator[tuple[str, Template]]:
    for sentence, group in groupby(sorted(spans.rows()), lambda row: row[0]):
        text, rows = texts[sentence], list(group)
        cuts = [0, *(cut for _, start, end, _ in rows for cut in (start, end)), len(text)]
        if all(left <= right for left, right in pairwise(cuts)):
            literals = tuple(map(text.name, cuts[::2], cuts[1::2]))
            yield text.normalised, Template(literals, tuple(kind for *_, kind in rows))
