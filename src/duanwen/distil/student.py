"""Train the student: one tagger with no encoder, on text that the full recogniser labels."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.compute as pc

from duanwen.adapt.domain import with_other_names
from duanwen.adapt.pseudo_labels import Guesses
from duanwen.corpus.sentences import Sentence
from duanwen.distil.settings import DistilSettings
from duanwen.encoder.states import encoders_in
from duanwen.files import StrPath, atomic
from duanwen.fragments.make import Maker
from duanwen.fragments.swap import swap_names
from duanwen.knowledge.tables import read_table
from duanwen.lexicon.index import Lexicon
from duanwen.lexicon.names import NameSet
from duanwen.ranker.memory import Memory
from duanwen.ranker.ranker import RankerInfo, SystemInfo
from duanwen.ranker.systems import FINAL
from duanwen.recogniser import Judge, Parts, Voter
from duanwen.tagger.examples import store_inputs
from duanwen.tagger.settings import Training, Variant
from duanwen.tagger.train import Examples, train_tagger

logger = logging.getLogger(__name__)

STUDENT = Variant(
    inputs=["characters", "gazetteer", "matches", "segmentation", "word_classes", "shape"], decoder="bmewo"
)
_NO_FOLD = -2
_EPOCHS, _MANY_EXAMPLES = 3, 50_000
_THRESHOLD = 0.4
_ASKED, _FAMOUS_NAMES, _MAX_NAME_CHARACTERS = 0.3, 40_000, 6
_POSSIBLE = 0.15


def distil(
    teacher: Parts,
    student: Parts,
    *,
    examples: Sequence[Sentence],
    domain: Sequence[str],
    names: StrPath,
    settings: DistilSettings,
    encoders: Path,
    seed: int,
) -> None:
    """Write the tagger, ranker and memory that `student` names.

    `domain` is the text under `adapt`, and `names` the lexicon's table.
    """
    assert student.ranker
    voter = Voter(teacher, encoders_in(encoders))
    judge = Judge(teacher, voter=voter)

    rng, real = random.Random(f"{seed} student"), [example for example in examples if not example.made]
    maker = Maker(real, voter.lexicon, names, judge.ranker.info.type_map, rng)
    made = [example for _ in range(round(settings.ratio * len(real))) if (example := maker.make()).text]
    # Only the teacher can say what the lexicon's untyped names are, and what is in the domain's text.
    famous = dict.fromkeys(judge.types, _famous_names(names, voter.lexicon))
    frames = [example for example in made if example.spans and example.made == "fragment"]
    asked = [swap_names(frame, [famous], rng).text for frame in frames[: round(_ASKED * len(made))]]
    guesses = Guesses([*domain, *asked], voter, judge)
    taught = guesses.sentences(sure=judge.ranker.threshold, possible=_POSSIBLE)
    copies = with_other_names(taught[: len(domain)], made, rng)
    lessons = [*examples, *made, *taught, *copies]
    logger.info("%d examples, of which the full model labelled %d", len(lessons), len(taught))
    student.ranker.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=student.ranker.parent) as scratch_folder:
        inputs = Path(scratch_folder, "inputs.npy")
        store_inputs(lessons, STUDENT.inputs, voter.lexicon, None, inputs)
        train_tagger(
            [Examples(lessons, [np.load(inputs, mmap_mode="r")])],
            student.taggers[0],
            name="student",
            variant=STUDENT,
            fold=_NO_FOLD,
            types=judge.types,
            training=Training(
                hidden=settings.hidden,
                epochs=settings.epochs or (_EPOCHS if len(lessons) > _MANY_EXAMPLES else None),
                dropout=0.1,
                batch_size=64,
                learning_rate=6e-3,
            ),
            seed=seed,
        )
    Memory(NameSet.build([]), np.zeros((0, len(judge.types) + 1), np.float32)).save(student.memory)
    with atomic(student.ranker) as scratch:
        scratch.mkdir()
        RankerInfo("mean", judge.ranker.info.type_map, {FINAL: SystemInfo(_THRESHOLD)}).write(scratch)


def _famous_names(names: StrPath, lexicon: Lexicon) -> list[str]:
    """The short names that the most other names begin with, or that the most pages link to."""
    column = read_table(names, ["name"])["name"]
    length = pc.utf8_length(column).to_numpy()
    short = column.filter((length > 1) & (length <= _MAX_NAME_CHARACTERS)).to_pylist()
    entries = lexicon.entries(short)
    order = np.argsort(-entries["extensions"] - entries["inlinks"], kind="stable")
    return [short[row] for row in order[:_FAMOUS_NAMES]]
