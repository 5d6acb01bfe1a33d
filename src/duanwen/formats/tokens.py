"""From a corpus's tokens to the text that someone typed."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from duanwen.text.units import ALPHANUMERIC

HAN = regex.compile(r"\p{Han}")
_WORD = regex.compile(r"[\p{L}\p{Nd}].*[\p{L}\p{Nd}]")
_SIGNS = r"[\p{M}\p{No}\p{P}\p{S}--\u3000-\U0010ffff]*"
_OPENS_LATIN = regex.compile(rf"(?V1){_SIGNS}{ALPHANUMERIC.pattern}")
_ENDS_LATIN = regex.compile(rf"(?rV1){ALPHANUMERIC.pattern}{_SIGNS}")
_POSITIONED = regex.compile(r"(\ufffd+|\X)(\d+)")
_MEMORY = 10


class Joiner:
    """Joins one file's sentences, in order. It never looks ahead, so a pipe gives what a file does.

    Latin words and numbers have a space between them. What is in doubt is two single letters or digits:
    `1`, `5` is 15 in a corpus of characters, and two numbers in a corpus of words.
    """

    def __init__(self) -> None:
        self._spelling = 0
        """By how much such pairs have lately outnumbered whole words."""
        self._positioned = False

    def join(self, tokens: Sequence[str], typed: str | None = None) -> tuple[str, list[int], list[int]]:
        """The text, and each token's start and end. `typed` is the text, if the file gives it."""
        tokens = self._without_positions(tokens)
        text = typed if typed and "".join(typed.split()) == "".join(tokens) else self._spaced(tokens)
        starts, ends = [], [0]
        for token in tokens:
            starts.append(text.index(token, ends[-1]))
            ends.append(starts[-1] + len(token))
        return text, starts, ends[1:]

    def _spaced(self, tokens: Sequence[str]) -> str:
        gaps = {
            number
            for number, (left, right) in enumerate(pairwise(tokens), 1)
            if _OPENS_LATIN.match(right) and _ENDS_LATIN.match(left)
        }
        pairs = {number for number in gaps if len(tokens[number - 1]) == len(tokens[number]) == 1}
        words = sum(len(token) > 1 and bool(_WORD.match(token)) for token in tokens)
        self._spelling = max(-_MEMORY, min(self._spelling + len(pairs) - words, _MEMORY))
        four_in_a_row = any({number + 1, number + 2} <= pairs for number in pairs)
        spaced = gaps - pairs if self._spelling > 0 or (four_in_a_row and not words) else gaps
        return "".join(f" {token}" if number in spaced else token for number, token in enumerate(tokens))

    def _without_positions(self, tokens: Sequence[str]) -> Sequence[str]:
        """The Weibo corpus writes after each character its position in its word: `周0`, `杰1`."""
        matches = []
        for token in tokens:
            if not (match := _POSITIONED.fullmatch(token)):
                return tokens
            matches.append(match)
        characters, positions = [match[1] for match in matches], [match[2] for match in matches]
        self._positioned |= positions[0] in ("0", "1") and (
            any(map(HAN.match, characters)) or positions[:3] == ["0", "1", "2"]
        )
        return characters if self._positioned else tokens
