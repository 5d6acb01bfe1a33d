"""The `distil` section of the config."""

from pydantic import Field, PositiveInt

from duanwen.settings import Settings


class DistilSettings(Settings):
    hidden: PositiveInt = 192
    """The width of the student."""
    epochs: PositiveInt | None = None
    """By default 3, and more for a small corpus."""
    ratio: float = Field(default=6.0, ge=0, le=100)
    """New made examples for each training sentence."""
