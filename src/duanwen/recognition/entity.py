"""What a model returns."""

import msgspec


class LexiconEntry(msgspec.Struct):
    name: str
    """The normalised name."""
    types: list[str]
    hints: dict[str, float]
    """The types that the name's qualifiers suggest, with their shares."""
    sources: list[str]


class Evidence(msgspec.Struct):
    votes: float = 0.0
    """The share of the taggers that found the entity."""
    probability: float = 0.0
    """Their mean probability for it."""
    lexicon: list[LexiconEntry] = []
    templates: list[str] = []
    sources: list[str] = []
    """Who proposed it: taggers, lexicon, training, templates or user."""


class Entity(msgspec.Struct):
    """`text` is the caller's string from `start` to `end`, counted in code points."""

    start: int
    end: int
    text: str
    type: str
    confidence: float
    evidence: Evidence
    kb_id: str | None = None
    """Set by `link`, where None stands for NIL."""
    link_confidence: float | None = None
