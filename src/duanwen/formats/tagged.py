"""The JSON Lines that `duanwen tag` prints and the workflow writes."""

from collections.abc import Iterable
from typing import Any

import msgspec

from duanwen.recognition.entity import Entity


def entity_records(entities: Iterable[Entity], *, links: bool = False) -> list[dict[str, Any]]:
    records = [msgspec.structs.asdict(entity) for entity in entities]
    for record in () if links else records:
        del record["kb_id"], record["link_confidence"]
    return records


def json_line(text: str, entities: Iterable[Entity], *, links: bool = False) -> str:
    record = {"text": text, "entities": entity_records(entities, links=links)}
    return msgspec.json.encode(record).decode() + "\n"
