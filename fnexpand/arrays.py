"""Arithmetic on rows of vectors whose result does not depend on what else is in the batch.

A matrix product in single precision rounds differently for batches of different sizes. So small
products run in double precision, and large ones on a grid on which nothing is rounded at all.
"""

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
#: Vectors on the grid, in whole steps.
Steps = NDArray[np.int8]
Strings = NDArray[np.object_]
#: Features, each with the kinds of evidence that it comes from.
Columns = list[tuple[str, Floats]]

#: Stored unit vectors are whole multiples of 1/STEPS, and so fit a byte.
STEPS = 128
# Products are then multiples of 2**-22 and their sums are below 2, which 24 bits hold exactly.
_QUERY_STEPS = 2**15
#: So many vectors are widened at a time, which fit the processor's cache.
BLOCK = 1024


def l2_normalise(vectors: Floats) -> Floats:
    """Each row at length one. A row of zeros, which stands for a missing view, stays as it is."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def on_grid(vectors: Floats) -> Floats:
    """Unit vectors as they are stored."""
    return np.asarray(np.round(vectors * STEPS).clip(1 - STEPS, STEPS - 1) / STEPS, np.float32)


def narrow(vectors: Floats) -> Steps:
    """Unit vectors at a byte a number."""
    return (on_grid(vectors) * STEPS).astype(np.int8)


def widen(steps: Steps) -> Floats:
    """Refuses vectors that are wide already, which would silently shrink."""
    vectors = steps.astype(np.int8, casting="no", copy=False).astype(np.float32)
    vectors *= 1 / STEPS
    return vectors


def cosines(queries: Floats, stored: Floats | Steps) -> Floats:
    """(queries, stored): the exact products of unit vectors with ones that are on the grid."""
    rounded = (np.round(queries * _QUERY_STEPS) / _QUERY_STEPS).astype(np.float32)
    if stored.dtype != np.int8:
        return rounded @ stored.T
    rounded /= STEPS
    products = np.empty((*queries.shape[:-1], len(stored)), np.float32)
    for start in range(0, len(stored), BLOCK):
        rows = slice(start, start + BLOCK)
        np.matmul(rounded, stored[rows].astype(np.float32).T, out=products[..., rows])
    return products


def group_sums(vectors: Floats, groups: Integers, count: int) -> Floats:
    """(count, width): the sum of the rows in each group."""
    ones = np.ones(len(groups), vectors.dtype)
    sums: Floats = (
        csr_array((ones, (groups, np.arange(len(groups)))), (count, len(groups))) @ vectors
    )
    return sums


def group_softmax(logits: Floats, groups: Integers) -> Floats:
    weights = np.exp(logits)
    shares: Floats = weights / np.bincount(groups, weights)[groups]
    return shares


def softmax(logits: Floats) -> Floats:
    """Along the last axis. Importing SciPy's special functions would slow every start."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Floats = weights / weights.sum(-1, keepdims=True)
    return shares


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances


def best_columns(scores: Floats, count: int) -> Integers:
    """(rows, count): the columns of the highest scores, in order. Of equals, the earlier first."""
    count = min(count, scores.shape[1])
    least = np.partition(scores, -count)[:, -count, None]
    rows, columns = np.nonzero(~(scores < least))
    order = np.lexsort((-scores[rows, columns], rows))
    best: Integers = columns[order][
        rows.searchsorted(np.arange(len(scores)))[:, None] + np.arange(count)
    ]
    return best


def shares_at(shares: csr_array, columns: Integers) -> Floats:
    """The roots of some columns of each row. Small shares then still count."""
    roots: Floats = np.sqrt(np.take_along_axis(shares.toarray(), columns, 1))
    return roots


def owners(lengths: list[int]) -> Integers:
    """For rows that lie end to end, the number of the item that each belongs to."""
    return np.repeat(np.arange(len(lengths)), lengths)


def take_rows(table: Any, rows: Integers | NDArray[np.bool_]) -> Any:
    return type(table)(*(getattr(table, column.name)[rows] for column in fields(table)))


def join_tables(one: Any, other: Any) -> Any:
    names = [column.name for column in fields(one)]
    return type(one)(*(np.concatenate([getattr(one, n), getattr(other, n)]) for n in names))
