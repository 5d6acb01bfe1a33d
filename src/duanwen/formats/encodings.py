"""Which encoding a file is read in."""

import chardet

from duanwen.files import StrPath
from duanwen.formats.source import Source

_CHINESE = ("gb18030", "big5hkscs", "cp950")


def choose_encoding(path: StrPath, start: bytes, default: str) -> str:
    """A `Source`'s own `encoding` is obeyed. `default` is for a file that is not in a Unicode encoding."""
    if isinstance(path, Source) and "encoding" in path.model_fields_set:
        return path.encoding
    found = chardet.detect(start, compat_names=False)["encoding"] or ""
    return found if found.startswith("utf-") or (default == "utf-8" and found in _CHINESE) else default
