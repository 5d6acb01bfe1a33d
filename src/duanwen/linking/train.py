"""Train a linker. A mention's candidates and features come only from the folds that it is not in."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from duanwen.compute.arrays import map_array
from duanwen.encoder.states import Encoder
from duanwen.errors import DuanwenError
from duanwen.files import StrPath, atomic_folder, copy_files
from duanwen.formats.ccks import NIL, Document
from duanwen.formats.source import Source
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.candidates import Candidates, propose
from duanwen.linking.detection import read_training
from duanwen.linking.features import Columns, Similarities
from duanwen.linking.linker import LinkerInfo, common_features
from duanwen.linking.mentions import Mentions
from duanwen.linking.paper import PaperModel
from duanwen.linking.ranker import Groups, fit_linear, fit_pointwise, fit_trees, with_rivals
from duanwen.linking.settings import DisambiguationSettings
from duanwen.linking.training_links import NO_ENTITY, TrainingLinks
from duanwen.linking.vectors import Space, mention_vectors
from duanwen.text.folds import deal_folds
from duanwen.text.units import Text

logger = logging.getLogger(__name__)

FOLDS = 10
_HELD_FOLDS = 2
"""These folds stop the boosting, and fit the paper's regression on pairs that are new to its network."""

_BY_NAME = ("name.", "mention.", "popularity.")
_DESCRIBED = (*_BY_NAME, "overlap.", "entity.", "similarity.")
_SYSTEMS = {"names and popularity": _BY_NAME, "+ descriptions": _DESCRIBED, "+ training contexts": ("",)}
_F4, _F5, _F6 = "overlap.words", "type.", "popularity."
_PAPER_SYSTEMS = {
    "LR": ("paper.",),
    "LR+f4": ("paper.", _F4),
    "LR+f5": ("paper.", _F5),
    "LR+f4+f5": ("paper.", _F4, _F5),
    "LR+f4+f5+f6": ("paper.", _F4, _F5, _F6),
}


class _Training:
    """The training mentions, with each one's entity and fold."""

    def __init__(self, documents: Sequence[Document], base: StrPath, seed: int) -> None:
        self.base = KnowledgeBase(base)
        texts = [Text(document.text) for document in documents]
        self.mentions = Mentions(texts, [[(m.start, m.end) for m in document.gold] for document in documents])
        ids = [str(mention.kb_id) for document in documents for mention in document.gold]
        self.gold = self.base.gold_rows(ids, "training")
        if (self.gold == NO_ENTITY).all():
            first = next((kb_id for kb_id in ids if kb_id != NIL), NIL)
            raise DuanwenError(
                f"No training mention is linked to an entity of the base: the first kb_id is {first!r}. "
                "Check that `linking.train` and `linking.kb` belong together."
            )
        folds = deal_folds([document.text for document in documents], folds=FOLDS, seed=seed)
        self.fold = np.array(folds)[self.mentions.spans.sentence]
        self.vectors = np.zeros((len(ids), 0, 0), np.float16)

    def training_links(self, *, without: int | None = None) -> TrainingLinks:
        rows = np.flatnonzero(self.fold != without)
        return TrainingLinks.of(self.mentions.keys, self.gold, self.vectors, rows)

    def folds(self, numbers: range) -> Iterator[tuple[Candidates, TrainingLinks]]:
        for number in numbers:
            training_links = self.training_links(without=number)
            yield (
                propose(self.mentions, np.flatnonzero(self.fold == number), self.base, training_links),
                training_links,
            )

    def table(
        self, numbers: range, own: Callable[[Candidates, TrainingLinks], Columns]
    ) -> tuple[Candidates, Columns]:
        """The candidates of some folds, with the common features and a model's `own`."""
        found, parts = [], []
        for candidates, training_links in self.folds(numbers):
            found.append(candidates)
            parts.append(
                common_features(self.mentions, candidates, self.base, training_links)
                | own(candidates, training_links)
            )
        return _join(found), {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def correct(self, candidates: Candidates) -> np.ndarray:
        return (candidates.entity == self.gold[candidates.mention]).astype(np.float64)

    def nil_without_candidates(self, candidates: Candidates) -> float:
        """Also logs how many links no ranker could get right."""
        linked = int((self.gold != NO_ENTITY).sum())
        logger.info(
            f"{1 - self.correct(candidates).sum() / linked:.1%} of {linked:,} links have no right candidate"
        )
        bare = np.delete(self.gold, candidates.mention)
        return float(((bare == NO_ENTITY).sum() + 1) / (len(bare) + 2))

    def save(self, folder: Path, info: LinkerInfo) -> None:
        copy_files(self.base.folder, folder / "base")
        self.training_links().save(folder)
        (folder / "linker.json").write_bytes(msgspec.json.encode(info))


def _join(parts: Sequence[Candidates]) -> Candidates:
    return Candidates(*map(np.concatenate, zip(*parts, strict=True)))


def _only(columns: Columns, prefixes: tuple[str, ...]) -> Columns:
    return {name: values for name, values in columns.items() if name.startswith(prefixes)}


def train_configured(
    train: Source,
    folder: StrPath,
    *,
    base: StrPath,
    vectors: StrPath,
    encoder: StrPath,
    settings: DisambiguationSettings,
    seed: int,
) -> None:
    documents = read_training(train, train.encoding)
    if settings.method == "paper":
        train_paper_linker(documents, folder, base=base, settings=settings, seed=seed)
    else:
        train_linker(documents, folder, base=base, vectors=vectors, encoder=encoder, seed=seed)


def train_linker(
    documents: Sequence[Document],
    folder: StrPath,
    *,
    base: StrPath,
    vectors: StrPath,
    encoder: StrPath,
    seed: int,
) -> None:
    """`base` is from `index_base` and `vectors` from `store_entity_vectors`."""
    training, entities = _Training(documents, base, seed), map_array(Path(vectors))
    network = Encoder(encoder)
    training.vectors = mention_vectors(training.mentions, np.arange(len(training.mentions)), network)
    space = Space.fit(training.vectors, entities)
    similarities = Similarities(entities, space)
    candidates, raw = training.table(
        range(FOLDS), lambda *fold: similarities.features(training.vectors, *fold)
    )
    groups, correct = Groups.of(candidates.mention), training.correct(candidates)
    known = {name: values[~np.isnan(values)] for name, values in _only(raw, ("memory.",)).items()}
    fill = {name: float(values.sum() / max(len(values), 1)) for name, values in known.items()}
    columns = with_rivals(raw, groups, fill)
    systems = {name: fit_linear(_only(columns, some), groups, correct) for name, some in _SYSTEMS.items()}
    held = training.fold[candidates.mention] < _HELD_FOLDS
    trees = fit_trees(
        columns, candidates.mention, correct, linear=[*systems.values()][-1], held=held, seed=seed
    )
    logger.info(f"{len(correct):,} candidates, {trees.num_trees() if trees else 0} trees")
    info = LinkerInfo(
        network.info.key, systems, fill, training.nil_without_candidates(candidates), bool(trees)
    )
    with atomic_folder(folder) as scratch:
        shutil.copyfile(vectors, scratch / "vectors.npy")
        space.save(scratch)
        if trees:
            (scratch / "trees.txt").write_text(trees.model_to_string(), encoding="utf-8")
        training.save(scratch, info)


def train_paper_linker(
    documents: Sequence[Document],
    folder: StrPath,
    *,
    base: StrPath,
    settings: DisambiguationSettings,
    seed: int,
) -> None:
    from duanwen.linking.paper_network import train_similarity

    training = _Training(documents, base, seed)
    taught = _join([candidates for candidates, _ in training.folds(range(_HELD_FOLDS, FOLDS))])
    with atomic_folder(folder) as scratch:
        train_similarity(
            training.mentions,
            taught,
            training.correct(taught),
            training.base,
            scratch,
            settings=settings,
            seed=seed,
        )
        model = PaperModel(scratch)
        held, columns = training.table(
            range(_HELD_FOLDS),
            lambda candidates, _: model.features(training.mentions, candidates, training.base),
        )
        groups, correct = Groups.of(held.mention), training.correct(held)
        systems = {
            name: fit_pointwise(_only(columns, some), groups, correct)
            for name, some in _PAPER_SYSTEMS.items()
        }
        nil = training.nil_without_candidates(_join([held, taught]))
        training.save(scratch, LinkerInfo(None, systems, {}, nil, boosted=False))
