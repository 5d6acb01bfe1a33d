"""Train the student: one tagger with no encoder, on text that the full recogniser labels."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.compute as pc

from duanwen.files import StrPath, atomic_folder
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.knowledge.lexicon.names import NameSet
from duanwen.knowledge.tables import read_table
from duanwen.recognition.adapt.domain import with_other_names
from duanwen.recognition.adapt.pseudo_labels import Guesses
from duanwen.recognition.distil.settings import DistilSettings
from duanwen.recognition.examples.make import ExampleMaker
from duanwen.recognition.examples.swap import swap_names
from duanwen.recognition.parts import Parts
from duanwen.recognition.ranker.name_counts import NameCounts
from duanwen.recognition.ranker.ranker import RankerInfo, SystemInfo
from duanwen.recognition.ranker.systems import FINAL
from duanwen.recognition.recogniser import Recogniser
from duanwen.recognition.tagger.settings import Training, Variant
from duanwen.recognition.tagger.stored_inputs import store_inputs
from duanwen.recognition.tagger.train import Examples, train_tagger
from duanwen.text.sentences import Sentence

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
    seed: int,
) -> None:
    """Write the tagger, ranker and name counts that `student` names.

    `domain` is the text under `adapt`, and `names` the lexicon's table.
    """
    assert student.ranker
    recogniser = Recogniser.load(teacher)

    rng, real = random.Random(f"{seed} student"), [example for example in examples if not example.synthetic]
    maker = ExampleMaker(real, recogniser.lexicon, names, recogniser.ranker.info.type_map, rng)
    synthetic = [example for _ in range(round(settings.ratio * len(real))) if (example := maker.make()).text]
    # Only the teacher can say what the lexicon's untyped names are, and what is in the domain's text.
    famous = dict.fromkeys(recogniser.types, _famous_names(names, recogniser.lexicon))
    frames = [example for example in synthetic if example.spans and example.synthetic == "fragment"]
    asked = [swap_names(frame, [famous], rng).text for frame in frames[: round(_ASKED * len(synthetic))]]
    guesses = Guesses([*domain, *asked], recogniser)
    taught = guesses.sentences(sure=recogniser.ranker.threshold, possible=_POSSIBLE)
    copies = with_other_names(taught[: len(domain)], synthetic, rng)
    lessons = [*examples, *synthetic, *taught, *copies]
    logger.info("%d examples, of which the full model labelled %d", len(lessons), len(taught))
    student.ranker.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=student.ranker.parent) as scratch_folder:
        inputs = Path(scratch_folder, "inputs.npy")
        store_inputs(lessons, STUDENT.inputs, recogniser.lexicon, None, inputs)
        train_tagger(
            [Examples(lessons, [np.load(inputs, mmap_mode="r")])],
            student.taggers[0],
            name="student",
            variant=STUDENT,
            fold=_NO_FOLD,
            types=recogniser.types,
            training=Training(
                hidden=settings.hidden,
                epochs=settings.epochs or (_EPOCHS if len(lessons) > _MANY_EXAMPLES else None),
                dropout=0.1,
                batch_size=64,
                learning_rate=6e-3,
            ),
            seed=seed,
        )
    NameCounts(NameSet.build([]), np.zeros((0, len(recogniser.types) + 1), np.float32)).save(
        student.name_counts
    )
    with atomic_folder(student.ranker) as scratch:
        RankerInfo("mean", recogniser.ranker.info.type_map, {FINAL: SystemInfo(_THRESHOLD)}).write(scratch)


def _famous_names(names: StrPath, lexicon: Lexicon) -> list[str]:
    """The short names that the most other names begin with, or that the most pages link to."""
    column = read_table(names, ["name"])["name"]
    length = pc.utf8_length(column).to_numpy()
    short = column.filter((length > 1) & (length <= _MAX_NAME_CHARACTERS)).to_pylist()
    entries = lexicon.entries(short)
    order = np.argsort(-entries["extensions"] - entries["inlinks"], kind="stable")
    return [short[row] for row in order[:_FAMOUS_NAMES]]
