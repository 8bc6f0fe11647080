"""What speaks for each of an entry's likeliest frames, as numbers for the mixer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array

from fnexpand.lexicon.names import lemma, part_of_speech
from fnexpand.model import losses
from fnexpand.model.arrays import Floats, Integers, cosines, group_sums, on_grid, unit
from fnexpand.model.autoencoder import Autoencoder
from fnexpand.model.memory import Memory
from fnexpand.model.overlap import Index, beginnings, endings, stems
from fnexpand.model.relatives import Relatives
from fnexpand.model.space import Points
from fnexpand.model.views import Views

CANDIDATES = 24
# Near units count by exp(_SHARPNESS * cosine), so that the nearest few decide.
_SHARPNESS = 12
_OUT_OF_REACH = 20

#: Columns of features by their kind of evidence, which the ablation takes away in turn.
Columns = list[tuple[str, Floats]]


@dataclass(frozen=True)
class Evidence:
    """`frames` is (entries, candidates), and `by_frame` adds an axis of features to that.

    `by_sense` is (senses, candidates, features), for the entries named by `sense_owners`.
    """

    frames: Integers
    by_frame: Floats
    by_sense: Floats
    sense_owners: Integers
    reconstruction_errors: Floats
    kinds: tuple[list[str], list[str]] = ([], [])


class _Cloud:
    """The units of every frame in one view."""

    def __init__(self, vectors: Floats, frames: Integers) -> None:
        self._vectors = vectors
        self._starts = np.flatnonzero(np.diff(frames, prepend=-1))
        sums = group_sums(vectors, frames, len(self._starts))
        sizes = np.bincount(frames, vectors.any(1))
        self.centroids = on_grid(unit(sums))
        self.sizes = np.log1p(sizes)
        #: The mean cosine between two units of a frame.
        self.tightness = (np.square(sums).sum(1) - sizes) / np.maximum(sizes * (sizes - 1), 1)

    def nearest(self, queries: Floats) -> Floats:
        """(queries, frames): a soft maximum of the cosines with each frame's units."""
        present = queries.any(1)
        weights = cosines(queries[present], self._vectors)
        np.exp(np.multiply(weights, _SHARPNESS, out=weights), out=weights)
        soft = np.zeros((len(queries), len(self._starts)), np.float32)
        soft[present] = np.log(np.add.reduceat(weights, self._starts, axis=1)) / _SHARPNESS
        return soft


class Witness:
    """Compares entries with all that is in a memory."""

    def __init__(self, memory: Memory, sdec: Autoencoder) -> None:
        self._memory, self._sdec = memory, sdec
        membership = memory.membership
        self._context = _Cloud(memory.units.context, memory.unit_frames)
        self._meaning = _Cloud(memory.units.meaning, memory.unit_frames)
        self._word = _Cloud(memory.units.word, memory.unit_frames)
        self._relatives = Relatives(memory.synset_frames)
        self._pos = Index(([part_of_speech(name)] for name in memory.units.name), membership)
        self._lemmas = Index((stems(lemma(name))[:1] for name in memory.units.name), membership)
        self._beginnings = Index(map(beginnings, memory.units.name), membership)
        self._endings = Index(map(endings, memory.units.name), membership)
        self._defining = Index(map(str.split, memory.units.stems), membership)
        each = eye_array(len(memory.frames.name), dtype=np.float32, format="csr")
        self._describing = Index(map(str.split, memory.frames.stems), each)
        numbers = memory.frame_numbers
        self._related = np.zeros((len(numbers), len(numbers)), bool)
        for parent, child in memory.relations:
            if parent in numbers and child in numbers:
                self._related[numbers[parent], numbers[child]] = True
        self._related |= self._related.T

    def __call__(
        self, views: Sequence[Views], points: Points, barred: Sequence[Sequence[int]]
    ) -> Evidence:
        """`barred` has, for each entry, the frames that are candidates only if others run out."""
        memory, meaning, owners = self._memory, self._meaning, points.sense_owners
        names = [view.entry.lu for view in views]
        senses = [sense for view in views for sense in view.senses]
        by_context = cosines(points.context, self._context.centroids)
        by_guess = cosines(points.guess, meaning.centroids)
        by_definition = cosines(points.definition, meaning.centroids)
        by_word = cosines(points.word, self._word.centroids)
        by_gloss = cosines(points.glosses, meaning.centroids)
        near_context = self._context.nearest(points.context)
        near_definition = meaning.nearest(points.definition)
        near_gloss = meaning.nearest(points.glosses)
        relatives = self._relatives(np.array([sense.id for sense in senses], int))

        # A rough sum picks the candidates. Only they get the rest of the features.
        rough = (
            by_context + near_context + by_guess + 2 * (by_definition + near_definition) + by_word
        )
        by_sense = (
            1.5 * (by_gloss + near_gloss) + np.sqrt(relatives[0] + relatives[-3]).toarray() / 2
        )
        by_sense += np.log(points.sense_weights)[:, None] / 10
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        if senses:
            rough[owners[starts]] += np.maximum.reduceat(by_sense, starts)
        for row, some in zip(rough, barred, strict=True):
            row[list(some)] -= _OUT_OF_REACH
        frames = np.argsort(-rough, axis=1, kind="stable")[:, :CANDIDATES]

        def pick(scores: Floats | csr_array, among: Integers = frames) -> Floats:
            if isinstance(scores, np.ndarray):
                return np.take_along_axis(scores, among, 1)
            return np.sqrt(np.take_along_axis(scores.toarray(), among, 1))

        def of_sense(scores: Floats | csr_array) -> Floats:
            return pick(scores, frames[owners])

        with torch.inference_mode():
            joined = torch.from_numpy(points.joined).to(self._sdec.centre.dtype)
            latent = self._sdec.encode(joined)
            errors = self._sdec.errors(joined, latent).numpy()
            centroids = torch.from_numpy(memory.frames.centroid).to(latent.dtype)
            distances = losses.squared_distances(latent, centroids).numpy()
            assignment = losses.soft_assignment(latent, centroids).numpy()
        best = pick(rough)
        related = self._related[frames[:, :, None], frames[:, None, :]]
        heads = [stems(lemma(name)) for name in names]
        defining = [stems(view.entry.definition) for view in views]
        glossing = [stems(sense.gloss) for sense in senses]
        pos = np.array([part_of_speech(name) for name in names])
        by_frame: Columns = [
            ("context", pick(by_context)),
            ("context", pick(by_guess)),
            ("context", pick(cosines(points.guess, memory.frames.definition))),
            ("context neighbours", pick(near_context)),
            ("definition", pick(by_definition)),
            ("definition", pick(cosines(points.definition, memory.frames.definition))),
            ("definition neighbours", pick(near_definition)),
            ("word", pick(by_word)),
            ("word neighbours", pick(self._word.nearest(points.word))),
            ("overlap", pick(self._beginnings([beginnings(name) for name in names]))),
            ("overlap", pick(self._endings([endings(name) for name in names]))),
            ("overlap", pick(self._lemmas(heads))),
            ("overlap", pick(self._defining(heads))),
            ("overlap", pick(self._describing(heads))),
            ("overlap definition", pick(self._lemmas(defining))),
            ("overlap definition", pick(self._lemmas(defining, decay=1))),
            ("overlap definition", pick(self._defining(defining))),
            ("overlap definition", pick(self._describing(defining))),
            ("relations", (related * np.exp(3 * (best - best[:, :1]))[:, None]).max(2)),
            ("sdec", np.log(pick(assignment) * len(memory.frames.name))),
            ("sdec", pick(distances)),
            ("reconstruction", errors[:, None]),
            ("prior", pick(self._pos(pos[:, None].tolist()))),
            ("prior", pick(self._pos(pos[:, None].tolist())) / np.exp(meaning.sizes[frames] / 2)),
            *(("prior", cloud.sizes[frames]) for cloud in (self._context, meaning)),
            *(("prior", c.tightness[frames]) for c in (self._context, meaning, self._word)),
            *(("prior", (pos == one)[:, None]) for one in ("n", "v", "a")),
            ("prior", np.log1p([[len(view.contexts)] for view in views])),
            ("prior", np.array([[len(view.definition)] for view in views])),
            ("prior", np.log1p([[len(view.senses)] for view in views])),
            ("prior", np.array([[len(head) > 1] for head in heads])),
        ]
        ranks = np.arange(len(senses)) - owners.searchsorted(owners)
        by_sense: Columns = [
            ("glosses", of_sense(by_gloss)),
            ("glosses", of_sense(cosines(points.glosses, memory.frames.definition))),
            ("glosses neighbours", of_sense(near_gloss)),
            ("glosses overlap", of_sense(self._lemmas(glossing))),
            ("glosses overlap", of_sense(self._lemmas(glossing, decay=1))),
            ("glosses overlap", of_sense(self._defining(glossing))),
            (
                "glosses overlap",
                of_sense(self._lemmas([stems(" ".join(s.lemmas)) for s in senses])),
            ),
            *(("relatives", of_sense(shares)) for shares in relatives),
            ("glosses definition", (points.glosses * points.definition[owners]).sum(1)[:, None]),
            ("glosses context", (points.glosses * points.guess[owners]).sum(1)[:, None]),
            ("prior", np.log(points.sense_weights)[:, None]),
            ("prior", np.log1p(ranks)[:, None]),
            ("prior", np.log1p([sense.count for sense in senses])[:, None]),
            ("prior", np.array([view.borrowed for view in views])[owners, None]),
        ]
        return Evidence(
            frames,
            _stack(by_frame, frames.shape),
            _stack(by_sense, frames[owners].shape),
            owners,
            errors,
            ([k for k, _ in by_frame], [k for k, _ in by_sense]),
        )


def _stack(columns: Columns, shape: tuple[int, ...]) -> Floats:
    return np.stack([np.broadcast_to(column, shape) for _, column in columns], -1, dtype=np.float32)
