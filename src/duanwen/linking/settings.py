"""The `linking` section of the config."""

from difflib import get_close_matches
from typing import Any, Literal

from pydantic import ConfigDict, Field, PositiveInt, field_validator, model_validator

from duanwen.encoder.settings import EncoderSettings
from duanwen.formats.source import Source
from duanwen.recognition.recipe import Recipe
from duanwen.settings import Settings, check_set_name

_DETECTION_DEFAULTS = {"fragments": {"ratio": 0}, "taggers": {"folds": 5}}


class PaperSettings(Settings):
    """The paper's disambiguation model."""

    hidden: PositiveInt = 128
    """The width of the character embeddings and of the BiLSTM."""
    epochs: PositiveInt = 4


class DisambiguationSettings(Settings):
    method: Literal["lightgbm", "paper"] = "lightgbm"
    """`lightgbm` ranks on a pretrained encoder's vectors. `paper` trains a BiLSTM and a regression."""
    encoder: EncoderSettings | None = None
    """By default the last layer of detection's encoder. The same settings as detection's save a pass."""
    description_length: int = Field(default=96, ge=8, le=512)
    """Characters of each entity's description that are encoded. Indexing takes time in proportion."""
    popularity: Source | None = None
    """A table of entities' ids and counts, such as page views."""
    paper: PaperSettings = PaperSettings()


class LinkingSettings(Settings):
    """Every key that is not listed here names a set: a CCKS file to be linked."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Source]

    kb: Source
    """The knowledge base: a table with `id` and `name`, or the JSON of CCKS."""
    train: Source
    """Texts with linked mentions, as CCKS JSON Lines."""
    kb_in_detection: bool = True
    """Give the base's names to mention detection as its lexicon."""
    detection: Recipe = Field(default={}, validate_default=True)
    """The recogniser that finds mentions. By default it has five folds and no fragments."""
    disambiguation: DisambiguationSettings = DisambiguationSettings()

    @field_validator("detection", mode="before")
    @classmethod
    def _fill_in_defaults(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        sections = {name: (defaults, value.get(name, {})) for name, defaults in _DETECTION_DEFAULTS.items()}
        return value | {name: a | b for name, (a, b) in sections.items() if isinstance(b, dict)}

    @model_validator(mode="before")
    @classmethod
    def _check_sets(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        # YAML reads a section whose keys are all commented out as null.
        values = {
            name: value for name, value in values.items() if value is not None or name not in cls.model_fields
        }
        for name, value in values.items():
            if name in cls.model_fields:
                continue
            if not isinstance(value, str) and not (isinstance(value, dict) and "path" in value):
                close = get_close_matches(str(name), cls.model_fields, n=1)
                advice = (
                    f"Did you mean {close[0]!r}?" if close else f"Settings: {', '.join(cls.model_fields)}."
                )
                raise ValueError(f"{name!r} is neither a setting nor the path of a file to link. {advice}")
            check_set_name(str(name))
        return values

    @property
    def sets(self) -> dict[str, Source]:
        return self.__pydantic_extra__

    @property
    def encoder(self) -> EncoderSettings | None:
        """The encoder that disambiguation reads, if any."""
        if self.disambiguation.method == "paper":
            return None
        return self.disambiguation.encoder or self.detection.encoder.model_copy(update={"layer": "last"})
