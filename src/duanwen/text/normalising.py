"""Normalising: the spellings of one name become one key."""

import unicodedata
from functools import cache

import opencc
import regex

_IGNORED = regex.compile(r"[\p{Z}\p{Cc}\p{Cf}\p{Cs}\u0300-\u036f\p{Variation_Selector}]")
_NAME_DOTS = regex.compile("[•‧・∙⋅]")


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


class _Simplified(dict[int, str]):
    """One character at a time, so that a name folds the same alone and inside any sentence."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character) == "Lo":
            # A few simplified forms are traditional forms of yet another character.
            character = _converter().convert(_converter().convert(character))
        self[code] = character
        return character


class _Normalised(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = simplify(_NAME_DOTS.sub("·", _IGNORED.sub("", plain)))
        return self[code]


_SIMPLIFIED = _Simplified()
_NORMALISED = _Normalised()


def simplify(text: str) -> str:
    """Traditional characters become simplified ones, and the length stays the same."""
    return text.translate(_SIMPLIFIED)


def normalise(text: str) -> str:
    """Drop case, width, script, accents, spaces and invisible characters.

    >>> normalise("ＩＰＨＯＮＥ 13"), normalise("臺北")
    ('iphone13', '台北')
    """
    return text.translate(_NORMALISED)


_MARKS = "《》〈〉「」『』【】“”‘’\"'"


def name_key(name: str) -> str:
    """A normalised name, without the marks of a title or a quotation around it.

    >>> name_key("《紅樓夢》")
    '红楼梦'
    """
    normalised = normalise(name)
    return normalised.strip(_MARKS) or normalised
