"""The view for people: `[周杰伦 PER 0.99]的[稻香 CW 0.97]`, in colour on a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import regex
from rich.console import Console
from rich.style import Style

if TYPE_CHECKING:
    from duanwen.recognition.entity import Entity

_COLOURS = ("cyan", "green", "magenta", "yellow", "blue", "red")
_CONTROL = regex.compile(r"[^\P{Cc}\t]")


class Highlighter:
    def __init__(self, *, links: bool) -> None:
        console = Console()
        self._coloured = console.is_terminal and not (console.no_color or console.is_dumb_terminal)
        self._links = links
        self._styles: dict[str, Style] = {}

    def __call__(self, text: str, entities: Sequence["Entity"]) -> str:
        """Where two mentions overlap, each is shown whole."""
        parts, position = [], 0
        for entity in sorted(entities, key=lambda entity: entity.start):
            parts += [_visible(text[position : entity.start]), self._mark(entity)]
            position = max(position, entity.end)
        return "".join(parts) + _visible(text[position:]) + "\n"

    def _mark(self, entity: "Entity") -> str:
        link = f" → {entity.kb_id or 'NIL'}" if self._links else ""
        mark = _visible(f"[{entity.text} {entity.type} {entity.confidence:.2f}{link}]")
        if entity.type not in self._styles:
            self._styles[entity.type] = Style(color=_COLOURS[len(self._styles) % len(_COLOURS)], bold=True)
        return self._styles[entity.type].render(mark) if self._coloured else mark


def _visible(text: str) -> str:
    """A control character in a user's text must not drive the terminal."""
    return _CONTROL.sub("\ufffd", text)
