"""From labelled files to what the taggers and the ranker are trained on."""

import logging
from collections.abc import Sequence

from duanwen.formats.annotated import TypeSpellings, without_overlaps
from duanwen.formats.labelled import read_labelled
from duanwen.formats.source import Source
from duanwen.recognition.labels import is_reachable, types_of
from duanwen.text.sentences import Sentence
from duanwen.text.units import Text

logger = logging.getLogger(__name__)


def read_training(files: Sequence[Source]) -> list[Sentence]:
    sentences, spellings = [], TypeSpellings()
    for file in files:
        sentences += (some := read_examples(file))
        for kind in {span.type for sentence in some for span in sentence.spans}:
            spellings.check(kind, str(file))
    types_of(sentences)  # refuses a corpus with no entities
    return sentences


def read_examples(file: Source) -> list[Sentence]:
    """A label that no model could give is left unknown. Stretched to fit, it would teach a wrong name."""
    sentences, beyond = [], []
    for labelled in read_labelled(file):
        text, spans = Text(labelled.text), without_overlaps(labelled.spans or ())
        reachable = tuple(span for span in spans if is_reachable(text, span))
        unknown = tuple(span for span in spans if not is_reachable(text, span))
        sentences.append(Sentence(text.raw, reachable, unknown=unknown))
        beyond += [(text.raw[start:end][:60], labelled.place) for start, end, _ in unknown]
    if beyond:
        logger.warning(
            "%s: %d labels, such as %r at %s, begin or end inside a Latin word or a number, or are too long. "
            "No model finds those, and they are not learnt.",
            *(file, len(beyond), *beyond[0]),
        )
    return sentences
