"""The `adapt` section of the config."""

from typing import Self

from pydantic import Field, model_validator

from duanwen.formats.source import Source
from duanwen.settings import Settings


class AdaptSettings(Settings):
    labelled: Source | None = None
    """A CoNLL file with a few hundred sentences from the target domain."""
    labelled_types: list[str] | None = Field(default=None, min_length=1)
    """The types that its labels cover. By default, those that occur in it."""
    unlabelled: Source | None = None
    """Raw text from the target domain, a text a line."""

    @model_validator(mode="after")
    def _types_need_labels(self) -> Self:
        if self.labelled_types and not self.labelled:
            raise ValueError("labelled_types describes the file under `labelled`, and none is given")
        return self

    @property
    def samples(self) -> list[str]:
        """The keys that name a file."""
        return [key for key in ("labelled", "unlabelled") if getattr(self, key)]
