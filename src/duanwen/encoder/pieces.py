"""From units to the encoder's word pieces, in overlapping windows."""

import logging
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from tokenizers import Tokenizer

from duanwen.errors import DuanwenError
from duanwen.text.units import ALPHANUMERIC, Text

logger = logging.getLogger(__name__)

_NOTABLE_UNKNOWN, _MAX_UNKNOWN = 0.25, 0.75
_SAMPLE = 2000


class EncoderInfo(msgspec.Struct, frozen=True):
    """The contents of `encoder.json`."""

    name: str
    layer: int
    dimension: int
    quantized: bool
    window: int
    """Pieces of text in a window, the special ones aside."""
    prefix: list[int]
    suffix: list[int]
    key: str = ""
    """By which taggers and linkers ask for it."""

    @staticmethod
    def read(folder: Path) -> "EncoderInfo":
        return msgspec.json.decode((folder / "encoder.json").read_bytes(), type=EncoderInfo)


class Window(NamedTuple):
    ids: list[int]
    first_unit: int
    """Counted through all the texts."""
    positions: np.ndarray
    """The piece that stands for each unit, from `first_unit` on."""


class Splitter:
    def __init__(self, folder: Path) -> None:
        self.info = EncoderInfo.read(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # `[SEP]` in a text is five signs

    def check_vocabulary(self, texts: Sequence[Text]) -> None:
        """Refuse to train on text that the encoder cannot read."""
        sample = (_spell(text)[0] for text in texts[:: len(texts) // _SAMPLE + 1])
        share = _unknown_share(self._tokenizer, sample)
        message = (
            f"The encoder {self.info.name} does not know {share:.0%} of the pieces of the training text. "
            "Set `encoder.name` to a model for the text's language, with its own tokenizer files."
        )
        if share > _MAX_UNKNOWN:
            raise DuanwenError(message)
        if share > _NOTABLE_UNKNOWN:
            logger.warning(message)

    def windows(self, texts: Sequence[Text]) -> list[Window]:
        info, windows, first_unit = self.info, [], 0
        margin = info.window // 8
        stride = info.window - 2 * margin
        for text in filter(len, texts):
            string, starts = _spell(text)
            encoding = self._tokenizer.encode(string, add_special_tokens=False)
            ids = encoding.ids or info.suffix or [0]
            ends = np.array([end for _, end in encoding.offsets])
            pieces = np.searchsorted(ends, starts, side="right").clip(max=len(ids) - 1)
            done = 0
            for begin in range(0, max(len(ids) - 2 * margin, 1), stride):
                end = begin + info.window
                until = len(pieces) if end >= len(ids) else int(np.searchsorted(pieces, end - margin))
                positions = pieces[done:until] - begin + len(info.prefix)
                windows.append(
                    Window(info.prefix + ids[begin:end] + info.suffix, first_unit + done, positions)
                )
                done = until
            first_unit += len(text)
        return windows


def _unknown_share(tokenizer: Tokenizer, strings: Iterable[str]) -> float:
    """A string that gives no piece at all counts as an unknown one."""
    unknown = {tokenizer.token_to_id(name) for name in ("[UNK]", "<unk>")} | {-1}
    encodings = (tokenizer.encode(string, add_special_tokens=False) for string in strings if string.strip())
    ids = [number for encoding in encodings for number in encoding.ids or [-1]]
    return sum(number in unknown for number in ids) / max(len(ids), 1)


def _spell(text: Text) -> tuple[str, list[int]]:
    """The string that the encoder reads, and where each unit starts in it.

    Full-width letters and digits narrow, radicals become characters, and `2 0 1 6` closes up.
    """
    parts, starts, length, previous, previous_end = [], [], 0, "", 0
    for start, end, key in zip(text.starts, text.ends, text.keys, strict=True):
        unit = text.raw[start:end]
        if not unit.isascii() and ALPHANUMERIC.match(unit):
            unit = unicodedata.normalize("NFKC", unit)
        elif "\u2e80" <= unit < "\u2fe0":
            unit = key
        if start > previous_end:
            pair = previous + unit
            if not (len(pair) == 2 and pair.isascii() and (pair.isdigit() or pair.isalpha())):
                parts.append(" ")
                length += 1
        starts.append(length)
        parts.append(unit)
        length += len(unit)
        previous, previous_end = unit, end
    return "".join(parts), starts
