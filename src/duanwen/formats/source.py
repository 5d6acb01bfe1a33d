"""A user's file, as the config names it."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, model_validator

from duanwen.settings import Settings, listed


def check_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding, such as utf-8 or gb18030") from None
    return name


Encoding = Annotated[str, AfterValidator(check_encoding)]


class Source(Settings):
    """A path, or a map with `path` and how to read it."""

    path: str
    encoding: Encoding = "utf-8"
    columns: dict[str, str | list[str]] | None = None
    """For a table: each role, such as `name`, and the header of the column that has it."""
    sheet: str | int | None = None
    """For a workbook: the sheet's name, or its number from 1."""
    type: str | None = None
    """One type for every name in the file."""

    @model_validator(mode="before")
    @classmethod
    def _allow_a_path(cls, value: Any) -> Any:
        return value if isinstance(value, dict | Source) else {"path": value}

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.path


Sources = Annotated[list[Source], BeforeValidator(listed)]
