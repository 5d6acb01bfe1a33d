"""The model card: what a model learned from, with which settings, and how it scored."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from duanwen import __version__
from duanwen.corpus.sentences import read_sentences
from duanwen.evaluation.recognition import read_scores
from duanwen.files import StrPath


def model_card(
    settings: Mapping[str, Any], *, sentences: Sequence[StrPath], scores: Sequence[StrPath], note: str = ""
) -> str:
    """`sentences` are `{task}/train/sentences.parquet`, and `scores` are `{name}_scores.json`."""
    lines = [
        "# A duanwen model",
        f"Finds entities in short text. Written by duanwen {__version__}. {note}".strip(),
        '```python\nimport duanwen\n\nduanwen.load("this/folder").predict(["周杰伦的稻香"])\n```',
        "## Training data",
        _table(["Task", "Sentences", "Labels"], map(_describe, sentences)),
        "The folder holds names and templates from this data, and the names of the lexicon. "
        "Their licences, and the encoder's, apply to it.",
    ]
    if scores:
        lines += ["## Scores", _table(["File", "Sentences", "Macro F1", "Micro F1"], map(_scored, scores))]
    lines += [
        "## Settings",
        f"```json\n{json.dumps(_without_folders(settings), indent=2, ensure_ascii=False)}\n```",
    ]
    return "\n\n".join(lines) + "\n"


def _describe(path: StrPath) -> list[str]:
    sentences = read_sentences(path)
    labels = Counter(span.type for sentence in sentences for span in sentence.spans)
    listed = ", ".join(f"`{kind}` {count:,}" for kind, count in sorted(labels.items()))
    return [Path(path).parts[-3], f"{len(sentences):,}", listed]


def _scored(path: StrPath) -> list[str]:
    scores = read_scores(path)
    name = Path(path).name.removesuffix("_scores.json")
    return [name, f"{scores.sentences:,}", f"{scores.final.macro_f1:.3f}", f"{scores.final.micro.f1:.3f}"]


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
