"""Knowledge bases: a table with an entity a row, or the JSON of CCKS 2019."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from duanwen.errors import DuanwenError
from duanwen.formats.ccks import NIL, NO_ID, read_id
from duanwen.formats.cells import name_in, names_in, text_of
from duanwen.formats.source import Source
from duanwen.formats.tables import Roles, Table, is_blank

SUMMARY = "摘要"

ENTITY_ROLES = Roles(
    {
        "id": ("subject_id", "kb_id"),
        "name": ("subject",),
        "aliases": ("alias",),
        "description": ("data",),
        "type": ("types",),
        "popularity": (),
    },
    ["id", "name"],
    "Name its columns, as in `columns: {id: sku, name: 名称, aliases: [别名], description: 简介}`.",
)
POPULARITY_ROLES = Roles(
    {"id": ENTITY_ROLES.headers["id"], "popularity": ("count",)},
    ["id", "popularity"],
    "Name its columns, as in `columns: {id: sku, popularity: 销量}`.",
)


class Entry(NamedTuple):
    """An entity of the knowledge base."""

    id: str
    names: list[str]
    """The subject, then its other aliases."""
    types: list[str]
    facts: list[tuple[str, str]]
    """Predicates and objects."""
    popularity: float = 0.0


def read_entries(source: Source) -> Iterator[Entry]:
    """Stream a knowledge base, refusing an id that comes twice."""
    table = Table(source, ENTITY_ROLES).require_roles()
    numbers: dict[str, int] = {}
    for row in table:
        kb_id, name = name_in(table.cell(row, "id")), name_in(table.cell(row, "name"))
        if not kb_id and is_blank(row):
            continue
        if read_id(kb_id) in (None, NIL, NO_ID):
            raise DuanwenError(f"{table.where(row)}: the id {kb_id!r} stands for no entity. Give it another.")
        if (first := numbers.setdefault(kb_id, row.number)) != row.number:
            raise DuanwenError(
                f"{table.where(row)}: the id {kb_id!r} is on {table.place(first)} too. "
                "Merge the two, or give each an id of its own."
            )
        if not name:
            raise DuanwenError(f"{table.where(row)}: the name is empty. Give the entity one.")
        aliases, types = (
            [item for cell in table.cells(row, role) for item in names_in(cell)]
            for role in ("aliases", "type")
        )
        facts = [fact for cell in table.cells(row, "description") for fact in _facts(cell) if fact[1]]
        names = list(dict.fromkeys([name, *aliases]))
        yield Entry(kb_id, names, [source.type] if source.type else types, facts, table.popularity(row))
    if not numbers:
        raise DuanwenError(f"{source} has no entities. Each needs a row with an `id` and a `name`.")


def read_popularity(source: Source) -> Iterator[tuple[str, float]]:
    """Stream ids and counts. With no header, they are the first two columns."""
    table = Table(source, POPULARITY_ROLES)
    if not (table.has_roles or table.header or source.columns):
        table.assign(id=0, popularity=1)
    for row in table.require_roles():
        if not is_blank(row):
            if not table.cells(row, "popularity"):
                raise DuanwenError(f"{table.where(row)} has no count. Put a tab and a count after the id.")
            yield name_in(table.cell(row, "id")), table.popularity(row)


def _facts(cell: Any) -> Iterator[tuple[str, str]]:
    for item in cell if isinstance(cell, list) else [cell]:
        if not isinstance(item, dict):
            yield SUMMARY, _spell(item)
        elif "object" in item or "predicate" in item:
            yield text_of(item.get("predicate")), _spell(item.get("object"))
        else:
            yield from ((key, _spell(value)) for key, value in item.items())


def _spell(value: Any) -> str:
    if isinstance(value, list | dict):
        return "、".join(filter(None, map(_spell, value.values() if isinstance(value, dict) else value)))
    return text_of(value).strip()
