"""Run trained taggers: each proposes spans, with probabilities."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from duanwen.encoder.states import Encoder
from duanwen.runtime import open_session, thread_count
from duanwen.tagger.decoding import crf_spans, pointer_spans, scheme
from duanwen.tagger.inputs import Analysis, character_ids
from duanwen.tagger.saved import TaggerInfo
from duanwen.text.units import equal_length_batches

_BATCH_UNITS = 1024


class Proposals(NamedTuple):
    """A row for each span that each tagger finds at all likely."""

    keys: np.ndarray
    variant: np.ndarray
    """The variant's place in the ensemble."""
    probability: np.ndarray

    @staticmethod
    def join(parts: Sequence["Proposals"]) -> "Proposals":
        empty = Proposals(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
        return Proposals(*map(np.concatenate, zip(empty, *parts, strict=True)))


class _Group:
    """Taggers that read the same inputs: the folds of a variant, or one fine-tuned tagger."""

    def __init__(self, folders: Sequence[Path]) -> None:
        infos = [TaggerInfo.read(folder) for folder in folders]
        self.info = infos[0]
        self.own_encoder = folders[0] / "encoder"
        self._transitions = np.array([info.transitions for info in infos])
        self._sessions = [open_session(folder / "tagger.onnx", threads=1) for folder in folders]

    def propose(self, analysis: Analysis, states: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each span's key, the tagger that proposed it, and its probability."""
        arrays = [*([] if states is None else [states]), analysis.features(self.info.inputs)]
        characters = character_ids(analysis.texts, self.info.characters) if self.info.characters else None

        def run(batch: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            units = analysis.offsets[batch, None] + np.arange(len(analysis.texts[batch[0]]))
            feed = {"features": np.concatenate([array[units] for array in arrays], axis=2, dtype=np.float32)}
            if characters is not None:
                feed["characters"] = characters[units]
            scores = np.concatenate([session.run(None, feed)[0] for session in self._sessions])
            if self.info.decoder == "pointer":
                spans, probability = pointer_spans(scores)
            else:
                tags = scheme(self.info.decoder, len(self.info.types))
                spans, probability = crf_spans(scores, self._transitions.repeat(len(batch), axis=0), tags)
            tagger, row = np.divmod(spans.sentence, len(batch))
            return spans._replace(sentence=np.array(batch)[row]).keys(), tagger, probability

        batches = list(equal_length_batches(map(len, analysis.texts), _BATCH_UNITS))
        if len(batches) == 1:
            return run(batches[0])
        with ThreadPoolExecutor(thread_count()) as pool:
            return Proposals.join([Proposals(*part) for part in pool.map(run, batches)])


class Ensemble:
    def __init__(self, folders: Sequence[Path], encoders: Path) -> None:
        """`folders` hold taggers, a variant's side by side. `encoders` holds the shared encoders by key."""
        infos = {folder: TaggerInfo.read(folder) for folder in folders}
        self.types = infos[folders[0]].types
        self.variants = list(dict.fromkeys(info.variant for info in infos.values()))
        self.folds = len(folders) // len(self.variants)
        grouped = groupby(folders, lambda f: f if (f / "encoder").exists() else infos[f].variant)
        self._groups = [_Group(list(group)) for _, group in grouped]
        self._encoder_folder = encoders
        self._encoders: dict[Path, Encoder] = {}

    def encoder(self, key: str) -> Encoder:
        return self._open(self._encoder_folder / key)

    def _open(self, folder: Path) -> Encoder:
        if folder not in self._encoders:
            self._encoders[folder] = Encoder(folder)
        return self._encoders[folder]

    def propose(
        self,
        analysis: Analysis,
        *,
        states: dict[str, np.ndarray] | None = None,
        in_training: Callable[[list[str]], np.ndarray] | None = None,
    ) -> Proposals:
        """`states` holds the texts' states by encoder key, and gains those that it lacks.

        `in_training` says which folded names are training mentions, for the variants that ask.
        """
        states = {} if states is None else states
        parts = []
        for group in self._groups:
            key, own = group.info.encoder, None
            if key and key not in states:
                states[key] = self.encoder(key).encode(analysis.texts)
            elif not key and "encoder" in group.info.inputs:
                # Tuned encoders are opened one at a time: forty of them would not fit in memory.
                own = Encoder(group.own_encoder).encode(analysis.texts)
            views = _views(analysis, in_training if group.info.training_lexicon else None)
            keys, probability = _unite([group.propose(view, states[key] if key else own) for view in views])
            parts.append(Proposals(keys, np.full(len(keys), self.variants.index(group.info.variant)), probability))
        return Proposals.join(parts)


def _views(analysis: Analysis, in_training: Callable[[list[str]], np.ndarray] | None) -> Iterator[Analysis]:
    yield analysis
    if in_training:
        yield Analysis(analysis.texts, analysis.matches.take(in_training(analysis.match_names)), analysis.vectors)


def _unite(results: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    """Each tagger's higher probability for each span."""
    if len(results) == 1:
        return results[0][0], results[0][2]
    keys, tagger, probability = map(np.concatenate, zip(*results, strict=True))
    order = np.lexsort((-probability, tagger, keys))
    first = order[(np.diff(keys[order], prepend=-1) != 0) | (np.diff(tagger[order], prepend=-1) != 0)]
    return keys[first], probability[first]
