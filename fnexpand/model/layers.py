"""Layers for (entries, candidates, features), and the loop that fits small networks of them."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from fnexpand.files import progress

_LEARNING_RATE = 6e-3
_BATCH = 128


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
        deviation, self.mean = torch.std_mean(features.float(), (0, 1))
        self.factor = 1 / (deviation + 0.05)

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) * self.factor


def optimise(
    network: nn.Module,
    loss: Callable[[Tensor], Tensor],
    rows: int,
    *,
    epochs: int,
    decay: float,
    description: str,
) -> None:
    """Lower `loss`, which is given a batch of row numbers. `decay` is that of the weights."""
    batches = [batch for _ in range(epochs) for batch in torch.randperm(rows).split(_BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=max(len(batches), 20), pct_start=0.1
    )
    for batch in progress(batches, description):
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()
    network.requires_grad_(False)
