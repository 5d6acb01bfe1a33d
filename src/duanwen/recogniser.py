"""The recogniser: every stage from strings to entities. The workflow and the model both run this."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from duanwen.encoder.states import Encoder
from duanwen.lexicon.index import Lexicon
from duanwen.model.entity import Entity, Evidence, LexiconEntry
from duanwen.ranker.candidates import Candidates, Proposer, Source, label_matrix
from duanwen.ranker.features import features
from duanwen.ranker.memory import Memory
from duanwen.ranker.ranker import Ranker
from duanwen.tagger.ensemble import Ensemble
from duanwen.tagger.inputs import Analysis, WordVectors
from duanwen.tagger.saved import TaggerInfo
from duanwen.tagger.vote import Votes
from duanwen.templates.table import read_templates
from duanwen.templates.template import Template, TemplateSet

_SOURCE_NAMES = [[str(source.name).lower() for source in Source(bits)] for bits in range(1 << len(Source))]


class Parts(NamedTuple):
    """Where the parts of a recogniser are. Voting needs only the first four."""

    taggers: Sequence[Path]
    matcher: Path
    memory: Path
    vectors: Path | None = None
    templates: Path | None = None
    ranker: Path | None = None

    @classmethod
    def of(cls, paths: Mapping[str, Any], root: Path = Path()) -> "Parts":
        """From a map such as a rule's inputs, in which other keys and empty values are ignored."""
        single = {name: root / paths[name] for name in cls._fields[1:] if paths.get(name)}
        return cls([root / path for path in paths["taggers"]], **single)


class Voter:
    """The first half: lexicon matching and the taggers."""

    def __init__(self, parts: Parts, encoders: Callable[[str], Encoder]) -> None:
        self.lexicon, self.vectors = Lexicon(parts.matcher), WordVectors.load(parts.vectors)
        self._ensemble, self.memory, self._encoders = (
            Ensemble(parts.taggers),
            Memory.load(parts.memory),
            encoders,
        )
        self.encoder_keys = self._ensemble.encoders

    def vote(self, strings: Sequence[str]) -> tuple[Analysis, Votes, dict[str, np.ndarray]]:
        """Also returns the texts' states by encoder key, for linking to use again."""
        analysis = Analysis.of(strings, self.lexicon, self.vectors)
        states = {key: self._encoders(key).encode(analysis.texts) for key in self.encoder_keys}
        return analysis, self._ensemble.vote(analysis, states.__getitem__, self.memory.was_labelled), states


class Judge:
    """The second half: candidates, their confidence and their evidence."""

    def __init__(
        self, parts: Parts, more_templates: Sequence[Template] = (), *, voter: Voter | None = None
    ) -> None:
        """With a `voter`, what it has loaded is not loaded again."""
        assert parts.ranker is not None
        self.ranker, self.lexicon = Ranker(parts.ranker), voter.lexicon if voter else Lexicon(parts.matcher)
        self.types = TaggerInfo.read(parts.taggers[0]).types
        self.proposer = Proposer(
            self.lexicon.info,
            label_matrix(self.lexicon.info.types, self.types, self.ranker.info.type_map),
            voter.memory if voter else Memory.load(parts.memory),
            TemplateSet([*(read_templates(parts.templates) if parts.templates else ()), *more_templates]),
        )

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
