"""The frames on a plane, with the nearest ones of each, and where other words fall among them."""

import numpy as np
from scipy.special import softmax
from sklearn.manifold import TSNE
from sklearn.preprocessing import minmax_scale

from fnexpand.arrays import Floats, l2_normalise
from fnexpand.records import Record
from fnexpand.research.frame_space.measures import GroupedPoints

_NEAREST = 8
# So sharp that a word lies by its nearest frame, and not in the gap between several.
_SHARPNESS = 30


class Layout:
    """Nearness is the cosine between centred centroids, in the whole space and not on the plane.

    By plain distance every frame is nearest to the large ones, whose centroids lie in the middle.
    """

    def __init__(self, frames: GroupedPoints) -> None:
        self._centre = frames.vectors.mean(0)
        self._directions = l2_normalise(frames.centroids - self._centre)
        perplexity = min(20, (len(self._directions) - 1) / 3)
        tsne = TSNE(perplexity=perplexity, metric="cosine", init="pca", random_state=0)
        self._places = np.full((len(self._directions), 2), 0.5)
        # t-SNE crashes the process if all points coincide.
        if np.ptp(self._directions, axis=0).any():
            self._places = minmax_scale(tsne.fit_transform(self._directions))

    def frames(self) -> list[Record]:
        cosines = self._directions @ self._directions.T
        np.fill_diagonal(cosines, -np.inf)
        count = min(_NEAREST, len(cosines) - 1)
        return [_spot(*pair, count) for pair in zip(self._places, cosines, strict=True)]

    def words(self, vectors: Floats) -> list[Record]:
        cosines = l2_normalise(vectors - self._centre) @ self._directions.T
        nearest = np.argsort(-cosines)[:, :3]
        weights = softmax(_SHARPNESS * np.take_along_axis(cosines, nearest, 1), 1)
        places = (weights[:, :, None] * self._places[nearest]).sum(1)
        return [_spot(*pair, _NEAREST) for pair in zip(places, cosines, strict=True)]


def _spot(place: Floats, cosines: Floats, count: int) -> Record:
    """`nearest` pairs the number of a frame with its cosine."""
    x, y = (round(float(value), 4) for value in place)
    nearest = np.argsort(-cosines, kind="stable")[:count]
    return {"x": x, "y": y, "nearest": [[int(n), round(float(cosines[n]), 2)] for n in nearest]}
