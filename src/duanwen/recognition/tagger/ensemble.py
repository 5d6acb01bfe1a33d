"""Run trained taggers: each proposes spans, with probabilities."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np

from duanwen.compute.batches import equal_length_batches
from duanwen.compute.runtime import open_session, releasing_memory, thread_count
from duanwen.encoder.states import Encoder
from duanwen.recognition.tagger.decoding import crf_spans, pointer_spans, scheme
from duanwen.recognition.tagger.inputs import Analysis, Characters
from duanwen.recognition.tagger.saved import TaggerInfo
from duanwen.recognition.tagger.vote import Votes

_BATCH_UNITS = 1024


_Proposals = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The keys of spans, who proposed each, and with what probability."""


class _Group:
    """Taggers that read the same inputs: the folds of a variant, or one fine-tuned tagger."""

    def __init__(self, folders: Sequence[Path]) -> None:
        infos = [TaggerInfo.read(folder) for folder in folders]
        self.info = infos[0]
        self.own_encoder = folders[0] / "encoder"
        self._characters = Characters(self.info.characters)
        self._transitions = np.array([info.transitions for info in infos])
        self._sessions = [open_session(folder / "tagger.onnx", threads=1) for folder in folders]

    def propose(self, analysis: Analysis, states: np.ndarray | None) -> _Proposals:
        arrays = [*([] if states is None else [states]), analysis.features(self.info.inputs)]
        characters = self._characters.ids(analysis.texts) if "characters" in self.info.inputs else None

        def run(batch: list[int]) -> _Proposals:
            units = analysis.offsets[batch, None] + np.arange(len(analysis.texts[batch[0]]))
            feed = {"features": np.concatenate([array[units] for array in arrays], axis=2, dtype=np.float32)}
            if characters is not None:
                feed["characters"] = characters[units]
            options = releasing_memory() if units.size > _BATCH_UNITS else None
            scores = np.concatenate([session.run(None, feed, options)[0] for session in self._sessions])
            if self.info.decoder == "pointer":
                spans, probability = pointer_spans(scores)
            else:
                tags = scheme(self.info.decoder, len(self.info.types))
                spans, probability = crf_spans(scores, self._transitions, tags)
            tagger, row = np.divmod(spans.sentence, len(batch))
            return spans._replace(sentence=np.array(batch)[row]).keys(), tagger, probability

        batches = list(equal_length_batches(map(len, analysis.texts), _BATCH_UNITS))
        if len(batches) == 1:
            return run(batches[0])
        with ThreadPoolExecutor(thread_count()) as pool:
            return _join(list(pool.map(run, batches)))


class Ensemble:
    def __init__(self, folders: Sequence[Path]) -> None:
        """`folders` hold taggers, a variant's side by side."""
        infos = {folder: TaggerInfo.read(folder) for folder in folders}
        self.variants = list(dict.fromkeys(info.variant for info in infos.values()))
        self.folds = len(folders) // len(self.variants)
        grouped = groupby(folders, lambda f: f if (f / "encoder").exists() else infos[f].variant)
        self._groups = [_Group(list(group)) for _, group in grouped]
        self.encoders = {info.encoder for info in infos.values() if info.encoder}

    def vote(
        self,
        analysis: Analysis,
        states: Callable[[str], np.ndarray],
        in_training: Callable[[list[str]], np.ndarray] | None = None,
    ) -> Votes:
        """`states` gives the texts' states under the shared encoder with some key.

        `in_training` says which normalised names are training mentions, for the variants that ask.
        """
        parts = []
        for group in self._groups:
            encoded = None
            if group.info.encoder:
                encoded = states(group.info.encoder)
            elif "encoder" in group.info.inputs:
                # Tuned encoders are opened one at a time: forty of them would not fit in memory.
                encoded = Encoder(group.own_encoder).encode(analysis.texts)
            views = _views(analysis, in_training if group.info.training_lexicon else None)
            keys, probability = _unite([group.propose(view, encoded) for view in views])
            parts.append((keys, np.full(len(keys), self.variants.index(group.info.variant)), probability))
        return Votes.pool(*_join(parts), variants=len(self.variants), folds=self.folds)


def _views(analysis: Analysis, in_training: Callable[[list[str]], np.ndarray] | None) -> Iterator[Analysis]:
    yield analysis
    if in_training:
        yield Analysis(
            analysis.texts, analysis.matches.take(in_training(analysis.match_names)), analysis.vectors
        )


def _unite(results: Sequence[_Proposals]) -> tuple[np.ndarray, np.ndarray]:
    """Each tagger's higher probability for each span."""
    if len(results) == 1:
        return results[0][0], results[0][2]
    keys, tagger, probability = _join(results)
    order = np.lexsort((-probability, tagger, keys))
    first = order[(np.diff(keys[order], prepend=-1) != 0) | (np.diff(tagger[order], prepend=-1) != 0)]
    return keys[first], probability[first]


def _join(parts: Sequence[_Proposals]) -> _Proposals:
    empty = np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)
    keys, proposer, probability = map(np.concatenate, zip(empty, *parts, strict=True))
    return keys, proposer, probability
