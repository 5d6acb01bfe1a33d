"""The domain's text, as training examples."""

import logging
import random
from collections.abc import Collection, Sequence
from itertools import accumulate

from duanwen.errors import DuanwenError
from duanwen.formats.source import Source
from duanwen.formats.texts import read_texts
from duanwen.knowledge.lexicon.names import NameSet
from duanwen.recognition.adapt.pseudo_labels import Guesses
from duanwen.recognition.adapt.settings import AdaptSettings
from duanwen.recognition.examples.swap import names_by_type, swap_names
from duanwen.recognition.examples.training import read_examples
from duanwen.text.normalising import normalise
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span
from duanwen.text.units import Text

logger = logging.getLogger(__name__)

MAX_UNLABELLED, _MAX_UNLABELLED_CHARACTERS = 10_000, 300_000
# Guesses over the first become labels, and those between the two are left unknown.
SURE, POSSIBLE = 0.6, 0.05
_SYNTHETIC_EXAMPLES, _MAX_COPIES = 4000, 12


def read_sample(settings: AdaptSettings, sample: str, *, types: Sequence[str], seed: int) -> list[Sentence]:
    """The file under the key `sample`. Labels that the recogniser could not learn are refused."""
    source = getattr(settings, sample)
    if sample == "unlabelled":
        return read_unlabelled(source, seed)
    labelled = read_examples(source)
    covered_types(labelled, settings.labelled_types, types)
    return labelled


def read_unlabelled(path: Source, seed: int) -> list[Sentence]:
    """The distinct texts of a file or, of a large one, a sample."""
    rng, seen = random.Random(seed), 0
    sample: list[str] = []
    for line in read_texts(path):
        if normalise(line):
            seen += 1
            if seen <= MAX_UNLABELLED:
                sample.append(line)
            elif (place := rng.randrange(seen)) < MAX_UNLABELLED:
                sample[place] = line
    if not sample:
        raise DuanwenError(f"{path}, under adapt.unlabelled, has no text.")
    rng.shuffle(sample)
    totals = accumulate(map(len, sample))
    sample = [line for line, total in zip(sample, totals, strict=True) if total <= _MAX_UNLABELLED_CHARACTERS]
    logger.info("Using %d of the %d texts in %s", len(sample), seen, path)
    return [Sentence(line) for line in dict.fromkeys(sample)]


def covered_types(
    labelled: Sequence[Sentence], stated: Sequence[str] | None, types: Sequence[str]
) -> set[str]:
    """The types that the labels speak for."""
    used = {span.type for sentence in labelled for span in sentence.spans}
    if strays := sorted(used.union(stated or ()) - set(types)):
        raise DuanwenError(
            f"adapt has the type {strays[0]!r}, but the training data's types are {', '.join(types)}. "
            "Rename it, or add the file to data.train to teach a new type."
        )
    if stated and (unstated := sorted(used - set(stated))):
        raise DuanwenError(
            f"adapt.labelled has {unstated[0]} labels, but adapt.labelled_types leaves that type out."
        )
    if labelled and not (stated or used):
        raise DuanwenError(
            "adapt.labelled has no entity. Say which types it rules out, in adapt.labelled_types."
        )
    return set(stated or used)


def completed(labelled: Sequence[Sentence], guesses: Guesses, covered: Collection[str]) -> list[Sentence]:
    """The labels, and the recogniser's own view of the types that they do not cover."""

    def others(spans: Sequence[Span], sentence: Sentence) -> tuple[Span, ...]:
        free = (
            span for span in spans if all(span.end <= s.start or s.end <= span.start for s in sentence.spans)
        )
        return tuple(span for span in free if span.type not in covered)

    return [
        sentence._replace(
            spans=sentence.spans + others(guess.spans, sentence),
            unknown=sentence.unknown + others(guess.unknown, sentence),
        )
        for sentence, guess in zip(labelled, guesses.sentences(sure=SURE, possible=POSSIBLE), strict=True)
    ]


def reconciled(guessed: Sequence[Sentence], labelled: Sequence[Sentence]) -> list[Sentence]:
    """Guesses must not contradict the labels: labelled texts go, and a labelled name may be an entity."""
    known = {normalise(sentence.text) for sentence in labelled}
    kept = [sentence for sentence in guessed if normalise(sentence.text) not in known]
    types = {normalise(s.text[span.start : span.end]): span.type for s in labelled for span in s.spans}
    texts, kinds = [Text(sentence.text) for sentence in kept], list(types.values())
    found, values = NameSet.build(list(types)).find(texts)
    for number, start, end, value in found._replace(type=values).rows():
        span, sentence = Span(*texts[number].to_characters(start, end), kinds[value]), kept[number]
        rivals = [other for other in sentence.spans if other[:2] == span[:2] and other.type != span.type]
        spans = tuple(other for other in sentence.spans if other not in rivals)
        kept[number] = sentence._replace(spans=spans, unknown=(*sentence.unknown, *rivals, span))
    return kept


def with_other_names(
    sentences: Sequence[Sentence], base: Sequence[Sentence], rng: random.Random
) -> list[Sentence]:
    """Copies with names from the base examples or from the domain. Those with no mention repeat as often."""
    names = names_by_type(example for example in base if example.synthetic)
    by_fold = {n: names_by_type(s for s in sentences if s.fold == n) for n in {s.fold for s in sentences}}
    count = min(_SYNTHETIC_EXAMPLES, _MAX_COPIES * len(sentences))
    drawn = (rng.sample(sentences, len(sentences)) * _MAX_COPIES)[:count]
    return [swap_names(sentence, [names, by_fold[sentence.fold]], rng) for sentence in drawn]
