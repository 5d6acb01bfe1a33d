"""pytorch-crf's layer, for batches with no padding."""

import torch
from torchcrf import CRF

# Scores this far below a position's best are raised to it, so that no product underflows.
_RANGE = 30.0


class UnpaddedCRF(CRF):
    """The same likelihood, with a matrix product in the place of each step's log-sum-exp over tag pairs.

    That is otherwise most of a head's training time. Tensors are (length, batch, ...), with no mask.
    """

    def _compute_score(self, emissions: torch.Tensor, tags: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        own = emissions.gather(2, tags[..., None]).sum(dim=(0, 2))
        moves = self.transitions[tags[:-1], tags[1:]].sum(dim=0)
        return own + moves + self.start_transitions[tags[0]] + self.end_transitions[tags[-1]]

    def _compute_normalizer(self, emissions: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        with torch.autocast(emissions.device.type, enabled=False):
            peaks = emissions.detach().amax(dim=2, keepdim=True)
            weights, moves = (emissions - peaks).clamp(min=-_RANGE).exp(), self.transitions.exp()
            arriving, totals = self.start_transitions.exp(), []
            for weight in weights:
                mass = arriving * weight
                totals.append(mass.detach().sum(dim=1, keepdim=True))
                mass = mass / totals[-1]
                arriving = mass @ moves
            scale = (torch.stack(totals).log() + peaks).sum(dim=(0, 2))
            return scale + (mass @ self.end_transitions.exp()).log()
