"""The measures of section 4.2 of the paper, all in Manhattan distance."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array

from fnexpand.arrays import Floats
from fnexpand.files import progress

_ROWS = 512


@dataclass(frozen=True)
class GroupedPoints:
    """`member` is (vectors, groups). A vector is one point in each group that it is a member of."""

    vectors: Floats
    member: csr_array
    groups: list[str]

    @property
    def sizes(self) -> Floats:
        return np.asarray(self.member.sum(0))

    @property
    def centroids(self) -> Floats:
        return np.asarray(self.member.T @ self.vectors / self.sizes[:, None])


@dataclass(frozen=True)
class Measures:
    """By group: the mean silhouette, and the average and complete diameter distances.

    A group of one point has a silhouette of 0, as Rousseeuw defined it, and no diameter: NaN.
    """

    silhouettes: Floats
    add: Floats
    cdd: Floats


def manhattan(points: Floats, others: Floats) -> Floats:
    return torch.cdist(torch.from_numpy(points), torch.from_numpy(others), p=1).numpy()


def measure(points: GroupedPoints) -> Measures:
    """There must be two groups or more."""
    vectors, sizes, member = points.vectors, points.sizes, points.member
    members = np.split(member.tocsc().indices, np.cumsum(sizes, dtype=int)[:-1])
    silhouettes, add, cdd = np.zeros((3, len(sizes)))
    for start in progress(range(0, len(vectors), _ROWS), "Measuring distances"):
        distances = manhattan(vectors[start : start + _ROWS], vectors)
        means = distances @ member / sizes
        for row, group in zip(*member[start : start + _ROWS].nonzero(), strict=True):
            if (size := sizes[group]) > 1:
                within = means[row, group] * size / (size - 1)
                nearest = np.delete(means[row], group).min()
                silhouettes[group] += (nearest - within) / (max(nearest, within) or 1)
                add[group] += within
                cdd[group] = max(cdd[group], distances[row, members[group]].max())
    add[sizes < 2] = cdd[sizes < 2] = np.nan
    return Measures(silhouettes / sizes, add / sizes, cdd)
