"""Which encoding a file is read in."""

import codecs
import re

from chardetng_py import EncodingDetector

from duanwen.files import StrPath
from duanwen.formats.source import Source

_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_CHINESE = {"gb18030": "gb18030", "big5": "cp950"}
_WIDE = re.compile("[\u2000-\uffff]")


def choose_encoding(path: StrPath, start: bytes, default: str) -> str:
    """A `Source`'s own `encoding` is obeyed.

    `default` is set for many files at once, so it gives way to a file that shows itself to be Unicode.
    """
    if isinstance(path, Source) and "encoding" in path.model_fields_set:
        return path.encoding
    if marked := next((name for mark, name in _MARKS.items() if start.startswith(mark)), None):
        return marked
    detector = EncodingDetector()
    detector.feed(start, last=False)
    found = detector.guess(tld=None, allow_utf8=True).lower()
    if codecs.lookup(default).name == "utf-8":
        return _CHINESE.get(found, default)
    # A few characters of GBK can pass for UTF-8, but then for Greek or Cyrillic, and not for Chinese.
    return found if found == "utf-8" and _WIDE.search(start.decode(found, "ignore")) else default
