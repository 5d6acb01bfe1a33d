"""Texts with labelled spans, in JSON: doccano, Label Studio, CLUENER, spaCy, Prodigy and `duanwen tag`."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from duanwen.errors import DuanwenError
from duanwen.formats.annotated import Annotated, TypeSpellings, trimmed
from duanwen.formats.cells import name_in, text_of
from duanwen.formats.label_studio import flattened
from duanwen.formats.lines import TextFile
from duanwen.formats.offsets import CODE_POINTS, UTF_16, Label, best_counting, is_in_doubt, locate
from duanwen.formats.records import Record, holds_records, read_records
from duanwen.text.units import check_length

_LABEL_KEYS = ("ents", "spans", "entities", "label", "labels", "annotations")
_PAIR_START = re.compile(r'\s*(\[\s*){1,2}"(?:[^"\\]|\\.)*"\s*,\s*[\[{]')
_EXAMPLE = '{"text": "去北京", "entities": [{"start": 1, "end": 3, "type": "LOC"}]}'
_TEXTS_TO_LOOK_AT = 1000


class _Draft(NamedTuple):
    text: str
    labels: list[Label] | None
    where: str
    remark: str | None
    usual_counting: str | None
    """Set for doccano's layouts, which are counted in several ways."""


def holds_spans(file: TextFile) -> bool:
    """Whether a file is JSON."""
    return holds_records(file) or bool(_PAIR_START.match("".join(file.head[:100])))


def has_labels(file: TextFile, text_key: str | None = None) -> bool:
    for number, draft in enumerate(_drafts(file, text_key)):
        if draft.labels is not None or (number >= _TEXTS_TO_LOOK_AT and not draft.remark):
            return draft.labels is not None
    return False


def read_spans(file: TextFile, text_key: str | None = None) -> Iterator[Annotated]:
    drafts, spellings = list(_drafts(file, text_key)), TypeSpellings()
    doubtful = {d.where: d for d in drafts if d.usual_counting and is_in_doubt(d.text, d.labels or ())}
    counting = CODE_POINTS
    if doubtful:
        sure = (d for d in drafts if d.where not in doubtful)
        counting = best_counting(
            [(d.text, d.labels or ()) for d in doubtful.values()],
            (d.text[label.start : label.end] for d in sure for label in d.labels or ()),
            next(iter(doubtful.values())).usual_counting or counting,
        )
    for text, labels, where, remark, _ in drafts:
        if where in doubtful:
            remark = f"have offsets that depend on how emoji are counted, and are read as {counting}"
        spans = locate(text, labels or (), counting if where in doubtful else CODE_POINTS, where)
        for span in spans:
            spellings.check(span.type, where)
        place = where.removeprefix(f"{file.name}, ")
        yield Annotated(text, None if labels is None else trimmed(text, spans), place, remark=remark)


def _drafts(file: TextFile, text_key: str | None) -> Iterator[_Draft]:
    records = read_records(file)
    first = list(islice(records, _TEXTS_TO_LOOK_AT))
    text_key = text_key or _tagged_column(first)
    for record, remark in flattened(chain(first, records)):
        fields = _fields(record)
        text, given = _text(fields, text_key, record.where), _label_key(fields)
        labels = list(_labels(fields[given], text, record.where)) if given else None
        if fields.get("answer") in ("reject", "ignore"):
            labels, remark = None, "were rejected or ignored in Prodigy, and count as unlabelled"
        elif fields.get("_view_id") == "ner":
            labels, remark = None, "answer yes or no for one entity alone, and count as unlabelled"
        elif fields.get("answer") == "accept":
            labels = labels or []
        # doccano's pages count as JavaScript does. Its exports have ids, and files made for it seldom do.
        exported = "id" in fields or "doc_id" in fields
        is_doccano = given in ("label", "labels", "annotations") or (given == "entities" and exported)
        usual = (UTF_16 if exported else CODE_POINTS) if is_doccano else None
        yield _Draft(text, labels, record.where, remark, usual)


def _tagged_column(records: list[Record]) -> str | None:
    """A table that `duanwen tag` gave back has its text in the one column that every mention fits."""
    fitting: list[set[str]] = []
    for record in records:
        match record.value:
            case {"entities": [{"start": int(start), "end": int(end), "text": str(mention)}, *_], **cells}:
                fitting.append(
                    {str(key) for key, cell in cells.items() if text_of(cell)[start:end] == mention}
                )
    keys = set.intersection(*fitting) if fitting else set()
    return keys.pop() if len(keys) == 1 else None


def _fields(record: Record) -> dict[str, Any]:
    match record.value:
        case dict(fields):
            return fields
        case [str(text), dict(fields)]:
            return fields | {"text": text}
        case [str(text), list(entities)]:
            return {"text": text, "entities": entities}
        case str(text):
            return {"text": text}
    raise DuanwenError(f"{record.where}: {str(record.value)[:60]} is not a text with labels, like {_EXAMPLE}")


def _text(fields: dict[str, Any], key: str | None, where: str) -> str:
    """Some versions of doccano call it `data`. Under any other key, it must be the only string."""
    strings = [name for name, value in fields.items() if isinstance(value, str)]
    if not key and "text" not in fields and _label_key(fields):
        key = "data" if "data" in strings else strings[0] if len(strings) == 1 else None
    key = key or "text"
    if key in fields and not isinstance(fields[key], list | dict):
        return check_length(text_of(fields[key]), where)
    raise DuanwenError(
        f"{where}: no text under {key!r}. The keys with text are: {', '.join(strings) or 'none'}. "
        "In the config, name the right one with `columns: {text: KEY}`."
    )


def _label_key(fields: dict[str, Any]) -> str | None:
    """A string or a list of them under such a key is a class of the whole text."""
    keys = [
        key
        for key in _LABEL_KEYS
        if isinstance(value := fields.get(key), list | dict)
        and not (isinstance(value, list) and value and isinstance(value[0], str))
    ]
    return next((key for key in keys if fields[key]), keys[0] if keys else None)


def _labels(given: Any, text: str, where: str) -> Iterator[Label]:
    match given:
        case list(items):
            for item in items:
                if not (isinstance(item, dict) and item.get("answer") == "reject"):
                    yield from _item(item, text, where)
        case dict(groups):
            for kind, group in groups.items():
                # CLUENER has each type's mentions, and spaCy its groups of spans.
                yield from (
                    _cluener(kind, group, where) if isinstance(group, dict) else _labels(group, text, where)
                )
        case _:
            raise _not_a_label(given, where)


def _cluener(kind: str, mentions: dict[str, Any], where: str) -> Iterator[Label]:
    for mention, ranges in mentions.items():
        for pair in ranges if isinstance(ranges, list) else [ranges]:
            match pair:
                case [int(first), int(last)]:
                    yield Label(first, last + 1, kind, mention)
                case _:
                    raise _not_a_label({mention: ranges}, where)


def _item(item: Any, text: str, where: str) -> Iterator[Label]:
    def first(*keys: str) -> Any:
        return next((item[key] for key in keys if item.get(key) is not None), None)

    values = item
    if isinstance(item, dict):
        start, end = first("start", "start_offset", "start_char"), first("end", "end_offset", "end_char")
        # These keys may hold an id or a type instead, which is no part of the text.
        others = (item.get(key) for key in ("word", "entity", "value", "span"))
        quoted = next((other for other in others if isinstance(other, str) and other and other in text), None)
        values = [start, end, first("label", "labels", "type"), first("text", "mention") or quoted]
    if isinstance(values, list):
        values = [*map(_whole, values[:2]), *values[2:]]
    match values:
        case [int(start), int(end), int(kind), *_]:
            raise DuanwenError(
                f"{where}: the label from {start} to {end} has the number {kind} for its type. "
                "Export the types' names, which doccano calls JSONL (Text label)."
            )
        case [int(start), int(end), str() | [str(), *_] as kinds, *rest]:
            mention = rest[0] if rest and isinstance(rest[0], str) else None
            for name in [kinds] if isinstance(kinds, str) else kinds:
                if not (isinstance(name, str) and name.strip()):
                    raise _not_a_label(item, where)
                yield Label(start, end, name.strip(), mention)
        case _:
            raise _not_a_label(item, where)


def _whole(offset: Any) -> Any:
    """An offset may be saved as "3" or 3.0."""
    return int(digits) if (digits := name_in(offset)).isdecimal() and len(digits) < 10 else offset


def _not_a_label(value: Any, where: str) -> DuanwenError:
    return DuanwenError(f"{where}: {str(value)[:80]} has no start, end and type. Write it like {_EXAMPLE}")
