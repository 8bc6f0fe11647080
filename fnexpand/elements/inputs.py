"""Words and roles as the network's tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from fnexpand.arrays import Floats, Integers
from fnexpand.elements.network import TEXT_WIDTH, Frames, Windows
from fnexpand.elements.parses import Parse
from fnexpand.elements.roles import Role
from fnexpand.elements.words import TRAITS, local_heads, word_traits
from fnexpand.encoders.cache import text_key
from fnexpand.encoders.transformer import Encoder

#: A text's vector is kept in so many steps to a standard deviation.
_STEPS = 24
_MOST_TRAITS = 40


@dataclass(frozen=True)
class TextSpace:
    """The main axes of names and definitions, and where the release's lie, by sorted keys."""

    centre: Floats
    axes: Floats
    keys: Integers
    vectors: Integers

    @classmethod
    def fit(cls, texts: Sequence[str], encoder: Encoder) -> "TextSpace":
        texts = sorted(set(texts), key=_key)
        vectors = encoder.texts(texts)
        spreads, axes = np.linalg.eigh(np.cov(vectors.T))
        axes = (axes / np.sqrt(spreads.clip(1e-4))).T[-TEXT_WIDTH:].astype(np.float32)
        centre = vectors.mean(0)
        keys = np.array([_key(text) for text in texts])
        return cls(centre, axes, keys, _rounded((vectors - centre) @ axes.T))

    def place(self, texts: Sequence[str], encoder: Encoder) -> Floats:
        """Only a text that the release lacks is encoded. An empty one lies at the centre."""
        keys = np.array([_key(text) for text in texts])
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        vectors = self.vectors[rows]
        for row in np.flatnonzero(self.keys[rows] != keys).tolist():
            vectors[row] = _rounded(self.axes @ (encoder.texts([texts[row]])[0] - self.centre))
        vectors[[not text for text in texts]] = 0
        return np.asarray(vectors / np.float32(_STEPS))


@dataclass(frozen=True)
class Inputs:
    word_traits: Mapping[str, int]
    role_traits: Mapping[str, int]
    texts: TextSpace

    def window(self, parse: Parse, target: Sequence[int], words: range, vectors: Floats) -> Windows:
        """A batch of one."""
        traits = [self.word_traits.get(trait, 0) for trait in word_traits(parse, target, words)]
        return Windows(
            torch.from_numpy(vectors)[None],
            torch.tensor(traits).reshape(1, -1, TRAITS),
            torch.tensor([local_heads(parse, words)]),
            torch.tensor([[word in target for word in words]]),
        )

    def frames(self, frames: Sequence[Sequence[Role]], encoder: Encoder) -> Frames:
        columns = zip(*(self._frame(roles, encoder) for roles in frames), strict=True)
        return Frames(*(pad_sequence(list(column), batch_first=True) for column in columns))

    def _frame(self, roles: Sequence[Role], encoder: Encoder) -> Frames:
        texts = self.texts.place([text for role in roles for text in role.texts], encoder)
        traits = np.zeros((len(roles), _MOST_TRAITS), np.int64)
        for row, role in zip(traits, roles, strict=True):
            met = [self.role_traits[t] for t in role.traits if t in self.role_traits]
            row[: len(met)] = met[:_MOST_TRAITS]
        return Frames(
            torch.from_numpy(texts).reshape(len(roles), -1),
            torch.from_numpy(traits),
            torch.tensor([role.core for role in roles]),
            torch.ones(len(roles), dtype=torch.bool),
        )


def _key(text: str) -> int:
    return int.from_bytes(text_key(text)[:7], "big")


def _rounded(vectors: Floats) -> Integers:
    return np.round(vectors * _STEPS).clip(-127, 127).astype(np.int8)
