"""The dump's table, read with qwikidata: what duanwen's reader is tested and timed against."""

from collections.abc import Iterator, Sequence
from typing import Any

from qwikidata.claim import WikidataClaimGroup
from qwikidata.entity import WikidataItem
from qwikidata.json_dump import WikidataJsonDump

from duanwen.knowledge.entities import Entity


def reference_rows(path: str, languages: Sequence[str]) -> Iterator[Entity]:
    sites = [f"{code.partition('-')[0]}wiki" for code in languages]
    for entity in WikidataJsonDump(path):
        if entity["type"] != "item":
            continue
        item = WikidataItem(_repaired(entity))
        sitelinks = item.get_sitelinks(prefix="")
        title = next((sitelinks[site]["title"] for site in sites if site in sitelinks), None)
        labels = [label for code in languages if (label := item.get_label(code))]
        names = [*labels, *(alias for code in languages for alias in item.get_aliases(code))]
        names += [title] if title else []
        if names:
            names += filter(None, [item.get_label("mul"), *item.get_aliases("mul")])
        targets = {key: _targets(group) for key, group in item.get_claim_groups().items()}
        shown = [*labels, item.get_label("mul"), *names]
        if not names:
            shown = [*shown, item.get_label("en")] if targets.get("P279") else []
        yield Entity(
            id=int(item.entity_id[1:]),
            label=next(filter(None, shown), None),
            names=list(dict.fromkeys(names)),
            title=title,
            sitelinks=len(sitelinks),
            classes=targets.get("P31", []),
            parents=targets.get("P279", []),
            links=[target for group in targets.values() for target in group],
        )


def _targets(group: WikidataClaimGroup) -> list[int]:
    values = [claim.mainsnak.datavalue for claim in group if claim.rank != "deprecated"]
    entities = [value.value for value in values if value and value.datatype == "wikibase-entityid"]
    return [entity["numeric-id"] for entity in entities if entity["entity-type"] == "item"]


def _repaired(entity: dict[str, Any]) -> dict[str, Any]:
    """qwikidata fails on snaks without `datatype`. Dropping qualifiers and references spares it work."""
    for statements in entity["claims"].values():
        for statement in statements:
            statement["mainsnak"].setdefault("datatype", "")
            for unused in ("qualifiers", "qualifiers-order", "references"):
                statement.pop(unused, None)
    return entity
