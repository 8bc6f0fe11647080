import pytest

from fnexpand.evaluation import speed
from fnexpand.evaluation.speed import Run


def test_each_ratio_is_held_against_its_target():
    records = speed.compare(
        spacy=Run(1, 1000, 400),
        component=Run(2.5, 1000, 600),
        bert=Run(5, 250, 900),
        small=Run(2, 1000, 600),
        large=Run(21, 10_000, 750),
        spacy_start=Run(2, 4, 400),
        start=Run(5, 4, 550),
    )
    assert [record["ratio"] for record in records] == [0.4, 8, 10.5, 1.25, 0.5, 2.5]
    assert [record["met"] for record in records] == [False, True, True, False, True, True]
    assert all(tuple(record) == speed.COLUMNS for record in records)


def test_the_large_text_is_ten_times_the_small_one(tmp_path):
    speed.write_texts(tmp_path, 2000)
    small, large = ((tmp_path / name).read_text("utf-8") for name in ("small", "large"))
    assert len(large.split()) == pytest.approx(20_000, rel=0.01)
    assert len(small.split()) == pytest.approx(2000, rel=0.15)
