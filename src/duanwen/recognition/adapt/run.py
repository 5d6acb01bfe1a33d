"""Adapt a finished recogniser: its taggers, name counts and templates, then each type's odds."""

import logging
import random
import shutil
from collections import Counter
from collections.abc import Sequence

import msgspec
import numpy as np

from duanwen.files import atomic
from duanwen.recognition.adapt import domain
from duanwen.recognition.adapt.prior import estimated_shifts, labelled_shifts
from duanwen.recognition.adapt.pseudo_labels import Guesses
from duanwen.recognition.adapt.taggers import continue_taggers
from duanwen.recognition.parts import Parts
from duanwen.recognition.ranker.name_counts import Occurrences
from duanwen.recognition.ranker.table import columns_of, held_out_candidates
from duanwen.recognition.recogniser import Recogniser
from duanwen.recognition.tagger.held_out import StoredExamples
from duanwen.recognition.tagger.settings import TaggerSettings
from duanwen.recognition.templates.mine import mine_sentences
from duanwen.recognition.templates.settings import TemplateSettings
from duanwen.recognition.templates.table import write_templates
from duanwen.text.folds import assign_folds
from duanwen.text.sentences import Sentence
from duanwen.text.units import Text

logger = logging.getLogger(__name__)


def adapt(
    parts: Parts,
    adapted: Parts,
    *,
    base: StoredExamples,
    labelled: Sequence[Sentence] = (),
    labelled_types: Sequence[str] | None,
    unlabelled: Sequence[Sentence] = (),
    taggers: TaggerSettings,
    templates: TemplateSettings,
    seed: int,
) -> None:
    """Write the taggers, name counts, templates and ranker that `adapted` names."""
    assert parts.ranker and adapted.ranker and adapted.templates
    recogniser = Recogniser.load(parts)
    types, lexicon, ranker = recogniser.types, recogniser.lexicon, recogniser.ranker
    covered = domain.covered_types(labelled, labelled_types, types)
    labelled = assign_folds(labelled, folds=taggers.folds, seed=seed)
    known = domain.completed(labelled, Guesses([s.text for s in labelled], recogniser), covered)
    guesses = Guesses([s.text for s in unlabelled], recogniser)
    trained = Counter(span.type for example in base.examples for span in example.spans)
    shifts = estimated_shifts(guesses.spans.type, guesses.confidence, np.array([trained[t] for t in types]))
    guessed = guesses.sentences(sure=domain.SURE, possible=domain.POSSIBLE, shifts=shifts)
    guessed = assign_folds(domain.reconciled(guessed, labelled), folds=taggers.folds, seed=seed)

    rng = random.Random(seed)
    examples = [*known, *guessed]
    examples += [
        copy for some in (known, guessed) for copy in domain.with_other_names(some, base.examples, rng)
    ]
    texts = [Text(example.text) for example in examples]
    states = {key: recogniser.encoders(key).encode(texts) for key in parts.encoders}
    stored = StoredExamples(examples, states, lexicon, recogniser.vectors)
    logger.info(
        "Training on %d labelled and %d unlabelled texts, as %d examples",
        len(known),
        len(guessed),
        len(examples),
    )
    continue_taggers(parts, adapted.taggers, base=base, domain=stored, settings=taggers, seed=seed)

    real = [*(example for example in base.examples if not example.synthetic), *known]
    Occurrences.of(real, lexicon, types).name_counts().save(adapted.name_counts)
    write_templates(mine_sentences([*real, *guessed], types, templates), types, adapted.templates)

    if known:
        votes = stored.vote_held_out(adapted.taggers, only=len(known))
        labels = recogniser.proposer.labels
        columns = columns_of(held_out_candidates(known, real, votes, lexicon, labels, types, templates))
        fitted = labelled_shifts(columns["type"], ranker.confidence(columns), columns["label"], len(shifts))
        shifts = np.where(np.isin(types, list(covered)), fitted, shifts)
    logger.info("Shifts in log odds: %s", dict(zip(types, shifts.round(2).tolist(), strict=True)))
    with atomic(adapted.ranker) as scratch:
        shutil.copytree(parts.ranker, scratch)
        msgspec.structs.replace(ranker.info, shifts=shifts.tolist()).write(scratch)
