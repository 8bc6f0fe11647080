"""The three winners of SemEval-2019 task 2, as section 4.2.3 of the paper adapts them.

Each clusters all points. The first `len(truth)` of them have labels, which choose one setting from
a grid and do nothing else.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, vstack
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import NearestNeighbors

from fnexpand.arrays import Floats, Integers, Strings, group_sums, l2_normalise
from fnexpand.evaluation.metrics import bcubed

#: An edge joins points that are nearer than the mean distance by so many standard deviations.
_DEVIATIONS = (2.0, 2.5, 3.0, 3.5, 4.0, 4.5)
#: The first phase of Arefyev et al. makes so many clusters for each frame.
_CLUSTERS_PER_FRAME = (0.25, 0.5, 1, 1.5, 2, 3, 4, 6)
_ROUNDS = 20
_ROWS = 1000


def ribeiro(points: Floats, truth: Sequence[str], seed: int) -> Integers:
    """Chinese Whispers on a graph of cosines."""
    directions = l2_normalise(points)
    sample = directions[:: len(points) // _ROWS + 1]
    others = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    floors = [others.mean() + deviations * others.std() for deviations in _DEVIATIONS]
    blocks = (directions[at : at + _ROWS] @ directions.T for at in range(0, len(points), _ROWS))
    graph = vstack([csr_array(block * (block >= min(floors))) for block in blocks], format="csr")
    graph.setdiag(0)
    return _best((chinese_whispers(_above(graph, floor), seed) for floor in floors), truth)


def _above(graph: csr_array, floor: float) -> csr_array:
    kept = graph.copy()
    kept.data[kept.data < floor] = 0
    kept.eliminate_zeros()
    return kept


def chinese_whispers(graph: csr_array, seed: int) -> Integers:
    """In random order, each node takes the label that weighs most among its neighbours."""
    random = np.random.default_rng(seed)
    labels = np.arange(graph.shape[0])
    for _ in range(_ROUNDS):
        before = labels.copy()
        for node in random.permutation(np.flatnonzero(np.diff(graph.indptr))):
            edges = slice(*graph.indptr[node : node + 2])
            labels[node] = np.bincount(labels[graph.indices[edges]], graph.data[edges]).argmax()
        if np.array_equal(labels, before):
            break
    return labels


def anwar(points: Floats, truth: Sequence[str]) -> Integers:
    """Single linkage on Manhattan distance, into as many clusters as there are frames."""
    method = AgglomerativeClustering(len(set(truth)), metric="manhattan", linkage="single")
    return np.asarray(method.fit_predict(points))


def arefyev(points: Floats, truth: Sequence[str], substitutes: Sequence[list[int]]) -> Integers:
    """Average linkage on cosine, and then each cluster split in two by its substitutes."""
    tree = _average_linkage(points)
    counts = (max(1, round(share * len(set(truth)))) for share in _CLUSTERS_PER_FRAME)
    first = _best((fcluster(tree, count, "maxclust") for count in counts), truth)
    bags = TfidfVectorizer(analyzer=list).fit_transform(substitutes)
    labels = 2 * first
    for rows in _members(first):
        if len(rows) > 1:
            labels[rows] += fcluster(_average_linkage(bags[rows]), 2, "maxclust") - 1
    return labels


def _average_linkage(points: ArrayLike) -> Floats:
    return np.asarray(linkage(squareform(cosine_distances(points), checks=False), "average"))


def _members(labels: Integers) -> Iterator[Integers]:
    return (np.flatnonzero(labels == label) for label in np.unique(labels))


def _best(choices: Iterable[Integers], truth: Sequence[str]) -> Integers:
    return max(choices, key=lambda labels: bcubed(truth, labels[: len(truth)]))


def commonest_frames(labels: Integers, truth: Sequence[str]) -> Strings:
    """For each point without a label, the commonest one in its cluster, if that has any."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for label, frame in zip(labels, truth, strict=False):
        counts[label][frame] += 1
    frames = {label: some.most_common(1)[0][0] for label, some in counts.items()}
    return np.array([frames.get(label, "") for label in labels[len(truth) :]], object)


def nearest_point(known: Floats, queries: Floats | None, metric: str) -> Floats:
    """Each query's distance to the nearest known point. None asks for each of those to another."""
    index = NearestNeighbors(n_neighbors=1, algorithm="brute", metric=metric).fit(known)
    return np.asarray(index.kneighbors(queries)[0][:, 0])


def nearest_cluster(known: Floats, labels: Integers, queries: Floats | None) -> Floats:
    """The mean cosine distance to the nearest cluster's points, of which a query is never one."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    directions = l2_normalise(known)
    sums = group_sums(directions, labels, len(sizes))
    totals = (directions if queries is None else l2_normalise(queries)) @ sums.T
    means = totals / sizes.astype(np.float32)
    if queries is None:
        own = np.arange(len(labels)), labels
        rest = sizes[labels] - 1
        means[own] = np.where(rest > 0, (totals[own] - 1) / np.maximum(rest, 1), -1)
    return np.asarray(1 - means.max(1))
