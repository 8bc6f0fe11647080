import pytest

from fnexpand.evaluation import speed
from fnexpand.evaluation.speed import Run


def test_each_measure_is_a_ratio_of_the_right_runs():
    records = speed.compare(
        {
            "spacy on 2": Run(1, 1000, 400, start=2),
            "component on 2": Run(2.5, 1000, 600, start=5),
            "spacy on 1": Run(1.2, 1000, 390, start=3),
            "component on 1": Run(4, 1000, 590, start=6),
            "accurate": Run(10, 1000, 1200),
            "elements": Run(5, 1000, 700),
            "bert": Run(5, 250, 900),
            "small": Run(2, 1000, 600),
            "large": Run(21, 10_000, 750),
            "download": Run(14, 0, 900),
        }
    )
    ratios = [record["ratio"] for record in records]
    assert ratios == [0.4, 0.3, 0.1, 0.2, 8, 1.5, 1.25, 10.5, 2.5, 7]
    assert all(tuple(record) == speed.COLUMNS for record in records)


def test_the_large_text_is_ten_times_the_small_one(tmp_path):
    speed.write_texts(tmp_path, 2000)
    small, large = ((tmp_path / name).read_text("utf-8") for name in ("small", "large"))
    assert len(large.split()) == pytest.approx(20_000, rel=0.01)
    assert len(small.split()) == pytest.approx(2000, rel=0.15)
