"""The tagger's network. Every text in a batch has the same length, so nothing is masked."""

import torch
from torch import nn

from duanwen.recognition.tagger.crf import UnpaddedCRF
from duanwen.recognition.tagger.decoding import FORBIDDEN, scheme
from duanwen.recognition.tagger.settings import Variant

_POSITIONS = 128


class BiLSTM(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.lstm(x)[0]


class DGCNN(nn.Module):
    """Dilated convolutions, each gated against its own input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Conv1d(width, 2 * width, 3, padding=dilation, dilation=dilation) for dilation in (1, 2, 5, 1)
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x.transpose(1, 2)
        for layer in self.layers:
            value, gate = layer(x).chunk(2, dim=1)
            x = x + torch.sigmoid(gate) * (value - x)
        return x.transpose(1, 2)


class CrfLoss(nn.Module):
    """The negative log of the total probability of all tag sequences that the labels allow."""

    def __init__(self, legal: torch.Tensor) -> None:
        super().__init__()
        self.crf = UnpaddedCRF(len(legal) - 1, batch_first=True)
        self.legal: torch.Tensor
        self.register_buffer("legal", legal)

    def forward(self, scores: torch.Tensor, targets: torch.Tensor, free: torch.Tensor) -> torch.Tensor:
        """`targets` is one allowed sequence, one-hot; `free` marks the other allowed tags."""
        self._forbid()
        tags = targets.byte().argmax(dim=2)
        partial = free.flatten(1).any(dim=1)
        # One sequence's score cancels between the two likelihoods, and the ratio of their sums is left.
        allowed = scores[partial].masked_fill(~(targets | free)[partial], FORBIDDEN)
        both, tags = torch.cat([scores, allowed]), torch.cat([tags, tags[partial]])
        likelihood = self.crf(both, tags, torch.ones_like(tags, dtype=torch.bool), reduction="none")
        return likelihood[len(scores) :].sum() - likelihood[: len(scores)].sum()

    def transitions(self) -> torch.Tensor:
        """Laid out like `Scheme.legal`."""
        self._forbid()
        matrix = torch.zeros(self.legal.shape)
        matrix[:-1, :-1] = self.crf.transitions
        matrix[-1, :-1], matrix[:-1, -1] = self.crf.start_transitions, self.crf.end_transitions
        return matrix.detach()

    def _forbid(self) -> None:
        self.crf.transitions.data.masked_fill_(~self.legal[:-1, :-1], FORBIDDEN)
        self.crf.start_transitions.data.masked_fill_(~self.legal[-1, :-1], FORBIDDEN)
        self.crf.end_transitions.data.masked_fill_(~self.legal[:-1, -1], FORBIDDEN)


class PointerLoss(nn.Module):
    def forward(self, scores: torch.Tensor, targets: torch.Tensor, free: torch.Tensor) -> torch.Tensor:
        return nn.functional.binary_cross_entropy_with_logits(
            scores, targets.float(), weight=(~free).float(), reduction="sum"
        )


class TaggerNetwork(nn.Module):
    def __init__(
        self, variant: Variant, *, types: int, features: int, characters: int, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        width = hidden + hidden % 2
        self.dropout = dropout
        self.project = nn.Linear(features, width)
        self.characters = nn.Embedding(characters + 1, width) if "characters" in variant.inputs else None
        self.positions = nn.Embedding(_POSITIONS, width) if "position" in variant.inputs else None
        for embedding in filter(None, [self.characters, self.positions]):
            nn.init.normal_(embedding.weight, std=0.1)
        self.body = BiLSTM(width) if variant.body == "bilstm" else DGCNN(width)
        self.loss: CrfLoss | PointerLoss
        if variant.decoder == "pointer":
            self.output, self.loss = nn.Linear(width, 2 * types), PointerLoss()
            nn.init.constant_(self.output.bias, -3)
        else:
            tags = scheme(variant.decoder, types)
            self.output, self.loss = nn.Linear(width, tags.size), CrfLoss(torch.from_numpy(tags.legal))

    def forward(self, features: torch.Tensor, characters: torch.Tensor) -> torch.Tensor:
        x = nn.functional.gelu(self.project(self._drop(features)))
        if self.characters:
            x = x + self.characters(characters)
        if self.positions:
            x = x + self.positions(torch.arange(x.shape[1], device=x.device).clamp(max=_POSITIONS - 1))
        return self.output(self._drop(self.body(self._drop(x))))

    def _drop(self, x: torch.Tensor) -> torch.Tensor:
        """One mask for a whole text: as good a regulariser, and far fewer random numbers."""
        if not self.training:
            return x
        return x * nn.functional.dropout(torch.ones_like(x[:, :1]), self.dropout)
