"""Adapt a finished recogniser: its taggers, memory and templates, then its ranker's view of each type."""

import logging
import random
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from duanwen.adapt import domain
from duanwen.adapt.prior import estimated_shifts, labelled_shifts
from duanwen.adapt.pseudo_labels import Guesses
from duanwen.adapt.taggers import continue_taggers
from duanwen.corpus.sentences import Sentence
from duanwen.encoder.states import encoders_in
from duanwen.files import atomic
from duanwen.ranker.memory import Tally
from duanwen.ranker.table import columns_of, labelled_candidates
from duanwen.recipe import Recipe
from duanwen.recogniser import Judge, Parts, Voter
from duanwen.tagger.held_out import StoredExamples
from duanwen.templates.mine import mine_sentences
from duanwen.templates.table import write_templates
from duanwen.text.units import Text

logger = logging.getLogger(__name__)


def adapt(
    parts: Parts,
    adapted: Parts,
    *,
    base: StoredExamples,
    labelled: Sequence[Sentence],
    labelled_types: Sequence[str] | None,
    unlabelled: Sequence[str],
    recipe: Recipe,
    encoders: Path,
    seed: int,
) -> None:
    """Write the taggers, memory, templates and ranker that `adapted` names."""
    assert parts.ranker and adapted.ranker and adapted.templates
    open_encoder, folds = encoders_in(encoders), recipe.taggers.folds
    voter = Voter(parts, open_encoder)
    judge = Judge(parts, voter=voter)
    covered = domain.covered_types(labelled, labelled_types, judge.types)
    labelled = domain.with_folds(labelled, folds)
    known = domain.completed(labelled, Guesses([s.text for s in labelled], voter, judge), covered)
    guesses = Guesses(unlabelled, voter, judge)
    trained = Counter(span.type for example in base.examples for span in example.spans)
    shifts = estimated_shifts(
        guesses.spans.type, guesses.confidence, np.array([trained[t] for t in judge.types])
    )
    guessed = guesses.sentences(sure=domain.SURE, possible=domain.POSSIBLE, shifts=shifts)
    guessed = domain.with_folds(domain.reconciled(guessed, labelled), folds)

    rng = random.Random(seed)
    examples = [*known, *guessed]
    examples += [
        copy for some in (known, guessed) for copy in domain.with_other_names(some, base.examples, rng)
    ]
    texts = [Text(example.text) for example in examples]
    states = {key: open_encoder(key).encode(texts) for key in voter.encoder_keys}
    stored = StoredExamples(examples, states, voter.lexicon, voter.vectors)
    logger.info(
        "Training on %d labelled and %d unlabelled texts, as %d examples",
        len(known),
        len(guessed),
        len(examples),
    )
    continue_taggers(
        parts.taggers, adapted.taggers, base=base, domain=stored, recipe=recipe, encoders=encoders, seed=seed
    )

    real = [*(example for example in base.examples if not example.made), *known]
    tally = Tally.of(real, voter.lexicon, judge.types)
    tally.memory().save(adapted.memory)
    write_templates(
        mine_sentences([*real, *guessed], judge.types, recipe.templates), judge.types, adapted.templates
    )

    if known:
        votes = stored.vote_held_out(adapted.taggers, only=len(known))
        folds_of_real = np.array([sentence.fold for sentence in real])
        tables = []
        for fold in sorted({sentence.fold for sentence in known}):
            proposer = judge.proposer._replace(memory=tally.memory(folds_of_real != fold))
            numbers = np.flatnonzero([sentence.fold == fold for sentence in known])
            tables.append(labelled_candidates(known, numbers, votes, voter.lexicon, proposer, judge.types))
        columns = columns_of(pa.concat_tables(tables))
        fitted = labelled_shifts(
            columns["type"], judge.ranker.confidence(columns), columns["label"], len(shifts)
        )
        shifts = np.where(np.isin(judge.types, list(covered)), fitted, shifts)
    logger.info("Shifts in log odds: %s", dict(zip(judge.types, shifts.round(2).tolist(), strict=True)))
    with atomic(adapted.ranker) as scratch:
        shutil.copytree(parts.ranker, scratch)
        msgspec.structs.replace(judge.ranker.info, shifts=shifts.tolist()).write(scratch)
