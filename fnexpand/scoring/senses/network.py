"""A small network that weighs the table's evidence with the first stage's. It knows no frame."""

import torch
from torch import Tensor, nn

from fnexpand.scoring.layers import RivalLayer, Standardise

_HIDDEN = 96


class Reranker(nn.Module):
    """`platt` has the slope and the shift that calibrate each of the last two outputs."""

    platt: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.scale = Standardise(features)
        self.first, self.second = RivalLayer(features, _HIDDEN), RivalLayer(_HIDDEN, _HIDDEN)
        self.scores = nn.Linear(_HIDDEN, 2)
        self.other = nn.Linear(_HIDDEN, 1)
        self.right = nn.Linear(2, 1)
        self.register_buffer("platt", torch.tensor([[1.0, 0.0], [1.0, 0.0]]))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For (entries, candidates, features), of which the last candidate is `none`:

        the log probability that each candidate, and then any other frame, is the best answer;
        the log odds that each is a right one; and the log odds that no frame fits.
        """
        hidden = self.first(self.scale(features))
        hidden = hidden + self.second(nn.functional.dropout(hidden, 0.1, self.training))
        best, defensible = self.scores(hidden).unbind(2)
        logs = torch.cat([best, self.other(hidden.mean(1))], 1).log_softmax(1)
        odds = logs[:, :-1] - torch.log1p(1e-5 - logs[:, :-1].exp())
        right = self.right(torch.stack([odds, defensible], 2))[..., 0] + odds
        none = (odds[:, -1] + right[:, -1]) / 2
        (slope, shift), (none_slope, none_shift) = self.platt
        return logs, slope * right + shift, none_slope * none + none_shift
