"""Training the paper's similarity, pointwise, on each mention's candidates."""

import random
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import nn
from torch.nn.utils import rnn

from duanwen.compute.devices import best_device, export_onnx
from duanwen.compute.training import fit
from duanwen.linking.base import KnowledgeBase
from duanwen.linking.candidates import Candidates
from duanwen.linking.mentions import Mentions
from duanwen.linking.paper import PaperInfo, entity_passages, mention_passages
from duanwen.linking.settings import DisambiguationSettings

_MAX_TYPES = 128
_BATCH_PAIRS = 64


class PassageEncoder(nn.Module):
    def __init__(self, characters: int, width: int) -> None:
        super().__init__()
        self.characters, self.in_name = nn.Embedding(characters + 1, width), nn.Embedding(2, width)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def _embed(self, ids: torch.Tensor) -> torch.Tensor:
        return self.characters(ids[..., 0]) + self.in_name(ids[..., 1])

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """For passages of one length."""
        return self.lstm(self._embed(ids))[0].amax(dim=1)

    def ragged(self, passages: list[np.ndarray]) -> torch.Tensor:
        tensors = [torch.tensor(passage, device=self.in_name.weight.device) for passage in passages]
        ids = rnn.pack_sequence(tensors, enforce_sorted=False)
        embedded = nn.functional.dropout(self._embed(ids.data), 0.2, self.training)
        states = self.lstm(rnn.PackedSequence(embedded, *ids[1:]))[0]
        return rnn.pad_packed_sequence(states, batch_first=True, padding_value=-1)[0].amax(dim=1)


class Comparer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, pairs: torch.Tensor) -> torch.Tensor:
        mention, entity = pairs[:, : self.width], pairs[:, self.width :]
        return self.layers(torch.cat([pairs, mention * entity, (mention - entity).abs()], dim=1))


def train_similarity(
    mentions: Mentions,
    candidates: Candidates,
    correct: np.ndarray,
    base: KnowledgeBase,
    folder: Path,
    *,
    settings: DisambiguationSettings,
    seed: int,
) -> None:
    """Write into `folder` what `PaperModel` opens."""
    rows, of_mention = np.unique(candidates.mention, return_inverse=True)
    entities, of_entity = np.unique(candidates.entity, return_inverse=True)
    sides = mention_passages(mentions, rows), entity_passages(base, entities, settings.description_length)
    counts = Counter(key for side in sides for passage in side for key in passage.keys)
    vocabulary = {key: n for n, key in enumerate(sorted(key for key in counts if counts[key] > 1), 1)}
    left, right = ([passage.ids(vocabulary) for passage in side] for side in sides)
    torch.manual_seed(seed)
    width, device = settings.paper.hidden + settings.paper.hidden % 2, best_device(for_encoder=False)
    encoder, comparer = PassageEncoder(len(vocabulary), width).to(device), Comparer(width).to(device)

    def batches(shuffler: random.Random) -> list[np.ndarray]:
        """A mention's candidates stay together, so that it is encoded once."""
        places = np.array(shuffler.sample(range(len(rows)), len(rows)), np.int64)
        order = np.argsort(places[of_mention], kind="stable")
        return [order[first : first + _BATCH_PAIRS] for first in range(0, len(order), _BATCH_PAIRS)]

    def loss(batch: np.ndarray) -> torch.Tensor:
        distinct, which = np.unique(of_mention[batch], return_inverse=True)
        vectors = encoder.ragged(
            [*(left[row] for row in distinct), *(right[row] for row in of_entity[batch])]
        )
        scores = comparer(torch.cat([vectors[torch.from_numpy(which)], vectors[len(distinct) :]], dim=1))
        return nn.functional.binary_cross_entropy_with_logits(
            scores[:, 0], torch.tensor(correct[batch]).to(scores)
        )

    fit([(encoder, 3e-3), (comparer, 3e-3)], batches, loss, epochs=settings.paper.epochs, seed=seed)
    export_onnx(encoder, {"ids": torch.zeros(2, 3, 2, dtype=torch.long)}, folder / "bilstm.onnx")
    export_onnx(comparer, {"pairs": torch.zeros(2, 2 * width)}, folder / "similarity.onnx")
    types = Counter(kind for kinds in base.types(entities) for kind in kinds)
    info = PaperInfo(
        list(vocabulary), settings.description_length, sorted(dict(types.most_common(_MAX_TYPES)))
    )
    (folder / "paper.json").write_bytes(msgspec.json.encode(info))
