"""The recogniser: every stage from strings to entities. The workflow and the model both run this."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duanwen.compute.batches import chunks
from duanwen.encoder.states import Encoder, open_encoders
from duanwen.files import copy_files
from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.recognition.entity import Entity, Evidence, LexiconEntry
from duanwen.recognition.overrides import Overrides
from duanwen.recognition.parts import Parts
from duanwen.recognition.ranker.candidates import Candidates, Proposer, Source, label_matrix
from duanwen.recognition.ranker.choose import choose
from duanwen.recognition.ranker.features import features
from duanwen.recognition.ranker.name_counts import NameCounts
from duanwen.recognition.ranker.ranker import Ranker
from duanwen.recognition.tagger.ensemble import Ensemble
from duanwen.recognition.tagger.inputs import Analysis, WordVectors
from duanwen.recognition.tagger.saved import TRAINING_WEIGHTS, TaggerInfo
from duanwen.recognition.tagger.vote import Votes
from duanwen.recognition.templates.table import read_templates
from duanwen.recognition.templates.template import Template, TemplateSet

_SOURCE_NAMES = [[str(source.name).lower() for source in Source(bits)] for bits in range(1 << len(Source))]


class Reading(NamedTuple):
    """Some texts, and what the taggers make of them."""

    analysis: Analysis
    votes: Votes
    states: dict[str, np.ndarray]
    """By encoder key, for linking to use again."""


class Recogniser:
    """Each part is opened when it is first needed, so a job that only votes or only ranks loads half."""

    def __init__(self, parts: Parts, encoders: Callable[[str], Encoder]) -> None:
        self.parts, self.encoders = parts, encoders
        self.lexicon, self.name_counts = Lexicon(parts.lexicon), NameCounts.load(parts.name_counts)
        self.types = TaggerInfo.read(parts.taggers[0]).types

    @classmethod
    def load(cls, parts: Parts, encoders: Callable[[str], Encoder] | None = None) -> "Recogniser":
        """`encoders` opens those that are shared with something else."""
        return cls(parts, encoders or open_encoders(parts.encoders))

    def save(self, folder: Path) -> Parts:
        """Copy what prediction needs. The shared encoders stay where they are."""
        singles = {name: path for name, path in self.parts._asdict().items() if isinstance(path, Path)}
        copies: dict[str, Any] = {
            name: copy_files(path, folder / f"{name}{path.suffix}") for name, path in singles.items()
        }
        copies["taggers"] = [
            copy_files(path, folder / "taggers" / str(number), without=[TRAINING_WEIGHTS])
            for number, path in enumerate(self.parts.taggers)
        ]
        return self.parts._replace(**copies)

    @cached_property
    def vectors(self) -> WordVectors | None:
        return WordVectors.load(self.parts.vectors)

    @cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble(self.parts.taggers)

    @cached_property
    def ranker(self) -> Ranker:
        assert self.parts.ranker
        return Ranker(self.parts.ranker)

    @cached_property
    def proposer(self) -> Proposer:
        labels = label_matrix(self.lexicon.info.types, self.types, self.ranker.info.type_map)
        templates = TemplateSet(read_templates(self.parts.templates) if self.parts.templates else ())
        return Proposer(self.lexicon.info, labels, self.name_counts, templates)

    def with_templates(self, more: Sequence[Template]) -> "Recogniser":
        other, own = copy(self), self.proposer.templates.templates
        other.proposer = self.proposer._replace(templates=TemplateSet([*own, *more]))
        return other

    def predict(self, strings: Sequence[str], threshold: float | None = None) -> list[list[Entity]]:
        """Each text's entities, left to right."""
        return [found for part in chunks(strings) for found in self.find(self.read(strings[part]), threshold)]

    def read(self, strings: Sequence[str]) -> Reading:
        analysis = Analysis.of(strings, self.lexicon, self.vectors)
        states = {key: self.encoders(key).encode(analysis.texts) for key in self.ensemble.encoders}
        votes = self.ensemble.vote(analysis, states.__getitem__, self.name_counts.was_labelled)
        return Reading(analysis, votes, states)

    def find(
        self, reading: Reading, threshold: float | None, overrides: Overrides | None = None
    ) -> list[list[Entity]]:
        """With no `threshold`, the ranker's own holds."""
        analysis = reading.analysis
        candidates, columns = self.describe(analysis, reading.votes)
        confidence = self.ranker.confidence(columns)
        added = overrides.apply(analysis, candidates.spans, confidence) if overrides else []
        limit = self.ranker.threshold if threshold is None else threshold
        chosen = self.entities(analysis, candidates, confidence, choose(candidates.spans, confidence, limit))
        entities: list[list[Entity]] = [[] for _ in analysis.texts]
        for sentence, entity in sorted([*added, *chosen], key=lambda pair: pair[1].start):
            entities[sentence].append(entity)
        return entities

    def describe(self, analysis: Analysis, votes: Votes) -> tuple[Candidates, dict[str, np.ndarray]]:
        """The candidates, and the columns that `Ranker.confidence` reads."""
        candidates = self.proposer.propose(analysis, votes)
        columns = {
            "type": candidates.spans.type,
            "sources": candidates.sources,
            "votes": candidates.share.mean(axis=1),
            "taggers.probability": candidates.probability.mean(axis=1),
        }
        if self.ranker.needs_features:
            columns |= features(candidates, analysis, self.proposer)
        return candidates, columns

    def entities(
        self, analysis: Analysis, candidates: Candidates, confidence: np.ndarray, rows: np.ndarray
    ) -> Iterator[tuple[int, Entity]]:
        """Some candidates in the caller's terms, each with the number of its text."""
        info, entries = self.lexicon.info, candidates.entries[rows]
        numbers = (
            confidence[rows],
            candidates.share[rows].mean(axis=1),
            candidates.probability[rows].mean(axis=1),
        )
        for (sentence, start, end, kind), (sure, votes, probability), sources, template, match, *entry in zip(
            candidates.spans.take(rows).rows(),
            np.column_stack(numbers).round(4).tolist(),
            *(
                column[rows].tolist()
                for column in (candidates.sources, candidates.template, candidates.match)
            ),
            *(entries[field].tolist() for field in ("types", "hints", "sources")),
            strict=True,
        ):
            text = analysis.texts[sentence]
            evidence = Evidence(votes, probability, sources=list(_SOURCE_NAMES[sources]))
            if match >= 0:
                typed, hints, listed = entry
                evidence.lexicon.append(
                    LexiconEntry(
                        name=text.name(start, end),
                        types=list(compress(info.types, typed)),
                        hints={
                            name: round(share, 2)
                            for name, share in zip(info.types, hints, strict=True)
                            if share
                        },
                        sources=list(compress(info.sources, listed)),
                    )
                )
            if template >= 0:
                evidence.templates.append(self.proposer.templates.templates[template].pattern(self.types))
            first, last = text.to_characters(start, end)
            yield sentence, Entity(first, last, text.raw[first:last], self.types[kind], sure, evidence)
