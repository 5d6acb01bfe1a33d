"""Which templates are kept."""

from pydantic import Field, PositiveInt

from duanwen.settings import Settings


class TemplateSettings(Settings):
    min_support: int = Field(default=3, ge=2)
    """Different sentences that must share a template."""
    min_literal: PositiveInt = 2
    """Characters, punctuation aside, that a template must have outside its slots."""
    from_predicted_text: bool = False
    """Also mine each file being predicted, from the taggers' vote. Those templates serve that file only."""
