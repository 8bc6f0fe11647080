"""What speaks for each of an entry's likeliest frames, as numbers for the ranker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from fnexpand.arrays import (
    Columns,
    Floats,
    Integers,
    best_columns,
    cosines,
    l2_normalise,
    shares_at,
)
from fnexpand.lexicon.names import part_of_speech
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.ranker.likeness import Centroids, Neighbourhood
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.overlap import Index, Overlap
from fnexpand.scoring.ranker.relatives import Relatives
from fnexpand.scoring.ranker.space import Points
from fnexpand.scoring.ranker.views import Views
from fnexpand.scoring.sdec import losses
from fnexpand.scoring.sdec.autoencoder import Autoencoder

CANDIDATES = 24
_OUT_OF_REACH = 20


@dataclass(frozen=True)
class Features:
    """`frames` is (entries, candidates), and `by_frame` adds an axis of features to that.

    `by_sense` is (senses, candidates, features), for the entries named by `sense_owners`.
    `kinds` says what each feature of the two comes from, which an ablation needs.
    """

    frames: Integers
    by_frame: Floats
    by_sense: Floats
    sense_owners: Integers
    reconstruction_errors: Floats
    kinds: tuple[list[str], list[str]]


class FeatureExtractor:
    """Compares entries with all that is in a memory."""

    def __init__(self, memory: Memory, sdec: Autoencoder, wordnet: WordNet) -> None:
        self._memory, self._sdec = memory, sdec
        membership = memory.membership
        self._context = Centroids(memory.units.context, memory)
        self._meaning = Centroids(memory.units.meaning, memory)
        self._word = Centroids(memory.units.word, memory)
        self._neighbourhood = Neighbourhood(memory)
        self._relatives = Relatives(memory.synset_frames(len(wordnet)), wordnet)
        self._pos = Index(([part_of_speech(name)] for name in memory.units.name), membership)
        self._overlap = Overlap(memory)
        self._directions = l2_normalise(memory.frames.centroid)
        numbers = memory.frame_numbers
        self._related = np.zeros((len(numbers), len(numbers)), bool)
        for parent, child in memory.relations:
            if parent in numbers and child in numbers:
                self._related[numbers[parent], numbers[child]] = True
        self._related |= self._related.T

    def __call__(
        self, views: Sequence[Views], points: Points, barred: Sequence[Sequence[int]]
    ) -> Features:
        """`barred` has, for each entry, the frames that are candidates only if others run out."""
        frames, owners = self._memory.frames, points.sense_owners
        senses = [sense for view in views for sense in view.senses]
        pos = [part_of_speech(view.entry.lu) for view in views]
        joint = cosines(points.joint, frames.joint)
        near = self._neighbourhood(points, pos)
        glosses = self._meaning(points.glosses)
        relatives = self._relatives(np.array([sense.id for sense in senses], int))

        # A rough sum picks the candidates, and only they get the rest of the features.
        rough = 3 * joint + near[1] + near[2] / 2 + self._meaning(points.definition)
        if senses:
            starts = np.flatnonzero(np.diff(owners, prepend=-1))
            by_sense = glosses + np.sqrt(relatives.close) / 2
            by_sense += np.log(points.sense_weights + 1e-6)[:, None] / 15
            rough[owners[starts]] += 1.5 * np.maximum.reduceat(by_sense, starts)
        for row, some in zip(rough, barred, strict=True):
            row[list(some)] -= _OUT_OF_REACH
        chosen = best_columns(rough, CANDIDATES)

        def pick(scores: Floats) -> Floats:
            return np.take_along_axis(scores, chosen, 1)

        lead = np.exp(3 * (pick(rough) - pick(rough)[:, :1]))
        related = self._related[chosen[:, :, None], chosen[:, None, :]]
        errors, latent = self._latent(points, chosen)
        by_frame: Columns = [
            ("joint", pick(joint)),
            ("context", pick(self._context(points.context))),
            ("context", pick(self._meaning(points.guess))),
            ("context", pick(cosines(points.guess, frames.definition))),
            ("definition", pick(self._meaning(points.definition))),
            ("definition", pick(cosines(points.definition, frames.definition))),
            ("word", pick(self._word(points.word))),
            ("word", pick(self._meaning(points.headword))),
            ("context neighbours", pick(near[0])),
            *(("neighbours", pick(scores)) for scores in near[1:4]),
            ("word neighbours", pick(near[4])),
            ("relations", (related * lead[:, None]).max(2)),
            *(("sdec", scores) for scores in latent),
            ("reconstruction", errors[:, None]),
            *self._overlap.of_entries(views, chosen),
            *self._priors(views, pos, chosen),
        ]
        among = chosen[owners]
        ranks = np.arange(len(senses)) - owners.searchsorted(owners)
        of_senses: Columns = [
            ("glosses", np.take_along_axis(glosses, among, 1)),
            ("glosses", np.take_along_axis(cosines(points.glosses, frames.definition), among, 1)),
            ("glosses definition", (points.glosses * points.definition[owners]).sum(1)[:, None]),
            ("glosses context", (points.glosses * points.guess[owners]).sum(1)[:, None]),
            ("glosses word", (points.glosses * points.headword[owners]).sum(1)[:, None]),
            *self._overlap.of_senses(senses, among),
            *(("relatives", shares) for shares in relatives.at(among)),
            ("prior", np.log(points.sense_weights + 1e-6)[:, None]),
            ("prior", np.log1p(ranks)[:, None]),
            ("prior", np.log1p([sense.count for sense in senses])[:, None]),
            ("prior", np.array([view.borrowed for view in views])[owners, None]),
        ]
        kinds = [kind for kind, _ in by_frame], [kind for kind, _ in of_senses]
        features = _stack(by_frame, chosen.shape), _stack(of_senses, among.shape)
        return Features(chosen, *features, owners, errors, kinds)

    def _latent(self, points: Points, chosen: Integers) -> tuple[Floats, list[Floats]]:
        """SDEC-AD's reconstruction error, and its assignment and cosine for each candidate."""
        joint = torch.from_numpy(points.joint).to(self._sdec.centre.dtype)
        latent = self._sdec.encode(joint)
        centroids = torch.from_numpy(self._memory.frames.centroid).to(latent.dtype)
        shares = losses.soft_assignment(latent, centroids).numpy() * len(centroids)
        angles = np.einsum("ed,ecd->ec", l2_normalise(latent.numpy()), self._directions[chosen])
        errors = self._sdec.errors(joint, latent).numpy()
        return errors, [np.log(np.take_along_axis(shares, chosen, 1)), angles]

    def _priors(self, views: Sequence[Views], pos: list[str], chosen: Integers) -> Columns:
        """What the frames are like, and what kind of entry each is."""
        both = self._context, self._meaning
        same_pos = shares_at(self._pos([[one] for one in pos]), chosen)
        counts = [
            [len(v.contexts), len(v.definition), len(v.senses), " " in v.entry.lu] for v in views
        ]
        columns = [
            same_pos,
            same_pos / np.exp(self._meaning.log_sizes[chosen] / 2),
            *(centroids.log_sizes[chosen] for centroids in both),
            *(centroids.tightness[chosen] for centroids in both),
            *(centroids.crowding[chosen] for centroids in both),
            *(np.array(pos)[:, None] == one for one in ("n", "v", "a")),
            *np.log1p(counts).T[:, :, None],
        ]
        return [("prior", column) for column in columns]


def _stack(columns: Columns, shape: tuple[int, ...]) -> Floats:
    return np.stack([np.broadcast_to(column, shape) for _, column in columns], -1, dtype=np.float32)
