"""Normalising: the spellings of one name become one key.

A model's tables are keyed so, and it must go on normalising as it did in training. So its folder has its own
`Normaliser`, which is in force while the model runs.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

import msgspec
import regex

from duanwen.text import script

_IGNORED = regex.compile(r"[\p{Z}\p{Cc}\p{Cf}\p{Cs}\u0300-\u036f\p{Variation_Selector}]")
_NAME_DOTS = regex.compile("[•‧・∙⋅]")
_MARKS = "《》〈〉「」『』【】“”‘’\"'"
_HAN = (*range(0x2E80, 0xA000), *range(0xF900, 0xFB00), *range(0x20000, 0x34000))


class _Translation(dict[int, str]):
    """For `str.translate`, filled as characters are met."""

    def __init__(self, change: Callable[[str], str]) -> None:
        self._change = change

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._change(chr(code)))


class _Table(msgspec.Struct):
    """The contents of `normalising.json`. See `script`."""

    characters: dict[str, str]
    two_way: dict[str, str]
    pairs: dict[str, bool]


class Normaliser:
    def __init__(
        self,
        simplified: Callable[[str], str],
        two_way: Mapping[str, str],
        changes_in: Callable[[str], bool | None],
    ) -> None:
        self.simplified, self.plain = _Translation(simplified), _Translation(self._plain)
        self._two_way, self._changes_in = two_way, lru_cache(None)(changes_in)
        self._two_way_pattern = re.compile("|".join(two_way) or "(?!)")

    @classmethod
    def of_format_1(cls) -> "Normaliser":
        """For a model folder that has no table: OpenCC alone, a character at a time."""
        return cls(script.simplified_anywhere, {}, script.changes_in)

    @classmethod
    def load(cls, path: Path) -> "Normaliser":
        table = msgspec.json.decode(path.read_bytes(), type=_Table)
        return cls(
            lambda character: table.characters.get(character, character), table.two_way, table.pairs.get
        )

    def save(self, path: Path) -> None:
        characters = {chr(code): new for code in _HAN if (new := self.simplified[code]) != chr(code)}
        neighbours = [chr(code) for code in script.NEIGHBOURS if chr(code) not in characters]
        pairs = (pair for one in self._two_way for other in neighbours for pair in (one + other, other + one))
        words = {pair: changes for pair in pairs if (changes := self._changes_in(pair)) is not None}
        path.write_bytes(msgspec.json.encode(_Table(characters, dict(self._two_way), words)))

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """For the calling thread alone."""
        token = _IN_FORCE.set(self)
        try:
            yield
        finally:
            _IN_FORCE.reset(token)

    def in_words(self, text: str) -> str:
        """Change the characters that depend on their neighbours. The length stays the same."""
        return self._two_way_pattern.sub(self._in_word, text)

    def _in_word(self, match: re.Match[str]) -> str:
        text, at = match.string, match.start()
        verdicts = {self._changes_in(text[max(at - 1, 0) : at + 1]), self._changes_in(text[at : at + 2])}
        return self._two_way[match[0]] if verdicts - {None} == {True} else match[0]

    def _plain(self, character: str) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
        return _NAME_DOTS.sub("·", _IGNORED.sub("", plain)).translate(self.simplified)


_INSTALLED = Normaliser(script.simplified, script.TWO_WAY, script.changes_in)
_IN_FORCE = ContextVar("normaliser", default=_INSTALLED)
normaliser = _IN_FORCE.get


def simplify(text: str) -> str:
    """Traditional characters become simplified ones, and the length stays the same."""
    current = normaliser()
    return current.in_words(text.translate(current.simplified))


def normalise(text: str) -> str:
    """Drop case, width, script, accents, spaces and invisible characters.

    >>> normalise("ＩＰＨＯＮＥ 13"), normalise("臺北")
    ('iphone13', '台北')
    """
    current = normaliser()
    return current.in_words(text.translate(current.plain))


def name_key(name: str) -> str:
    """A normalised name, without the marks of a title or a quotation around it.

    >>> name_key("《紅樓夢》")
    '红楼梦'
    """
    normalised = normalise(name)
    return normalised.strip(_MARKS) or normalised
