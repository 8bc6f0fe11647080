import numpy as np
import pytest

from fnexpand.arrays import best_columns


@pytest.mark.parametrize("count", [1, 5, 40])
def test_the_best_columns_are_those_of_a_stable_sort(count):
    scores = np.random.default_rng(0).integers(-6, 6, (50, 30)).astype(float)
    wanted = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    np.testing.assert_array_equal(best_columns(scores, count), wanted)
