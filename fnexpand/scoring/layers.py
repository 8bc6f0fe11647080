"""Layers for (entries, candidates, features)."""

import torch
from torch import Tensor, nn


class RivalLayer(nn.Module):
    """A dense layer that also sees the best of all candidates in each feature."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.own = nn.Linear(inputs, outputs)
        self.best = nn.Linear(inputs, outputs, bias=False)
        nn.init.zeros_(self.best.weight)

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.silu(self.own(features) + self.best(features.amax(1, keepdim=True)))


class Standardise(nn.Module):
    mean: Tensor
    factor: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("factor", torch.ones(width))

    def fit(self, features: Tensor) -> None:
        if not len(features):
            return
        deviation, self.mean = torch.std_mean(features.float(), (0, 1))
        self.factor = 1 / (deviation + 0.05)

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) * self.factor
