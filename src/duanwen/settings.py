"""What every stage's settings have in common."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

T = TypeVar("T")


class Settings(BaseModel):
    """A validated, immutable section of the config that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _allow_empty_sections(cls, values: Any) -> Any:
        """YAML reads a section whose keys are all commented out as null."""
        if not isinstance(values, dict):
            return values
        empty = [name for name, value in values.items() if value is None and name in cls.model_fields]
        defaults = {name: cls.model_fields[name].get_default(call_default_factory=True) for name in empty}
        return {
            name: value
            for name, value in values.items()
            if not isinstance(defaults.get(name), Settings | dict)
        }


def check_set_name(name: str) -> None:
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError(f"{name!r} becomes part of a file name: use only letters, digits, _ and -")


def listed(value: Any) -> Any:
    """Where the config takes a list, one value or none will do."""
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def find_all(value: Any, kind: type[T], place: str = "") -> Iterator[tuple[str, T]]:
    """Each `kind` at any depth of some settings, lists and maps, with its dotted key."""
    if isinstance(value, kind):
        yield place, value
    elif isinstance(value, BaseModel | dict | list | tuple):
        for key, item in enumerate(value) if isinstance(value, list | tuple) else dict(value).items():
            yield from find_all(item, kind, f"{place}.{key}".removeprefix("."))
