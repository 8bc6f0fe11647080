"""The lexical units and frames that a scorer knows, as points in its space."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fnexpand.arrays import (
    Floats,
    Integers,
    Steps,
    Strings,
    group_sums,
    join_tables,
    l2_normalise,
    narrow,
    on_grid,
    owners,
    take_rows,
)
from fnexpand.english.stems import stems
from fnexpand.scoring.ranker.space import GLOSS_WEIGHT, Space, project
from fnexpand.scoring.ranker.views import MOST_SENSES, Encoded
from fnexpand.scoring.sdec.autoencoder import Autoencoder
from fnexpand.scoring.training_set import TrainingSet


@dataclass(frozen=True)
class Frames:
    """Columns with a row for each frame. `stems` are those of its definition.

    `joint` is the mean of its units with all their views, and `centroid` SDEC-AD's.
    """

    name: Strings
    stems: Strings
    lexical: NDArray[np.bool_]
    definition: Floats
    joint: Floats
    centroid: Floats


@dataclass(frozen=True)
class Units:
    """Columns with a row for each lexical unit. `frame` is a name, and so is `name`, plainly.

    `meaning` joins the definition and the glosses. `synsets` and `synset_weights` say how likely
    the unit is to mean each of its word's senses. `usage` is the mean of `usage_count` sentences,
    of which `frequency` are from the full text.
    """

    name: Strings
    frame: Strings
    stems: Strings
    context: Steps
    meaning: Steps
    word: Steps
    synsets: Integers
    synset_weights: Floats
    usage: Steps
    usage_count: Integers
    frequency: Integers


@dataclass(frozen=True)
class Memory:
    """Frames lie in the order of their names, and units in the order of their frames."""

    frames: Frames
    units: Units
    relations: list[list[str]]

    def keep(self, chosen: NDArray[np.bool_] | None = None) -> "Memory":
        """The chosen units, or all, and the frames that have any of them, put in order."""
        rows = np.argsort(self.units.frame.astype(str), kind="stable")
        units = take_rows(self.units, rows if chosen is None else rows[chosen[rows]])
        names, firsts = np.unique(self.frames.name.astype(str), return_index=True)
        frames = take_rows(self.frames, firsts[np.isin(names, units.frame.astype(str))])
        return Memory(frames, units, self.relations)

    def __add__(self, other: "Memory") -> "Memory":
        """The units of both. A frame that is in both stays as it is in the first."""
        return Memory(
            join_tables(self.frames, other.frames),
            join_tables(self.units, other.units),
            self.relations + other.relations,
        ).keep()

    @cached_property
    def frame_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.frames.name)}

    @cached_property
    def unit_frames(self) -> Integers:
        return np.array([self.frame_numbers[frame] for frame in self.units.frame])

    @cached_property
    def starts(self) -> Integers:
        """Where each frame's units begin, and then where the last one's end."""
        return self.unit_frames.searchsorted(np.arange(len(self.frames.name) + 1))

    @cached_property
    def rows_by_name(self) -> dict[str, tuple[int, ...]]:
        rows: dict[str, tuple[int, ...]] = {}
        for row, name in enumerate(self.units.name):
            rows[name] = (*rows.get(name, ()), row)
        return rows

    @property
    def membership(self) -> csr_array:
        """(units, frames), with a 1 for each unit's frame."""
        rows = np.arange(len(self.unit_frames))
        return csr_array((np.ones(len(rows), np.float32), (rows, self.unit_frames)))

    def synset_frames(self, synsets: int) -> csr_array:
        """(synsets, frames): how many of each frame's units mean each of WordNet's synsets."""
        rows, columns = self.units.synset_weights.nonzero()
        places = self.units.synsets[rows, columns], self.unit_frames[rows].astype(np.int32)
        shape = synsets, len(self.frames.name)
        return csr_array((self.units.synset_weights[rows, columns], places), shape)


def frame_labels(lexicon: TrainingSet) -> Integers:
    numbers = {frame: number for number, frame in enumerate(lexicon.definitions)}
    return np.array([numbers[labelled.frame] for labelled in lexicon.units])


def build_memory(
    lexicon: TrainingSet,
    encoded: Encoded,
    space: Space,
    sdec: Autoencoder,
    centroids: Floats | None = None,
) -> Memory:
    """Without SDEC-AD's own `centroids`, each is the mean of its frame's units."""
    views = [encoded.views[labelled.id] for labelled in lexicon.units]
    usage = [encoded.usage[labelled.id] for labelled in lexicon.units]
    points = space.place(views)
    labels = frame_labels(lexicon)
    if centroids is None:
        latent = sdec.encode(torch.from_numpy(points.joint).to(sdec.centre.dtype)).numpy()
        centroids = group_sums(latent, labels, labels.max() + 1) / np.bincount(labels)[:, None]
    definitions = np.stack([encoded.definitions[frame] for frame in lexicon.definitions])
    frames = Frames(
        name=_strings(list(lexicon.definitions)),
        stems=_strings([" ".join(stems(text)) for text in lexicon.definitions.values()]),
        lexical=np.array([frame not in lexicon.non_lexical for frame in lexicon.definitions]),
        definition=on_grid(project(definitions, space.text)),
        joint=on_grid(l2_normalise(group_sums(points.joint, labels, labels.max() + 1))),
        centroid=centroids.astype(np.float32),
    )
    rows = owners([len(view.senses) for view in views])
    places = rows, np.arange(len(rows)) - rows.searchsorted(rows)
    synsets = np.zeros((len(views), MOST_SENSES), np.int32)
    synsets[places] = [sense.id for view in views for sense in view.senses]
    weights = np.zeros(synsets.shape)
    weights[places] = points.sense_weights
    units = Units(
        name=_strings([labelled.entry.lu for labelled in lexicon.units]),
        frame=_strings([labelled.frame for labelled in lexicon.units]),
        stems=_strings([" ".join(stems(labelled.entry.definition)) for labelled in lexicon.units]),
        context=narrow(points.context),
        meaning=narrow(l2_normalise(points.definition + GLOSS_WEIGHT * points.gloss)),
        word=narrow(points.word),
        synsets=synsets,
        synset_weights=on_grid(weights),
        usage=narrow(space.place(usage).context),
        usage_count=np.array([len(view.contexts) for view in usage], np.int32),
        frequency=np.array([len(labelled.uses) for labelled in lexicon.units], np.int32),
    )
    return Memory(frames, units, [[r.parent, r.child] for r in lexicon.relations]).keep()


def _strings(items: Sequence[str]) -> Strings:
    return np.array(items, object)
