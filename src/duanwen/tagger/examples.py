"""Training examples as the taggers and the ranker see them."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from duanwen.corpus.sentences import Sentence
from duanwen.files import StrPath
from duanwen.lexicon.index import Lexicon
from duanwen.tagger.inputs import Analysis, WordVectors
from duanwen.tagger.settings import Input
from duanwen.text.chunks import store_rows
from duanwen.text.units import Text

_FACTS = ("types", "hints", "links", "documents", "inlinks", "sitelinks")


def analyse(examples: Sequence[Sentence], lexicon: Lexicon, vectors: WordVectors | None = None) -> Analysis:
    """Like `Analysis.of`, but in half of the made examples the lexicon knows only that a name exists.

    Their names were drawn by type, and a tagger would otherwise learn that no untyped name is an entity.
    """
    analysis = Analysis.of([example.text for example in examples], lexicon, vectors)
    hidden = np.array([bool(example.made) and crc32(example.text.encode()) % 2 for example in examples], bool)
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
    store_rows(texts, lambda part: analyse(examples[part], lexicon, vectors).features(inputs), path)
