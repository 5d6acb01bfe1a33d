"""What every stage's settings have in common."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """A validated, immutable section of the config that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
