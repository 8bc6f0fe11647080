"""Evidence from vectors: how like each frame, and each of its units, an entry is."""

from itertools import pairwise

import numpy as np

from fnexpand.arrays import BLOCK, STEPS, Floats, Steps, cosines, l2_normalise, on_grid
from fnexpand.lexicon.names import part_of_speech
from fnexpand.records import Candidate, Neighbour
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.space import Points

_NEIGHBOURS = 5
_RIVALS = 5
# A unit counts by exp(sharpness * cosine), so that the nearest few decide.
_CONTEXT_SHARPNESS = 7
_MEANING_SHARPNESS = 10


class Centroids:
    """The frames in one view."""

    def __init__(self, vectors: Steps, memory: Memory) -> None:
        sums = (
            np.stack([vectors[a:b].sum(0, np.float32) for a, b in pairwise(memory.starts)]) / STEPS
        )
        sizes = np.bincount(memory.unit_frames, vectors.any(1))
        self.vectors = on_grid(l2_normalise(sums))
        self.log_sizes = np.log1p(sizes)
        #: The mean cosine between two units of a frame.
        self.tightness = (np.square(sums).sum(1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
        #: The mean cosine with the nearest frames.
        alike = self.vectors @ self.vectors.T
        alike.sort()
        self.crowding = alike[:, -_RIVALS - 1 :].mean(1)

    def __call__(self, queries: Floats) -> Floats:
        return cosines(queries, self.vectors)


class Neighbourhood:
    """Soft maxima, by frame, of an entry's cosines with single units."""

    def __init__(self, memory: Memory) -> None:
        self._units, self._starts = memory.units, memory.starts
        self._pos = np.array([part_of_speech(name) for name in memory.units.name])
        # The frames are taken in runs, each with about a block of units.
        firsts = np.flatnonzero(np.diff(self._starts[:-1] // BLOCK, prepend=-1))
        self._runs = [*pairwise([*firsts, len(self._starts) - 1])]

    def __call__(self, points: Points, pos: list[str]) -> Floats:
        """(5, entries, frames): in context, meaning, both, both for the same POS, and the word."""
        units, (kinds, numbers) = self._units, np.unique(pos, return_inverse=True)
        sums = np.empty((5, len(pos), len(self._starts) - 1), np.float32)
        for first, last in self._runs:
            rows = slice(self._starts[first], self._starts[last])
            context = np.exp(_CONTEXT_SHARPNESS * cosines(points.context, units.context[rows]))
            meaning = np.exp(_MEANING_SHARPNESS * cosines(points.meaning, units.meaning[rows]))
            both = context * meaning
            alike = both * (kinds[:, None] == self._pos[rows])[numbers]
            word = np.exp(_MEANING_SHARPNESS * cosines(points.word, units.word[rows]))
            starts = self._starts[first:last] - rows.start
            for total, weights in zip(sums, (context, meaning, both, alike, word), strict=True):
                np.add.reduceat(weights, starts, axis=1, out=total[:, first:last])
        return np.log1p(sums) / _MEANING_SHARPNESS


class Neighbours:
    """The units to show as the reason for an answer."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def __call__(self, profile: Floats, candidates: list[Candidate]) -> list[Neighbour]:
        """The nearest units of the candidate frames."""
        memory, units = self._memory, self._memory.units
        frames = [memory.frame_numbers[candidate["frame"]] for candidate in candidates]
        rows = np.concatenate([np.arange(*memory.starts[frame : frame + 2]) for frame in frames])
        vectors = np.hstack([units.context[rows], units.meaning[rows]], dtype=np.float32)
        lengths = np.sqrt(np.einsum("ud,ud->u", vectors, vectors))
        similarities = vectors @ profile.astype(np.float32) / np.maximum(lengths, 1e-9)
        return [
            {
                "lu": units.name[rows[n]],
                "frame": units.frame[rows[n]],
                "similarity": round(float(similarities[n]), 3),
            }
            for n in np.argsort(-similarities, kind="stable")[:_NEIGHBOURS]
        ]
