"""The network of SDEC-AD: an encoder and its mirror image."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from fnexpand.scoring.sdec.losses import reconstruction_errors


class Autoencoder(nn.Module):
    """Inputs are centred, and scaled to a mean squared length of one."""

    centre: Tensor
    scale: Tensor

    def __init__(self, width: int, hidden_sizes: Sequence[int]) -> None:
        super().__init__()
        sizes = [width, *hidden_sizes]
        self.encoder = _layers(sizes)
        self.decoder = _layers(sizes[::-1])
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(()))

    @classmethod
    def blank(cls, width: int, hidden_sizes: Sequence[int]) -> "Autoencoder":
        """A network to assign weights to. Drawing orthogonal ones takes seconds at full width."""
        with torch.device("meta"):
            return cls(width, hidden_sizes)

    def standardise(self, points: Tensor) -> None:
        self.centre = points.mean(0)
        self.scale = (points - self.centre).square().sum(1).mean().sqrt().clamp(min=1e-9)

    def encode(self, points: Tensor, *, noise: float = 0.0) -> Tensor:
        """`noise` is the share of inputs that are dropped."""
        inputs = (points - self.centre) / self.scale
        if noise:
            inputs = inputs * (torch.rand_like(inputs) >= noise) / (1 - noise)
        latent: Tensor = self.encoder(inputs)
        return latent

    def errors(self, points: Tensor, latent: Tensor) -> Tensor:
        return reconstruction_errors((points - self.centre) / self.scale, self.decoder(latent))


def _layers(sizes: Sequence[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        linear = nn.Linear(inputs, outputs)
        # Lengths are then about the same in every layer, so one margin suits all widths.
        nn.init.orthogonal_(linear.weight)
        nn.init.zeros_(linear.bias)
        layers += [linear, nn.ReLU()]
    return nn.Sequential(*layers[:-1])
