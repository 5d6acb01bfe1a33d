"""A trained tagger's folder: `tagger.json`, `tagger.onnx` and, if it was fine-tuned, `encoder/`."""

from pathlib import Path

import msgspec

from duanwen.recognition.tagger.settings import Decoder, Input

TRAINING_WEIGHTS = "weights.safetensors"
"""Only further training reads this file."""


class TaggerInfo(msgspec.Struct, frozen=True):
    variant: str
    fold: int
    types: list[str]
    inputs: list[Input]
    decoder: Decoder
    encoder: str | None
    """The key of the shared encoder that it reads, if it reads one."""
    training_lexicon: bool
    characters: list[str]
    transitions: list[list[float]]

    @staticmethod
    def read(folder: Path) -> "TaggerInfo":
        return msgspec.json.decode((folder / "tagger.json").read_bytes(), type=TaggerInfo)
