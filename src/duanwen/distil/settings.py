"""The `distil` section of the config."""

from pydantic import Field, PositiveInt

from duanwen.settings import Settings


class DistilSettings(Settings):
    hidden: PositiveInt = 128
    """The width of the student."""
    epochs: PositiveInt = 4
    ratio: float = Field(default=4.0, ge=0, le=100)
    """New fragments, labelled by the full model, for each training sentence."""
