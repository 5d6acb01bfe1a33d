"""Labels, from characters and type names to units and type numbers."""

from collections.abc import Iterable, Sequence

from duanwen.errors import DuanwenError
from duanwen.text.keys import MAX_SPAN_UNITS, MAX_TYPES, Spans
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span
from duanwen.text.units import Text


def types_of(sentences: Iterable[Sentence]) -> list[str]:
    types = sorted({span.type for sentence in sentences for span in sentence.spans})
    if not 0 < len(types) <= MAX_TYPES:
        raise DuanwenError(
            f"The training data has {len(types)} types of entity, and there must be 1 to {MAX_TYPES}. "
            "Check that it has spans or, as CoNLL, tags such as B-PER in the last column."
        )
    return types


def is_reachable(text: Text, span: Span) -> bool:
    """Whether a model could give exactly this span: it begins and ends on units, and is not too long."""
    start, end = text.to_units(span.start, span.end)
    return 0 < end - start <= MAX_SPAN_UNITS and text.to_characters(start, end) == span[:2]


def unit_spans(texts: Sequence[Text], spans: Iterable[Iterable[Span]], types: Sequence[str]) -> Spans:
    """Each text's spans, less those that no tagger could give: invisible, overlong or of another type."""
    numbers = {name: number for number, name in enumerate(types)}
    rows = []
    for sentence, (text, group) in enumerate(zip(texts, spans, strict=True)):
        for span in group:
            start, end = text.to_units(span.start, span.end)
            if 0 < end - start <= MAX_SPAN_UNITS and span.type in numbers:
                rows.append((sentence, start, end, numbers[span.type]))
    return Spans.from_rows(rows)
