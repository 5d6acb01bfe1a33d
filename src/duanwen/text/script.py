"""Which Chinese characters count as one, by the installed OpenCC. A model folder stores the answers."""

import unicodedata
from functools import cache
from typing import Any

# Text copied from a PDF has radicals in the place of characters. These are Unicode's equivalents for the
# block from U+2E80 on, which NFKD leaves alone.
_EQUIVALENTS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
RADICALS = {chr(code): character for code, character in enumerate(_EQUIVALENTS, 0x2E80)}

TWO_WAY = {"乾": "干", "著": "着"}
"""Simplified script has these too, as in 乾隆 and 著名. They change only in a word, as in 乾杯 and 看著."""
NEIGHBOURS = range(0x4E00, 0xA000)
"""The characters that can make a word with them."""


@cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name).convert


def simplified_anywhere(character: str) -> str:
    """A few simplified forms are traditional forms of yet another character."""
    convert = _converter("t2s")
    return convert(convert(character)) if unicodedata.category(character) == "Lo" else character


def simplified(character: str) -> str:
    return character if character in TWO_WAY else simplified_anywhere(RADICALS.get(character, character))


def changes_in(pair: str) -> bool | None:
    """Whether one of `TWO_WAY` changes beside a simplified character, or None if the two make no word."""
    import rjieba

    if len(pair) != 2 or not all(ord(character) in NEIGHBOURS for character in pair):
        return None
    other, taiwanese = pair.translate(str.maketrans(TWO_WAY)), _converter("s2tw")
    if not TWO_WAY.keys().isdisjoint(_converter("tw2s")(taiwanese(pair))):
        return False
    is_word, other_is_word = (len(rjieba.cut(form, False)) == 1 for form in (pair, other))
    if other_is_word and not TWO_WAY.keys().isdisjoint(taiwanese(other)):
        return True
    return False if is_word else None
