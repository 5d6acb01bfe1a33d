"""A trained linker: its folder, and linking with it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from duanwen.compute.boosting import read_booster
from duanwen.encoder.states import Encoder
from duanwen.files import StrPath
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.candidates import Candidates, propose
from duanwen.linking.features import (
    Columns,
    Similarities,
    name_features,
    overlap_features,
    popularity_features,
)
from duanwen.linking.mentions import Mentions
from duanwen.linking.paper import PaperModel
from duanwen.linking.ranker import Groups, Linear, tree_scores, with_rivals
from duanwen.linking.training_links import TrainingLinks
from duanwen.linking.vectors import mention_vectors
from duanwen.text.units import Text

if TYPE_CHECKING:
    import lightgbm

FINAL = "final"

Link = tuple[str | None, float]
"""An entity's id, or None for NIL, and the probability that this answer is right."""
Ranges = Sequence[Sequence[tuple[int, int]]]


class LinkerInfo(msgspec.Struct, frozen=True):
    """The contents of `linker.json`."""

    encoder: str | None
    """The shared encoder's key, or None for the paper's model."""
    systems: dict[str, Linear]
    """Rankers on more and more features. The last one links, with the trees if there are any."""
    fill: dict[str, float]
    """The mean of each feature that a candidate may lack."""
    nil_without_candidates: float
    """The share of training mentions with no candidate that were indeed NIL."""
    boosted: bool


def common_features(
    mentions: Mentions, candidates: Candidates, base: KnowledgeBase, training_links: TrainingLinks
) -> Columns:
    return (
        name_features(mentions, candidates)
        | popularity_features(candidates, base, training_links)
        | overlap_features(mentions, candidates, base)
    )


class Linker:
    def __init__(self, folder: StrPath, encoders: Callable[[str], Encoder]) -> None:
        """`encoders` opens a shared encoder by its key, and is called at most once."""
        folder = self._folder = Path(folder)
        self.info = msgspec.json.decode((folder / "linker.json").read_bytes(), type=LinkerInfo)
        self.base, self.training_links = KnowledgeBase(folder / "base"), TrainingLinks.load(folder)
        self._model = Similarities.load(folder) if self.info.encoder else PaperModel(folder)
        self._open_encoder = encoders
        self._encoder: Encoder | None = None

    @cached_property
    def _trees(self) -> "lightgbm.Booster | None":
        """Opened after the encoder, since on macOS the later of LightGBM and PyTorch gets one thread."""
        return read_booster(self._folder / "trees.txt") if self.info.boosted else None

    def link(
        self, texts: Sequence[Text], mentions: Ranges, states: dict[str, np.ndarray] | None = None
    ) -> list[list[Link]]:
        """A link for each range of characters. `states` may hold the texts' states, by encoder key."""
        return self.link_by_system(texts, mentions, states, systems=())[FINAL]

    def link_by_system(
        self,
        texts: Sequence[Text],
        ranges: Ranges,
        states: dict[str, np.ndarray] | None = None,
        *,
        systems: Sequence[str],
    ) -> dict[str, list[list[Link]]]:
        """The links of some of `info.systems`, and last the final ones."""
        mentions = Mentions(texts, ranges)
        candidates = propose(mentions, np.arange(len(mentions)), self.base, self.training_links)
        groups = Groups.of(candidates.mention)
        scores = dict.fromkeys([*systems, FINAL], np.zeros(0))
        if len(candidates.mention):
            columns = with_rivals(self._features(mentions, candidates, states or {}), groups, self.info.fill)
            scores |= {name: self.info.systems[name].score(columns) for name in systems}
            scores[FINAL] = [*self.info.systems.values()][-1].score(columns)
            if self._trees:
                scores[FINAL] += tree_scores(self._trees, columns)
        return {name: self._choose(mentions, candidates, groups, some) for name, some in scores.items()}

    def _features(self, mentions: Mentions, candidates: Candidates, states: dict[str, np.ndarray]) -> Columns:
        columns = common_features(mentions, candidates, self.base, self.training_links)
        if isinstance(self._model, PaperModel):
            return columns | self._model.features(mentions, candidates, self.base)
        key = str(self.info.encoder)
        source: Encoder | np.ndarray
        if key in states:
            source = states[key]
        else:
            source = self._encoder = self._encoder or self._open_encoder(key)
        vectors = mention_vectors(mentions, np.unique(candidates.mention), source)
        return columns | self._model.features(vectors, candidates, self.training_links)

    def _choose(
        self, mentions: Mentions, candidates: Candidates, groups: Groups, scores: np.ndarray
    ) -> list[list[Link]]:
        links: list[Link] = [(None, self.info.nil_without_candidates)] * len(mentions)
        rows, confidences = groups.best(scores)
        ids = self.base.ids(candidates.entity[rows])
        for mention, row, kb_id, confidence in zip(
            candidates.mention[groups.firsts], rows, ids, confidences.tolist(), strict=True
        ):
            links[mention] = (kb_id if row >= 0 else None, confidence)
        remaining = iter(links)
        return [list(islice(remaining, len(some))) for some in mentions.ranges]
