"""Evidence from vectors: how like each frame, and each of its units, an entry is."""

import numpy as np

from fnexpand.arrays import Floats, cosines, group_sums, l2_normalise, on_grid
from fnexpand.lexicon.names import part_of_speech
from fnexpand.records import Candidate, Neighbour
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.space import Points

_NEIGHBOURS = 5
_RIVALS = 5
# A unit counts by exp(sharpness * cosine), so that the nearest few decide.
_CONTEXT_SHARPNESS = 7
_MEANING_SHARPNESS = 10
# Only so many entries' cosines with all units are held at once.
_ROWS = 24


class Centroids:
    """The frames in one view."""

    def __init__(self, vectors: Floats, memory: Memory) -> None:
        sums = group_sums(vectors, memory.unit_frames, len(memory.frames.name))
        sizes = np.bincount(memory.unit_frames, vectors.any(1))
        self.vectors = on_grid(l2_normalise(sums))
        self.log_sizes = np.log1p(sizes)
        #: The mean cosine between two units of a frame.
        self.tightness = (np.square(sums).sum(1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
        #: The mean cosine with the nearest frames.
        self.crowding = np.sort(self.vectors @ self.vectors.T)[:, -_RIVALS - 1 :].mean(1)

    def __call__(self, queries: Floats) -> Floats:
        return cosines(queries, self.vectors)


class Neighbourhood:
    """Soft maxima, by frame, of an entry's cosines with single units."""

    def __init__(self, memory: Memory) -> None:
        self._units, self._starts = memory.units, memory.starts[:-1]
        self._pos = np.array([part_of_speech(name) for name in memory.units.name])
        self._masks = {pos: (self._pos == pos).astype(np.float32) for pos in np.unique(self._pos)}

    def __call__(self, points: Points, pos: list[str]) -> Floats:
        """(5, entries, frames): in context, meaning, both, both for the same POS, and the word."""
        sums = np.empty((5, len(pos), len(self._starts)), np.float32)
        for start in range(0, len(pos), _ROWS):
            rows = slice(start, start + _ROWS)
            context = np.exp(
                _CONTEXT_SHARPNESS * cosines(points.context[rows], self._units.context)
            )
            meaning = np.exp(
                _MEANING_SHARPNESS * cosines(points.meaning[rows], self._units.meaning)
            )
            both = context * meaning
            alike = both * np.array(
                [self._masks.get(one, self._pos == one) for one in pos[rows]], np.float32
            )
            word = np.exp(_MEANING_SHARPNESS * cosines(points.word[rows], self._units.word))
            for total, weights in zip(sums, (context, meaning, both, alike, word), strict=True):
                np.add.reduceat(weights, self._starts, axis=1, out=total[rows])
        return np.log1p(sums) / _MEANING_SHARPNESS


class Neighbours:
    """The units to show as the reason for an answer."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._halves = memory.units.context, memory.units.meaning
        squares = sum(np.einsum("ud,ud->u", half, half) for half in self._halves)
        self._lengths = np.maximum(np.sqrt(squares), 1e-9)

    def __call__(self, profile: Floats, candidates: list[Candidate]) -> list[Neighbour]:
        """The nearest units of the candidate frames."""
        memory, (context, meaning) = self._memory, self._halves
        frames = [memory.frame_numbers[candidate["frame"]] for candidate in candidates]
        rows = np.concatenate([np.arange(*memory.starts[frame : frame + 2]) for frame in frames])
        products = np.hstack([context[rows], meaning[rows]]) @ profile.astype(np.float32)
        similarities = products / self._lengths[rows]
        return [
            {
                "lu": memory.units.name[rows[n]],
                "frame": memory.units.frame[rows[n]],
                "similarity": round(float(similarities[n]), 3),
            }
            for n in np.argsort(-similarities, kind="stable")[:_NEIGHBOURS]
        ]
