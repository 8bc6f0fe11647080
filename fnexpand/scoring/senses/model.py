"""Which of WordNet's senses a word is in. This knows nothing of frames.

Targets in their sentences, and definitions, are mapped into one space with WordNet's synsets.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from fnexpand.array_files import Table
from fnexpand.arrays import BLOCK, STEPS, Floats, Integers, Steps
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.encoders.tuned import TunedSpec
from fnexpand.lexicon.wordnet import Sense, WordNet
from fnexpand.scoring.folder import fill

MINILM = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
CONTEXT_ENCODER = EncoderSpec(MINILM[0], (3, 4), MINILM[1], "all")
TEXT_ENCODER = EncoderSpec(MINILM[0], (4, 5, 6), MINILM[1], "all", early=(1, 2, 3))
WIDTH = 128
MOST_SENSES = 20
_INPUTS = 768


class Projection(nn.Module):
    """From an encoder's vectors to ones of length one."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(_INPUTS, affine=False)
        self.direct = nn.Linear(_INPUTS, WIDTH)
        self.deep = nn.Sequential(nn.Linear(_INPUTS, hidden), nn.GELU(), nn.Linear(hidden, WIDTH))

    def forward(self, vectors: Tensor, offsets: Tensor | float = 0) -> Tensor:
        inputs = nn.functional.dropout(self.norm(vectors), 0.1, self.training)
        return nn.functional.normalize(self.direct(inputs) + self.deep(inputs) + offsets)


class SenseNetwork(nn.Module):
    """A sense's logit is `sharpness` times its cosine, plus `trust` times its log count."""

    def __init__(self) -> None:
        super().__init__()
        self.context, self.gloss = Projection(384), Projection(256)
        self.sharpness = nn.Parameter(torch.tensor(14.0))
        self.trust = nn.Parameter(torch.tensor(0.55))


@dataclass(frozen=True)
class SenseModel:
    """`vectors` has a row of bytes for each synset."""

    encoder: TunedSpec
    network: SenseNetwork
    vectors: Table

    def synsets(self, numbers: Integers) -> Floats:
        """(numbers, WIDTH), on the grid."""
        vectors: Floats = self.vectors[numbers] * np.float32(1 / STEPS)
        vectors -= 1
        return vectors

    def steps(self, wanted: NDArray[np.bool_]) -> Steps:
        """The vectors of many synsets, as bytes."""
        steps = np.empty((wanted.sum(), WIDTH), np.int8)
        for start in range(0, len(wanted), BLOCK):
            rows, at = slice(start, start + BLOCK), np.count_nonzero(wanted[:start])
            some = self.vectors[rows][wanted[rows]] - np.uint8(STEPS)
            steps[at : at + len(some)] = some.view(np.int8)
        return steps

    def place(self, contexts: Floats, definitions: Floats) -> tuple[Floats, Floats]:
        """Where the vectors of the two encoders lie among the synsets."""
        inputs = (
            torch.from_numpy(v).double().reshape(-1, _INPUTS) for v in (contexts, definitions)
        )
        return self._exact.context(next(inputs)).numpy(), self._exact.gloss(next(inputs)).numpy()

    @cached_property
    def _exact(self) -> SenseNetwork:
        return deepcopy(self.network).double().eval()

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {f"encoder.{name}": array for name, array in self.encoder.changes.items()}
        arrays |= {f"network.{k}": v.numpy() for k, v in self.network.state_dict().items()}
        return {
            f"senses.{k}": np.asarray(v) for k, v in (arrays | {"vectors": self.vectors}).items()
        }

    @classmethod
    def of(cls, arrays: dict[str, np.ndarray]) -> "SenseModel":
        with torch.device("meta"):
            network = SenseNetwork()
        fill(network, arrays, "senses.network")
        prefix = "senses.encoder."
        changes = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
        encoder = TunedSpec(**vars(CONTEXT_ENCODER), changes=changes)
        return cls(encoder, network, arrays["senses.vectors"])


def likely_senses(wordnet: WordNet, name: str, most: int = MOST_SENSES) -> tuple[Sense, ...]:
    """The name's most frequent senses. Proper names count only where there is nothing else."""
    senses = wordnet.senses(name)
    return tuple([sense for sense in senses if not sense.proper] or senses)[:most]


def smoothed_counts(senses: Sequence[Sense]) -> list[float]:
    """WordNet's counts, and its order where it has none."""
    return [sense.count + 2 / rank for rank, sense in enumerate(senses, 1)]


def gloss_text(lemmas: Sequence[str], gloss: str) -> str:
    return f"{', '.join(lemmas[:4])}: {gloss}"
