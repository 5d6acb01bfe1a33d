"""Tags in any of the usual schemes, read as spans."""

import re
from collections.abc import Iterable, Sequence

from duanwen.text.spans import Span

TAG = re.compile(r"O|[BIMESWLU][-_]\S+")


def tags_to_spans(tags: Sequence[str]) -> list[Span]:
    """Token ranges from BIO, IOB1, BIOES, BILOU, BMES or BMEWO tags, by conlleval's chunk rules."""
    spans: list[Span] = []
    is_open = False
    for position, tag in enumerate(tags):
        if is_open and tag[0] in "IMEL" and tag[2:] == spans[-1].type:
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif tag != "O":
            spans.append(Span(position, position + 1, tag[2:]))
        is_open = tag[0] in "BIM"
    return spans


def spans_to_tags(spans: Iterable[Span], length: int) -> list[str]:
    """BIO tags for token ranges. Where two ranges share a token, the earlier one keeps it."""
    tags = ["O"] * length
    for span in spans:
        free = [position for position in range(span.start, span.end) if tags[position] == "O"]
        for position in free:
            tags[position] = f"{'B' if position == free[0] else 'I'}-{span.type}"
    return tags
