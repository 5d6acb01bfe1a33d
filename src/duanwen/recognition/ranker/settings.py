"""How candidates are scored and chosen."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from duanwen.settings import Settings

Method = Literal["lightgbm", "paper", "vote", "mean"]


class Boosting(Settings):
    rounds: PositiveInt = 300
    """At most. Training stops when a fifth of the training rows, held aside, gains no more."""
    learning_rate: PositiveFloat = 0.12
    num_leaves: int = Field(default=31, ge=2)
    max_depth: PositiveInt = 8


class RankerSettings(Settings):
    method: Method = "lightgbm"
    """`lightgbm` sees all features, and `paper` only OPDAI's. With no ranker, confidence is the
    taggers' share of votes (`vote`) or their mean probability (`mean`)."""
    threshold: float | None = Field(default=None, ge=0, le=1)
    """The confidence that an entity must exceed. By default, the best one out of fold."""
    boosting: Boosting = Boosting()
