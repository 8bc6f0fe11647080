import numpy as np
import pytest

from fnexpand.array_files import DiskRows, read_checked, write_checked
from fnexpand.arrays import BLOCK, best_columns, cosines, l2_normalise, narrow, on_grid, widen


@pytest.mark.parametrize("count", [1, 5, 40])
def test_the_best_columns_are_those_of_a_stable_sort(count):
    scores = np.random.default_rng(0).integers(-6, 6, (50, 30)).astype(float)
    wanted = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    np.testing.assert_array_equal(best_columns(scores, count), wanted)


def test_cosines_are_exact_whether_the_vectors_are_bytes_or_floats():
    vectors = l2_normalise(np.random.default_rng(0).normal(size=(2 * BLOCK + 7, 96)))
    steps, queries = narrow(vectors), vectors[:9]
    np.testing.assert_array_equal(widen(steps), on_grid(vectors))
    np.testing.assert_array_equal(cosines(queries, steps), cosines(queries, on_grid(vectors)))
    np.testing.assert_array_equal(cosines(queries[3], steps), cosines(queries, steps)[3])
    with pytest.raises(TypeError):
        widen(on_grid(vectors))


def test_arrays_come_back_from_a_file_whole_or_by_rows(tmp_path):
    table = np.random.default_rng(0).integers(0, 100, (40, 3))
    arrays = {kind: table.astype(kind) for kind in ("bool", "uint8", "int32", "float16")}
    arrays |= {"number": np.array(2.5), "empty": np.zeros((0, 4), np.float32)}
    write_checked(tmp_path / "a", arrays)
    read = read_checked(tmp_path / "a", on_disk=["int32"])
    for name, array in arrays.items():
        np.testing.assert_array_equal(np.asarray(read[name]), array, strict=True)
    assert isinstance(read["int32"], DiskRows)
    for rows in ([39, 0, 0], [], slice(5, 9), slice(38, 99)):
        np.testing.assert_array_equal(read["int32"][rows], table[rows])

    content = bytearray((tmp_path / "a").read_bytes())
    content[-20] ^= 1
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(ValueError, match="not as it was written"):
        read_checked(tmp_path / "a")
