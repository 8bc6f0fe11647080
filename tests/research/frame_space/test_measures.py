"""Each measure against a case worked out by hand, or by scikit-learn."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import silhouette_score

from fnexpand.research.frame_space.cooccurrence import cooccurrence, frame_pairs
from fnexpand.research.frame_space.layout import Layout
from fnexpand.research.frame_space.measures import GroupedPoints, manhattan, measure
from fnexpand.research.frame_space.prediction import best_threshold, f1_scores
from fnexpand.research.frame_space.summary import summarise


def points(vectors, member):
    member = csr_array(np.array(member, np.float32))
    return GroupedPoints(
        np.array(vectors, np.float32), member, list(map(str, range(member.shape[1])))
    )


def test_silhouettes_and_diameters():
    member = np.eye(3)[[0, 0, 0, 1, 1, 2]]
    some = points([[0, 0], [1, 1], [0, 4], [10, 0], [10, 2], [50, 50]], member)
    # The first group's sides are 2, 4 and 4. Each pair here is a point's a and b.
    pairs = [(3, 11), (3, 10), (4, 13), (2, 34 / 3), (2, 34 / 3)]
    record = summarise(some, measure(some))
    assert record["silhouette"] == pytest.approx(sum(1 - a / b for a, b in pairs) / 6, abs=1e-4)
    tightest = [(group["name"], group["add"], group["cdd"]) for group in record["tightest"]]
    assert tightest == [("1", 2, 2), ("0", 3.3333, 4)]
    assert record["loosest"] == record["tightest"][::-1]


@pytest.mark.parametrize("seed", range(3))
def test_a_sentence_of_several_frames_is_a_point_in_each(seed):
    random = np.random.default_rng(seed)
    vectors, member = random.normal(size=(600, 5)), random.random((600, 9)) < 0.2
    rows, groups = member.nonzero()
    some = points(vectors, member)
    expected = silhouette_score(vectors[rows], groups, metric="manhattan")
    assert summarise(some, measure(some))["silhouette"] == pytest.approx(expected, abs=1e-4)


def test_micro_and_macro_f1():
    truth = np.array([[1, 1, 0], [1, 0, 0]], bool)
    predicted = np.array([[1, 0, 1], [1, 0, 1]], bool)
    # Two hits, one miss and two false alarms. The third frame never occurs, and has no F1.
    assert f1_scores(truth, predicted) == {"micro_f1": round(4 / 7, 4), "macro_f1": 0.5}


def test_the_threshold_gives_the_best_f1():
    truth = np.array([[1, 0, 1, 1, 0, 0]], bool)
    assert best_threshold(truth, np.array([[0.9, 0.8, 0.7, 0.6, 0.5, 0.4]])) == 0.6


def test_two_frames_are_compared_without_their_shared_sentence():
    line = np.array([[0], [1], [9], [10], [12], [100]], np.float32)
    member = np.array([[1, 1, 1, 0, 0, 1], [0, 0, 0, 1, 1, 1]], bool).T
    between, overlap = frame_pairs(manhattan(line, line), member)
    assert [between[0, 1], between[1, 0]] == pytest.approx([11 - 10 / 3] * 2)
    # Only the sentence at 9 lies nearer to the other frame.
    assert (overlap[0, 1], overlap[1, 0]) == pytest.approx((1 / 3, 0))


def test_frames_that_occur_together_are_told_from_those_that_never_do():
    # A and B have 6 sentences together and 4 each alone, all at 0. C has 26, at 1.
    member = np.array([[1, 1, 0]] * 6 + [[1, 0, 0], [0, 1, 0]] * 4 + [[0, 0, 1]] * 26, bool)
    record = cooccurrence(member[:, 2:].astype(np.float32), member, "ABC")
    mean = 2 * 14 * 26 / (40 * 39)
    assert (record["pairs_together"], record["pairs_apart"]) == (1, 2)
    assert (record["distance_together"], record["distance_apart"]) == (0, round(1 / mean, 4))
    assert (record["sharing_2"], record["sharing_3"]) == (0, None)
    assert record["closest"] == [{"frames": ["A", "B"], "sentences": 6, "distance": 0}]


def test_nearest_frames_follow_a_circle():
    angles = np.arange(12) * np.pi / 6
    circle = np.stack([np.cos(angles), np.sin(angles)], 1) + 50
    layout = Layout(points(circle, np.eye(12)))
    frames = layout.frames()
    assert sorted(frames[0]["nearest"][:2]) == [[1, 0.87], [11, 0.87]]
    (word,) = layout.words(circle[3:4])
    assert word["nearest"][0] == [3, 1]
    assert (word["x"], word["y"]) == pytest.approx((frames[3]["x"], frames[3]["y"]), abs=0.02)


def test_frames_that_all_coincide_lie_in_the_middle():
    points = GroupedPoints(np.ones((1, 4), np.float32), csr_array(np.ones((1, 2))), ["A", "B"])
    assert [(spot["x"], spot["y"]) for spot in Layout(points).frames()] == [(0.5, 0.5)] * 2
