"""The model card: what a model learned from, with which settings, and how it scored."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from duanwen import __version__
from duanwen.evaluation.recognition import SetScores
from duanwen.evaluation.scoring import TypedScores
from duanwen.files import StrPath
from duanwen.text.sentences import read_sentences


def model_card(
    summary: str,
    settings: Mapping[str, Any],
    *,
    sentences: Mapping[str, StrPath],
    scores: Mapping[str, SetScores],
    own: Mapping[str, TypedScores],
) -> str:
    """`sentences` are each task's training data, and `own` is what this very folder scores on each set."""
    rows = []
    for name, scored in scores.items():
        f1, shared = own[name], max(scored.also_in.values(), default=0)
        rows.append(
            [name, f"{scored.sentences:,}", f"{shared:,}", f"{f1.macro_f1:.3f}", f"{f1.micro.f1:.3f}"]
        )
    header = ["File", "Sentences", "Also learned from", "Macro F1", "Micro F1"]
    adapted = [kind for kind in ("labelled", "unlabelled") if settings["adapt"][kind]]
    sections = [
        "# A duanwen model",
        f"{summary} Written by duanwen {__version__}.",
        '```python\nimport duanwen\n\nduanwen.load("this/folder").predict(["周杰伦的稻香"])\n```',
        "## Training data",
        _table(["Task", "Sentences", "Labels"], map(_describe, sentences, sentences.values())),
        *(
            [f"It was then adapted to {' and '.join(adapted)} text from the target domain."]
            if adapted
            else []
        ),
        "The folder holds names and templates from this data, and the names of the lexicon. "
        "Their licences, and the encoder's, apply to it.",
        *(["## Scores", _table(header, rows)] if rows else []),
        "## Settings",
        f"```json\n{json.dumps(_without_folders(settings), indent=2, ensure_ascii=False)}\n```",
    ]
    return "\n\n".join(sections) + "\n"


def _describe(task: str, path: StrPath) -> list[str]:
    sentences = read_sentences(path)
    labels = Counter(span.type for sentence in sentences for span in sentence.spans)
    listed = ", ".join(f"`{kind}` {count:,}" for kind, count in sorted(labels.items()))
    return [task, f"{len(sentences):,}", listed]


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    cells = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in cells)


def _without_folders(value: Any) -> Any:
    """A card travels, and need not show how the trainer's disk is laid out."""
    if isinstance(value, Mapping):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value
