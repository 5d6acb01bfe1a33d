"""Put a run's parts together as a model folder."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from duanwen.evaluation.files import score_predictor
from duanwen.evaluation.recognition import read_scores
from duanwen.evaluation.scoring import TypedScores
from duanwen.evaluation.sets import ScoredSet
from duanwen.files import StrPath, copy_files
from duanwen.model.card import model_card
from duanwen.model.folder import Contents, publish
from duanwen.recognition.parts import Parts
from duanwen.recognition.recogniser import Recogniser
from duanwen.text.normalising import normaliser

_FULL = "Finds entities in short text: taggers, a lexicon, templates and a ranker."
_FAST = "Finds entities in short text: one small tagger and a lexicon, distilled from a full model."


def write_model(
    folder: StrPath,
    *,
    recognisers: Mapping[str, Parts],
    thresholds: Mapping[str, float | None],
    encoders: Mapping[str, Path],
    linker: Path | None,
    wikidata: Path | None,
    sentences: Mapping[str, Path],
    sets: Mapping[str, ScoredSet],
    settings: Mapping[str, Any],
    fast: bool,
) -> list[Path]:
    """Returns the model's files. `sentences` are each task's training data, and go only into the card."""
    loaded = {task: Recogniser.load(parts) for task, parts in recognisers.items()}
    scores = {name: read_scores(files.scores) for name, files in sets.items()}
    own: Mapping[str, TypedScores] = {name: scored.saved for name, scored in scores.items()}
    if fast:
        predict = partial(loaded["recognition"].predict, threshold=thresholds["recognition"])
        own = {name: score_predictor(predict, files.gold) for name, files in sets.items()}
    card = model_card(_FAST if fast else _FULL, settings, sentences=sentences, scores=scores, own=own)

    staged = Path(folder, ".partial")

    def relative(path: Path) -> str:
        return path.relative_to(staged).as_posix()

    shutil.rmtree(staged, ignore_errors=True)
    try:
        copied = {key: copy_files(path, staged / "encoders" / key) for key, path in encoders.items()}
        saved = {
            task: one.save(staged / task)._replace(encoders={key: copied[key] for key in one.parts.encoders})
            for task, one in loaded.items()
        }
        normaliser().save(staged / "normalising.json")
        contents = Contents(
            recognisers={task: parts.map(relative)._asdict() for task, parts in saved.items()},
            thresholds=dict(thresholds),
            encoders={key: relative(path) for key, path in copied.items()},
            linker=relative(copy_files(linker, staged / "linker")) if linker else None,
            wikidata=relative(copy_files(wikidata, staged / "wikidata")) if wikidata else None,
            normalising="normalising.json",
        )
        return publish(staged, contents, Path(folder), card=card)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
