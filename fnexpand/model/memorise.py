"""From a lexicon, by way of its vectors, to a memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from fnexpand.model.arrays import Floats, Integers, group_sums, on_grid, owners, unit
from fnexpand.model.autoencoder import Autoencoder
from fnexpand.model.lexicon import Labelled, Lexicon
from fnexpand.model.memory import Frames, Memory, Strings, Units
from fnexpand.model.overlap import stems
from fnexpand.model.space import GLOSS_WEIGHT, Space, project
from fnexpand.model.views import MOST_SENSES, Viewer, Views


@dataclass(frozen=True)
class Encoded:
    """The vectors of a lexicon, which serve any part of it too. Units go by their IDs.

    A unit's `usage` has its uses in the full text, and then its exemplars from elsewhere.
    """

    views: dict[int, Views]
    usage: dict[int, Views]
    definitions: dict[str, Floats]

    @classmethod
    def of(cls, lexicon: Lexicon, viewer: Viewer) -> "Encoded":
        units = lexicon.units
        views = viewer.views([u.entry for u in units])
        uses = iter(viewer.context.targets([use for u in units for use in u.uses]))
        usage = [
            _usage(u, v, [next(uses) for _ in u.uses]) for u, v in zip(units, views, strict=True)
        ]
        texts = [f"{name.replace('_', ' ')}: {text}" for name, text in lexicon.definitions.items()]
        return cls(
            {u.id: view for u, view in zip(units, views, strict=True)},
            {u.id: view for u, view in zip(units, usage, strict=True)},
            dict(zip(lexicon.definitions, viewer.text.texts(texts), strict=True)),
        )


def frame_labels(lexicon: Lexicon) -> Integers:
    numbers = {frame: number for number, frame in enumerate(lexicon.definitions)}
    return np.array([numbers[labelled.frame] for labelled in lexicon.units])


def memorise(
    lexicon: Lexicon,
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
        joint=on_grid(unit(group_sums(points.joint, labels, labels.max() + 1))),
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
        context=on_grid(points.context),
        meaning=on_grid(unit(points.definition + GLOSS_WEIGHT * points.gloss)),
        word=on_grid(points.word),
        synsets=synsets,
        synset_weights=on_grid(weights),
        usage=on_grid(space.place(usage).context),
        usage_count=np.array([len(view.contexts) for view in usage], np.int32),
        frequency=np.array([len(labelled.uses) for labelled in lexicon.units], np.int32),
    )
    return Memory(frames, units, [[r.parent, r.child] for r in lexicon.relations]).keep()


def _usage(labelled: Labelled, views: Views, uses: list[Floats]) -> Views:
    examples = labelled.entry.examples
    others = [number for number, example in enumerate(examples) if not example.source]
    return replace(
        views,
        entry=replace(labelled.entry, examples=(*labelled.uses, *(examples[n] for n in others))),
        contexts=np.array([*uses, *views.contexts[others]], np.float32),
    )


def _strings(items: Sequence[str]) -> Strings:
    return np.array(items, object)
