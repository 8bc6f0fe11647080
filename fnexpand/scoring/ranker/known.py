"""Words that FrameNet has: which of its senses a word is in, or whether it is in none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from fnexpand.arrays import (
    Floats,
    Integers,
    cosines,
    group_sums,
    l2_normalise,
    on_grid,
    owners,
    softmax,
    widen,
)
from fnexpand.scoring.layers import RivalLayer, Standardise
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.space import Points
from fnexpand.scoring.ranker.views import MOST_SENSES, Views

FEATURES = 21
_HIDDEN = 48
# The log odds from which a sense is reported as new.
_NEW_FROM = -0.45
# A definition is of a listed sense if it fits that this well, beside its best fit with any unit.
# 94% of the definitions of a unit's synonyms do.
_OF_THE_BEST = 0.8


class Choice(NamedTuple):
    """The probability of each listed frame, whether the sense is a new one, and its log odds."""

    shares: dict[str, float]
    new: bool
    novelty: float


class SenseChooser(nn.Module):
    """`definition_threshold` is the cosine below which a definition is of another sense."""

    definition_threshold: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.scale = Standardise(FEATURES)
        self.hidden = nn.Sequential(RivalLayer(FEATURES, _HIDDEN), RivalLayer(_HIDDEN, _HIDDEN))
        self.scores = nn.Linear(_HIDDEN, 2)
        self.register_buffer("definition_threshold", torch.zeros(()))

    def forward(self, features: Tensor, listed: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of each listed sense, and that of a new one.

        `features` is (entries, senses, features), padded with copies of each entry's first sense.
        """
        choice, fit = self.scores(self.hidden(self.scale(features))).unbind(2)
        return choice.masked_fill(~listed, -1e4), -fit.masked_fill(~listed, -1e4).logsumexp(1)


class SenseFeatures:
    """Compares words in context with the units of the same name in a memory."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        units, frames, count = memory.units, memory.unit_frames, len(memory.frames.name)
        weights = np.sqrt(units.usage_count, dtype=np.float32)[:, None]
        self._usage = on_grid(l2_normalise(group_sums(widen(units.usage) * weights, frames, count)))
        self._meaning = on_grid(l2_normalise(group_sums(widen(units.meaning), frames, count)))
        self._frequency = np.log1p(np.bincount(frames, units.frequency))

    def __call__(self, views: Sequence[Views], points: Points) -> tuple[Floats, Integers]:
        """(entries, senses, features), and the rows of those senses, padded with -1."""
        memory, units = self._memory, self._memory.units
        listed = [memory.rows_by_name[view.entry.lu] for view in views]
        width = max(map(len, listed))
        padded = np.array([rows + (-1,) * (width - len(rows)) for rows in listed])
        rows = np.where(padded < 0, padded[:, :1], padded)
        frames = memory.unit_frames[rows]
        by_usage, by_meaning = (
            cosines(points.context, self._usage),
            cosines(points.guess, self._meaning),
        )
        elsewhere = by_usage + by_meaning
        np.put_along_axis(elsewhere, frames, -1, 1)

        entry = owners([len(view.senses) for view in views])
        weights = np.zeros((len(views), MOST_SENSES))
        weights[entry, np.arange(len(entry)) - entry.searchsorted(entry)] = points.sense_weights
        fits = np.zeros(weights.shape)
        fits[weights > 0] = (points.glosses * points.guess[entry]).sum(1)
        counts = np.zeros(weights.shape)
        counts[weights > 0] = [sense.count for view in views for sense in view.senses]
        explained = units.synset_weights[rows].max(1)
        frequency = units.frequency[rows]
        total = (frequency * (padded >= 0)).sum(1, keepdims=True)
        columns = [
            np.einsum("ed,esd->es", points.context, widen(units.usage[rows])),
            np.einsum("ed,esd->es", points.guess, widen(units.meaning[rows])),
            np.einsum("ed,esd->es", points.guess, memory.frames.definition[frames]),
            np.take_along_axis(by_usage, frames, 1),
            np.take_along_axis(by_meaning, frames, 1),
            elsewhere.max(1, keepdims=True),
            np.einsum("ew,esw->es", weights, units.synset_weights[rows]),
            np.einsum("ew,esw->es", fits, units.synset_weights[rows]),
            fits.max(1, keepdims=True),
            (weights * explained).sum(1, keepdims=True),
            (counts * explained).sum(1, keepdims=True) / (counts.sum(1, keepdims=True) + 1),
            np.log1p(np.einsum("ew,esw->es", counts, units.synset_weights[rows])),
            np.log1p(counts.sum(1, keepdims=True)),
            np.log1p((weights > 0).sum(1, keepdims=True)),
            1 / (1 + units.usage_count[rows]),
            np.log1p(units.usage_count[rows] - frequency),
            np.log1p(frequency),
            np.log1p(total),
            frequency / (total + 1),
            self._frequency[frames],
            np.log((padded >= 0).sum(1, keepdims=True)),
        ]
        return np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32), padded


def choose(
    chooser: SenseChooser,
    evidence: SenseFeatures,
    memory: Memory,
    views: Sequence[Views],
    points: Points,
) -> list[Choice]:
    features, rows = evidence(views, points)
    logits, novelty = chooser(torch.from_numpy(features).double(), torch.from_numpy(rows >= 0))
    answers = []
    for number, view in enumerate(views):
        listed = rows[number][rows[number] >= 0]
        if len(view.definition):
            fits = cosines(points.definition[number], memory.units.meaning)
            enough = max(float(chooser.definition_threshold), _OF_THE_BEST * fits.max())
            scores, new = 12 * fits[listed].astype(float), fits[listed].max() < enough
        elif len(view.contexts):
            scores, new = logits[number, : len(listed)].numpy(), novelty[number] > _NEW_FROM
        else:
            scores, new = np.log1p(memory.units.frequency[listed]), False
        shares: dict[str, float] = {}
        for frame, share in zip(memory.units.frame[listed], softmax(scores), strict=True):
            shares[frame] = shares.get(frame, 0) + float(share)
        answers.append(Choice(shares, bool(new), float(novelty[number])))
    return answers
