"""A user's file, as the config names it."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, StringConstraints, model_validator

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.settings import Settings, listed

_ROLES = ("text", "id", "name", "aliases", "description", "type", "popularity")
_ROLES_OF_SEVERAL = ("aliases", "description", "type")
COMPRESSED = r"\.(?:gz|bz2|xz|zst)"
"""The pattern of a compressed file's last suffix."""
_SUFFIX = re.compile(rf"\.(\w+?)({COMPRESSED})?$")
_TABLE_FORMATS = {
    **{name: name for name in ("csv", "tsv", "xlsx", "parquet", "json", "jsonl")},
    **{"ndjson": "jsonl", "xlsm": "xlsx", "xls": "xlsx", "ods": "xlsx", "pq": "parquet"},
}


def table_format(path: StrPath) -> str | None:
    """What a file's name says that it is: csv, tsv, xlsx, parquet, json or jsonl."""
    suffix = _SUFFIX.search(str(path).lower())
    return _TABLE_FORMATS.get(suffix[1]) if suffix else None


def check_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding, such as utf-8 or gb18030") from None
    return name


Encoding = Annotated[str, AfterValidator(check_encoding)]
Column = str | int


class Source(Settings):
    """A path, or a map with `path` and how to read it."""

    path: str
    encoding: Encoding = "utf-8"
    columns: dict[str, Column | list[Column]] | None = None
    """For a table: each role, such as `name`, and its column's header, or its number from 1."""
    sheet: str | int | None = None
    """For a workbook: the sheet's name, or its number from 1."""
    type: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    """One type for every name in the file."""

    @classmethod
    def of(cls, path: StrPath, encoding: str = "utf-8", **settings: Any) -> "Source":
        """A file outside the config. `encoding` is not its own, but like the config's top-level one."""
        if isinstance(path, Source):
            return path
        return cls.model_construct({"path", *settings}, path=str(path), encoding=encoding, **settings)

    @model_validator(mode="before")
    @classmethod
    def _allow_a_path(cls, value: Any) -> Any:
        return value if isinstance(value, dict | Source) else {"path": value}

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        self.allow(_ROLES, typed=True)
        for role, columns in (self.columns or {}).items():
            if len(listed(columns)) != 1 and role not in _ROLES_OF_SEVERAL:
                raise ValueError(f"columns.{role} takes one column, not {columns!r}")
            if any(isinstance(column, int) and column < 1 for column in listed(columns)):
                raise ValueError(f"columns.{role} is {columns}, but columns count from 1")
        if self.type and "type" in (self.columns or {}):
            raise ValueError("`type` and `columns.type` both give the type. Keep one")
        if "encoding" in self.model_fields_set and table_format(self) in ("xlsx", "parquet"):
            raise ValueError(f"{self} is not a text file, so it has no `encoding`. Remove that setting")
        return self

    def allow(self, roles: Collection[str] = (), *, typed: bool = False) -> Self:
        """Refuse the settings that mean nothing for this file, or for what it is read as."""
        if self.sheet is not None and table_format(self) != "xlsx":
            raise DuanwenError(
                f"{self} is not an Excel workbook, so it has no `sheet` (--sheet). Remove that."
            )
        if self.type and not typed:
            raise DuanwenError(f"{self}: `type` is for name lists and knowledge bases. Remove it here.")
        for role in self.columns or ():
            if role not in roles:
                advice = f"The roles are: {', '.join(roles)}." if roles else "Remove `columns`."
                raise DuanwenError(f"{self}: `columns` has {role!r}, which is no role in this file. {advice}")
        return self

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.path


Sources = Annotated[list[Source], BeforeValidator(listed)]
