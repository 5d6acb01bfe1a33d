"""One line of a Wikidata dump becomes one row of names, classes and links.

The structs declare only the fields that are used, so the decoder skips the rest without building it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

# Old dumps write an empty map as [].
_Empty = tuple[()]


class Entity(NamedTuple):
    """A row of `tables.ENTITIES`."""

    id: int
    label: str | None
    names: list[str]
    title: str | None
    sitelinks: int
    classes: list[int]
    parents: list[int]
    links: list[int]


class _Value(msgspec.Struct, gc=False, rename="kebab"):
    entity_type: str = ""
    numeric_id: int = 0
    id: str = ""


class _DataValue(msgspec.Struct, gc=False):
    value: _Value | str | None = None


class _Snak(msgspec.Struct, gc=False):
    datavalue: _DataValue | None = None


class _Statement(msgspec.Struct, gc=False):
    mainsnak: _Snak | None = None
    rank: str = "normal"


class _Term(msgspec.Struct, gc=False):
    value: str = ""


class _Sitelink(msgspec.Struct, gc=False):
    title: str = ""


def _by_language(languages: Sequence[str], value: Any) -> Any:
    """A struct with a field for each language, in order, or an empty map."""
    codes = {f"language{number}": code for number, code in enumerate(languages)}
    fields = [(field, value | None, None) for field in codes]
    return msgspec.defstruct("Terms", fields, rename=codes, gc=False) | _Empty


def _targets(statements: Sequence[_Statement]) -> list[int]:
    targets = []
    for statement in statements:
        if (snak := statement.mainsnak) is None or (data := snak.datavalue) is None:
            continue
        value = data.value
        if type(value) is _Value and statement.rank != "deprecated":
            if value.numeric_id and value.entity_type == "item":
                targets.append(value.numeric_id)
            elif value.id.startswith("Q"):
                targets.append(int(value.id[1:]))
    return targets


class EntityParser:
    """Reads items, with their names in `languages`."""

    def __init__(self, languages: Sequence[str]) -> None:
        self._count = len(dict.fromkeys(languages))
        codes = list(dict.fromkeys([*languages, "mul", "en"]))
        self._mul, self._english = codes.index("mul"), codes.index("en")
        self._blank = (None,) * len(codes)
        self._sites = list(dict.fromkeys(f"{code.partition('-')[0]}wiki" for code in languages))
        fields: list[Any] = [
            ("id", str),
            ("labels", _by_language(codes, _Term), ()),
            ("aliases", _by_language(codes, list[_Term]), ()),
            ("sitelinks", dict[str, msgspec.Raw] | _Empty, ()),
            ("claims", dict[str, list[_Statement]] | _Empty, ()),
        ]
        self._decode: Any = msgspec.json.Decoder(msgspec.defstruct("Item", fields, gc=False)).decode
        self._decode_sitelink = msgspec.json.Decoder(_Sitelink).decode

    def parse(self, line: bytes | memoryview) -> Entity | None:
        """The row for a JSON object, or None if it is a property or lexeme. Raises ValueError if broken."""
        item = self._decode(line)
        if not item.id.startswith("Q"):
            return None
        labels = msgspec.structs.astuple(item.labels) if item.labels else self._blank
        aliases = msgspec.structs.astuple(item.aliases) if item.aliases else self._blank
        names = [term.value for term in labels[: self._count] if term]
        names += [term.value for terms in aliases[: self._count] if terms for term in terms]
        title = None
        for site in self._sites:
            if site in item.sitelinks:
                title = self._decode_sitelink(item.sitelinks[site]).title
                names.append(title)
                break
        if names:
            names += [term.value for term in (labels[self._mul], *(aliases[self._mul] or ())) if term]

        claims = item.claims or {}
        parents = _targets(claims.get("P279", ()))
        label = next((term.value for term in labels[: self._count] if term), None)
        # A class with no name of its own is still shown by a label when it is a root.
        if label is None and (names or parents):
            other = labels[self._mul] or (None if names else labels[self._english])
            label = other.value if other else next(iter(names), None)
        return Entity(
            id=int(item.id[1:]),
            label=label,
            names=list(dict.fromkeys(names)),
            title=title,
            sitelinks=len(item.sitelinks),
            classes=_targets(claims.get("P31", ())),
            parents=parents,
            links=_targets([statement for group in claims.values() for statement in group]),
        )
