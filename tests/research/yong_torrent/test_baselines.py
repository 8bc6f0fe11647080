"""Each baseline on a case whose answer can be seen."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from fnexpand.evaluation.metrics import bcubed
from fnexpand.research.yong_torrent import baselines


def parts(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


@pytest.mark.parametrize("seed", range(5))
def test_chinese_whispers_parts_two_triangles_at_their_weak_bridge(seed):
    weights = np.kron(np.eye(3), np.ones((3, 3)))[:7, :7] - np.eye(7)
    weights[2, 3] = weights[3, 2] = 0.1
    labels = baselines.chinese_whispers(csr_array(weights), seed)
    assert parts(labels) == [[0, 1, 2], [3, 4, 5], [6]]


def test_ribeiro_clusters_points_that_have_no_label_too():
    truth = np.tile(np.arange(20), 5)
    points = np.eye(20)[truth] + np.random.default_rng(0).normal(0, 0.02, (100, 20))
    assert bcubed(truth, baselines.ribeiro(points, truth[:60], seed=0)) == 1


def test_anwar_chains_by_manhattan_distance():
    # The diagonal step is the longest by Manhattan distance (6), but not as the crow flies (4.2).
    points = np.array([[0.0, 0], [5, 0], [10, 0], [13, 3]])
    assert parts(baselines.anwar(points, list("aabb"))) == [[0, 1, 2], [3]]


def test_arefyev_splits_each_cluster_of_vectors_by_its_substitutes():
    points = np.array([[1, 0], [1, 0.01], [1, 0.02], [0, 1], [0.01, 1]])
    substitutes = [[1, 2], [7, 8], [1, 3], [4], [5]]
    assert parts(baselines.arefyev(points, list("aaabb"), substitutes)) == [[0, 2], [1], [3], [4]]


def test_a_new_point_gets_the_commonest_frame_of_its_cluster_or_none():
    labels = np.array([5, 5, 5, 2, 2, 9, 5])
    assert baselines.commonest_frames(labels, list("ABBC")).tolist() == ["C", "", "B"]


def test_a_known_point_is_never_its_own_neighbour():
    known = np.array([[1.0, 0], [0, 1], [-1, 0]])
    assert baselines.nearest_point(known, None, "manhattan").tolist() == [2, 2, 2]
    assert baselines.nearest_point(known, np.array([[1.0, 0.5]]), "manhattan").tolist() == [0.5]
    labels = np.array([0, 0, 1])
    assert baselines.nearest_cluster(known, labels, None) == pytest.approx([1, 1, 1.5])
    assert baselines.nearest_cluster(known, labels, known[:1]) == pytest.approx([0.5])
