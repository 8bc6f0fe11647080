"""Hides part of what is said of the release's frames, so that they pass for frames of a user's."""

from collections.abc import Sequence

import torch
from torch import Tensor

from fnexpand.elements.network import TEXT_WIDTH, Frames

#: The shares of frames that seem new, and new with no relations either.
_NEW, _UNRELATED = 0.22, 0.1
#: The share that lacks any one text, or any one trait.
_MISSING = 0.07


class Blur:
    def __init__(self, traits: Sequence[str], device: str) -> None:
        """`traits` are those of `Role`, from number 1 on."""

        def of_kind(*kinds: str) -> Tensor:
            listed = [False, *(trait.partition(":")[0] in kinds for trait in traits)]
            return torch.tensor(listed, device=device)

        self._lineage, self._types = of_kind("is"), of_kind("type")
        self._names, self._mentions = of_kind("name", "word"), of_kind("mention", "after")
        self._relations = ~(self._names | self._mentions | of_kind("core", "rank"))

    def __call__(self, frames: Frames) -> Frames:
        traits = frames.traits
        draws = torch.rand(4, len(traits), 1, 1, device=traits.device)
        missing = draws[1:] < _MISSING
        lineage = self._lineage[traits]
        itself = lineage & (lineage.cumsum(2) == 1)
        hidden = (
            (draws[0] < _NEW) & (itself | self._types[traits])
            | (draws[0] < _UNRELATED) & self._relations[traits]
            | missing[0] & self._names[traits]
            | missing[2] & self._mentions[traits]
            | (torch.rand(traits.shape, device=traits.device) < _MISSING)
        )
        silent = torch.cat([*missing], 2).repeat_interleave(TEXT_WIDTH, 2)
        return frames._replace(texts=frames.texts * ~silent, traits=traits * ~hidden)
