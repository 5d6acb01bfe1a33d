"""Training examples as the taggers and the ranker see them."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from duanwen.files import StrPath
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.recognition.tagger.inputs import Analysis, WordVectors
from duanwen.recognition.tagger.settings import Input
from duanwen.text.sentences import Sentence
from duanwen.text.units import Text, write_unit_rows

_FACTS = ("types", "hints", "links", "documents", "inlinks", "sitelinks")


def analyse(examples: Sequence[Sentence], lexicon: Lexicon, vectors: WordVectors | None = None) -> Analysis:
    """Like `Analysis.of`, but half of the synthetic examples hide all but that a name exists.

    Their names were drawn by type, and a tagger would otherwise learn that no untyped name is an entity.
    """
    analysis = Analysis.of([example.text for example in examples], lexicon, vectors)
    hidden = np.array(
        [bool(example.synthetic) and crc32(example.text.encode()) % 2 for example in examples], bool
    )
    for fact in _FACTS:
        analysis.matches.entries[fact][hidden[analysis.matches.spans.sentence]] = 0
    return analysis


def store_inputs(
    examples: Sequence[Sentence],
    inputs: Sequence[Input],
    lexicon: Lexicon,
    vectors: WordVectors | None,
    path: StrPath,
) -> None:
    """Work out a variant's inputs once, for all of its folds."""
    texts = [Text(example.text) for example in examples]
    write_unit_rows(texts, lambda part: analyse(examples[part], lexicon, vectors).features(inputs), path)
