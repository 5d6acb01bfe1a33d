"""Which encoding a file is read in."""

import codecs
import re

from chardetng_py import EncodingDetector

from duanwen.files import StrPath
from duanwen.formats.source import Source

_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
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
    # A word of GBK can pass for Greek in UTF-8, and a few lines of damaged UTF-8 for GBK.
    shows_utf8 = 20 * sum(map(_is_chinese, start.decode("utf-8", "replace").split("\n"))) > start.count(b"\n")
    if codecs.lookup(default).name == "utf-8":
        # A verdict of Big5 is not trusted: some short lists in GBK get it.
        return found if found == "gb18030" and not shows_utf8 else default
    return found if found == "utf-8" and _WIDE.search(start.decode(found, "ignore")) else default


def _is_chinese(line: str) -> bool:
    return "\ufffd" not in line and bool(_WIDE.search(line))
