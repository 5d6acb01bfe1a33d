"""Which encoder to use, and how much of it."""

import hashlib
import re
from pathlib import PurePath
from typing import Literal

from pydantic import Field, PositiveInt

from duanwen.settings import Settings


class EncoderSettings(Settings):
    name: str = "google-bert/bert-base-chinese"
    """A Hugging Face model name or a local folder."""
    layer: PositiveInt | Literal["last"] | None = None
    """The last layer that is kept. By default, two thirds of the way up."""
    quantize: bool = True
    """Run in 8-bit integers on the CPU. If false, run in floating point, on CUDA where there is one."""
    max_length: int = Field(default=256, ge=8)
    """Word pieces in a window. Longer text goes through overlapping windows."""

    @property
    def key(self) -> str:
        """A folder name that differs whenever the states would."""
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:8]
        return re.sub(r"[^A-Za-z0-9]+", "-", f"{PurePath(self.name).name} {digest}").strip("-")
