"""Label Studio's JSON and JSON-MIN exports: which annotation of a task counts, and what it holds."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from duanwen.formats.records import Record

SEVERAL = "have several annotations. The ground truth is used, or else the latest"
NONE = "have no annotation, or were skipped, and count as unlabelled"


def flattened(records: Iterable[Record]) -> Iterator[tuple[Record, str | None]]:
    """Each task as its data with `spans`, and a remark. Records of other tools pass unchanged."""
    for (is_row, _), group in groupby(records, _task_of):
        first, *others = group
        task = first.value
        if is_row:
            rows = [row.value for row in (first, *others) if row.value["annotation_id"] not in (None, "")]
            data = {key: value for key, value in task.items() if key not in _ADDED and isinstance(value, str)}
            chosen = _choose(rows)
            regions = [region for value in chosen.values() if isinstance(value, list) for region in value]
        elif isinstance(task, dict) and isinstance(task.get("data"), dict) and "text" not in task:
            given = task.get("annotations") or task.get("completions") or []
            rows = [row for row in _objects(given) if not (row.get("was_cancelled") or row.get("skipped"))]
            data = {key: value for key, value in task["data"].items() if isinstance(value, str)}
            regions = [result.get("value") for result in _objects(_choose(rows).get("result"))]
        else:
            yield first, None
            continue
        spans = [region for region in _objects(regions) if region.get("labels") and "start" in region]
        # The project's own configuration names the text's key.
        value = ({"text": next(iter(data.values()))} if len(data) == 1 else {}) | data
        remark = SEVERAL if len(rows) > 1 else None if rows else NONE
        yield first._replace(value=value | ({"spans": spans} if rows else {})), remark


_ADDED = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")


def _task_of(record: Record) -> tuple[bool, object]:
    """JSON-MIN has a row for each annotation, with those of a task together."""
    is_row = (
        isinstance(record.value, dict) and "annotation_id" in record.value and "annotator" in record.value
    )
    return is_row, record.value.get("id", record.where) if is_row else record.where


def _choose(annotations: list[dict[str, Any]]) -> dict[str, Any]:
    def rank(annotation: dict[str, Any]) -> tuple[bool, str]:
        return bool(annotation.get("ground_truth")), str(
            annotation.get("updated_at") or annotation.get("created_at") or ""
        )

    return max(reversed(annotations), key=rank, default={})


def _objects(values: Any) -> list[dict[str, Any]]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []
