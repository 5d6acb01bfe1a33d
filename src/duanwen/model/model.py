"""The Python interface: `duanwen.load(folder).predict(texts)`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from duanwen.encoder.states import encoders_in
from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.model.entity import Entity, Evidence
from duanwen.model.folder import read_manifest
from duanwen.model.overrides import Overrides
from duanwen.ranker.choose import choose
from duanwen.recogniser import Judge, Parts, Voter
from duanwen.text.chunks import chunks
from duanwen.text.units import Text, check_length

if TYPE_CHECKING:
    from duanwen.linking.linker import Linker
    from duanwen.linking.wikidata import WikidataLinker

__all__ = ["Entity", "Model", "load"]

Mentions = Sequence[tuple[int, int]]


def load(
    folder: StrPath,
    *,
    threshold: float | None = None,
    add_names: Mapping[str, str] | None = None,
    block_names: Iterable[str] = (),
) -> "Model":
    """Open a model folder.

    `threshold` replaces the confidence that an entity must exceed. `add_names` maps names to types, and
    each is an entity wherever it occurs; `block_names` never are. Both ignore case, width and script.

    >>> model = load("results/model", add_names={"稻香": "CW"})
    >>> [(entity.text, entity.type) for entity in model.predict(["周杰伦的稻香"])[0]]
    [('周杰伦', 'PER'), ('稻香', 'CW')]
    """
    return Model(Path(folder).absolute(), threshold, Overrides(add_names or {}, block_names))


class _Found(NamedTuple):
    entities: list[list[Entity]]
    texts: Sequence[Text]
    states: dict[str, np.ndarray]


class Model:
    def __init__(self, folder: Path, threshold: float | None, overrides: Overrides) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise DuanwenError(f"The threshold is {threshold}, but confidences lie between 0 and 1.")
        self._folder, self._threshold, self._overrides = folder, threshold, overrides
        self._manifest = read_manifest(folder)
        self._encoders = encoders_in(folder / "encoders")
        self._recogniser: Callable[[str], tuple[Voter, Judge]] = cache(self._open)
        self._task = next(iter(self._manifest.recognisers))
        self.types: list[str] = self._recogniser(self._task)[1].types
        """The types that `predict` was trained to give."""

    @property
    def threshold(self) -> float:
        """The confidence that an entity of `predict` must exceed."""
        return self._threshold_of(self._task)

    def predict(self, texts: Iterable[str]) -> list[list[Entity]]:
        """Each text's entities, left to right. No text's result depends on the others."""
        strings = _checked(texts)
        return [found for part in chunks(strings) for found in self._find(self._task, strings[part]).entities]

    def link(
        self, texts: Iterable[str], mentions: Sequence[Mentions | None] | None = None
    ) -> list[list[Entity]]:
        """Like `predict`, with `kb_id` and `link_confidence` set.

        Where `mentions` has a list of (start, end) for a text, those are linked as given, in order.
        """
        if not self._manifest.linker and not self._manifest.wikidata:
            raise DuanwenError(
                f"{self._folder} has nothing to link to. "
                "Train with `linking` or `knowledge.wikidata` in the config. "
                "A fast model links to Wikidata only."
            )
        strings = _checked(texts)
        given = _checked_mentions(strings, mentions)
        return [found for part in chunks(strings) for found in self._link(strings[part], given[part])]

    def _find(self, task: str, strings: Sequence[str]) -> _Found:
        voter, judge = self._recogniser(task)
        analysis, votes, states = voter.vote(strings)
        candidates, columns = judge.describe(analysis, votes)
        confidence = judge.ranker.confidence(columns)
        added = self._overrides.apply(analysis, candidates.spans, confidence)
        chosen = choose(candidates.spans, confidence, self._threshold_of(task))
        found = [*added, *judge.entities(analysis, candidates, confidence, chosen)]
        entities: list[list[Entity]] = [[] for _ in strings]
        for sentence, entity in sorted(found, key=lambda pair: pair[1].start):
            entities[sentence].append(entity)
        return _Found(entities, analysis.texts, states)

    def _link(self, strings: Sequence[str], given: Sequence[Mentions | None]) -> list[list[Entity]]:
        entities, texts, states = self._find("mentions" if self._manifest.linker else self._task, strings)
        for number, mentions in enumerate(given):
            if mentions is not None:
                types = {(entity.start, entity.end): entity.type for entity in entities[number]}
                entities[number] = [
                    Entity(
                        start,
                        end,
                        strings[number][start:end],
                        types.get((start, end), ""),
                        1.0,
                        Evidence(sources=["user"]),
                    )
                    for start, end in mentions
                ]
        flat = [entity for found in entities for entity in found]
        if self._manifest.linker:
            spans = [[(entity.start, entity.end) for entity in found] for found in entities]
            links = [link for found in self._linker.link(texts, spans, states) for link in found]
        else:
            links = self._wikidata.link(
                [entity.text for entity in flat], [entity.type or None for entity in flat]
            )
        for entity, (kb_id, confidence) in zip(flat, links, strict=True):
            entity.kb_id, entity.link_confidence = kb_id, round(confidence, 4)
        return entities

    def _threshold_of(self, task: str) -> float:
        choices = self._threshold, self._manifest.thresholds[task], self._recogniser(task)[1].ranker.threshold
        return next(choice for choice in choices if choice is not None)

    def _open(self, task: str) -> tuple[Voter, Judge]:
        parts = Parts.of(self._manifest.recognisers[task], self._folder)
        voter = Voter(parts, self._encoders)
        return voter, Judge(parts, voter=voter)

    @cached_property
    def _linker(self) -> "Linker":
        from duanwen.linking.linker import Linker

        return Linker(self._folder / str(self._manifest.linker), self._encoders)

    @cached_property
    def _wikidata(self) -> "WikidataLinker":
        from duanwen.linking.wikidata import WikidataLinker

        return WikidataLinker(self._folder / str(self._manifest.wikidata))


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise DuanwenError(f"Give a list of texts, even for one: [{texts[:20]!r}].")
    strings = list(texts)
    for number, text in enumerate(strings):
        if not isinstance(text, str):
            raise DuanwenError(f"Text {number} is {text!r:.40}, and not a string.")
        check_length(text)
    return strings


def _checked_mentions(
    strings: Sequence[str], mentions: Sequence[Mentions | None] | None
) -> Sequence[Mentions | None]:
    if mentions is None:
        return [None] * len(strings)
    if len(mentions) != len(strings):
        raise DuanwenError(
            f"There are {len(strings)} texts and {len(mentions)} lists of mentions. Give one for each."
        )
    for number, (text, spans) in enumerate(zip(strings, mentions, strict=True)):
        for start, end in spans or ():
            if not 0 <= start < end <= len(text):
                raise DuanwenError(
                    f"The mention ({start}, {end}) is not inside text {number}, of {len(text)} characters."
                )
    return mentions
