"""What a tagger is made of, and how it is trained."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, StringConstraints, field_validator

from duanwen.encoder.settings import EncoderSettings
from duanwen.settings import Settings

Input = Literal[
    "encoder",
    "characters",
    "word_sets",
    "gazetteer",
    "matches",
    "segmentation",
    "word_classes",
    "word_vectors",
    "position",
    "shape",
]
Decoder = Literal["bio", "bmewo", "pointer"]


class Variant(Settings):
    inputs: list[Input] = Field(min_length=1)
    body: Literal["bilstm", "dgcnn"] = "bilstm"
    decoder: Decoder = "bio"
    """A CRF over BIO or BMEWO tags, or start and end pointers."""
    encoder: EncoderSettings | None = None
    """Another encoder than the run's."""
    repaired: bool = False
    """Train on labels repaired by the fold taggers of the first variant."""
    training_lexicon: bool = False
    """Also predict with the lexicon cut down to the training mentions, and unite the two results."""

    @property
    def reads_vectors(self) -> bool:
        return "word_sets" in self.inputs or "word_vectors" in self.inputs


NAMED_VARIANTS = {
    "default": Variant(
        inputs=["encoder", "gazetteer", "matches", "segmentation", "word_classes", "shape"], decoder="bmewo"
    ),
    "plain": Variant(inputs=["encoder"]),
    "words": Variant(inputs=["encoder", "word_sets"]),
    "gazetteer": Variant(inputs=["encoder", "gazetteer"]),
    "both": Variant(inputs=["encoder", "word_sets", "gazetteer"]),
}


class Training(Settings):
    hidden: PositiveInt = 192
    """The width of the body."""
    dropout: float = Field(default=0.3, ge=0, lt=1)
    epochs: PositiveInt | None = None
    """By default 5, and up to 30 for a corpus too small to give 1,500 steps in five."""
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 3e-3
    fine_tune: bool = False
    """Train the encoder too: each tagger then has a copy of its own."""
    encoder_learning_rate: PositiveFloat = 2e-5


class TaggerSettings(Settings):
    folds: int = Field(default=10, ge=2, le=100)
    variants: dict[Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_]+$")], Variant] = Field(
        default={"default": NAMED_VARIANTS["default"]}, min_length=1
    )
    """A list of built-in names, or a map from your own names to variants."""
    training: Training = Training()

    @field_validator("variants", mode="before")
    @classmethod
    def _look_up_names(cls, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        if unknown := [name for name in value if str(name) not in NAMED_VARIANTS]:
            raise ValueError(f"{unknown[0]!r} is not one of {', '.join(NAMED_VARIANTS)}")
        return {name: NAMED_VARIANTS[name] for name in value}

    @field_validator("variants")
    @classmethod
    def _first_is_unrepaired(cls, variants: dict[str, Variant]) -> dict[str, Variant]:
        if next(iter(variants.values())).repaired:
            raise ValueError("the first variant repairs the labels, so it cannot itself be `repaired`")
        return variants

    def needing_vectors(self) -> str | None:
        """The name of a variant that reads word vectors, if any does."""
        return next((name for name, v in self.variants.items() if v.reads_vectors), None)
