"""A config file, in YAML or JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.lines import read_lines

_WIDE_COLON = re.compile(r"[\s-]*[A-Za-z_][\w-]*\s*：")
_WIDE_INDENT = re.compile(r" *[\u3000\xa0]\s*[^#\s]")


def read_config(path: StrPath) -> dict[str, Any]:
    return _read(path)[0]


def key_lines(path: StrPath) -> dict[str, int]:
    """The line of each dotted key."""
    return _read(path)[1]


def _read(path: StrPath) -> tuple[dict[str, Any], dict[str, int]]:
    lines = list(read_lines(path))
    for number, line in lines:
        if _WIDE_COLON.match(line):
            raise DuanwenError(f"{path}, line {number}: {line.strip()!r} has a full-width colon. Write `: `.")
        if _WIDE_INDENT.match(line):
            raise DuanwenError(f"{path}, line {number}: the indent is not of plain spaces. Type it again.")
    text, is_json = "\n".join(line for _, line in lines), str(path).lower().endswith(".json")
    try:
        # JSON is YAML, but for tabs.
        keys = list(_keys(yaml.compose(text.replace("\t", " ") if is_json else text, yaml.SafeLoader)))
        values = json.loads(text) if is_json else yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DuanwenError(
            f"{path}, line {number}: {error.problem}. Indent with spaces, put a space after each colon, and "
            "put single quotes around a path that has a backslash, a brace or a `#`."
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise DuanwenError(f"{path} cannot be read as a config: {error}.") from None
    if not isinstance(values, dict):
        raise DuanwenError(f"{path} holds no settings. It should begin like `data:`, with `train:` under it.")
    found: dict[str, int] = {}
    for key, number in keys:
        if key in found:
            raise DuanwenError(
                f"{path}: `{key}` is on line {found[key]} and again on line {number}. Merge the two."
            )
        found[key] = number
    return values, found


def _keys(node: yaml.Node | None, prefix: str = "") -> Iterator[tuple[str, int]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield f"{prefix}{key.value}", key.start_mark.line + 1
            yield from _keys(value, f"{prefix}{key.value}.")
    elif isinstance(node, yaml.SequenceNode):
        for number, value in enumerate(node.value):
            yield from _keys(value, f"{prefix}{number}.")
