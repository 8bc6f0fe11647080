import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.metrics import roc_auc_score

from fnexpand import SDECAD, InputError


@pytest.fixture(scope="module")
def blobs():
    """Five classes to train on, a third of them labelled, and a sixth class that is withheld."""
    X, y = make_blobs(600, 24, centers=6, cluster_std=2.5, random_state=0)
    normal = y < 5
    labels = np.where(np.arange(normal.sum()) % 3 == 0, y[normal] * 10, -1)
    return X[normal], y[normal] * 10, labels, X[~normal]


@pytest.fixture(scope="module")
def model(blobs):
    return SDECAD((64, 8), epochs=5).fit(blobs[0], blobs[2])


def test_unlabelled_points_join_their_class(blobs, model):
    X, y, labels, _ = blobs
    assert (model.predict(X) == y)[labels == -1].mean() > 0.95
    assert model.transform(X).shape == (len(X), 8)


def test_an_unseen_class_is_reconstructed_badly(blobs, model):
    X, _, _, odd = blobs
    errors = model.reconstruction_error(np.vstack([X, odd]))
    assert roc_auc_score([0] * len(X) + [1] * len(odd), errors) > 0.95


def test_the_same_seed_gives_the_same_model_and_it_pickles(blobs, model):
    X, _, labels, _ = blobs
    again = pickle.loads(pickle.dumps(clone(model).fit(X, labels)))
    np.testing.assert_array_equal(again.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("container", [list, lambda labels: np.array(labels, object)])
def test_classes_may_be_names(container):
    X = [[0, 0], [0, 1], [9, 9], [9, 8], [1, 0], [8, 9]]
    model = SDECAD((8, 2), epochs=3).fit(X, container(["a", "a", "b", "b", -1, -1]))
    assert model.predict(X[4:]).tolist() == ["a", "b"]


def test_some_point_must_be_labelled():
    with pytest.raises(InputError, match="Every label is -1"):
        SDECAD().fit([[0.0], [1.0]], [-1, -1])
