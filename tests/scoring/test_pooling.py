from functools import reduce
from operator import add

import pytest

from fnexpand.scoring.pooling import Tally, judge, senses

POOLING = {"threshold": 0.5, "pooled_threshold": 0.3, "confidence": [1.0, 0.0]}


def tally(count=1, anomaly=0.1, **frames):
    candidates = [{"frame": frame, "probability": share} for frame, share in frames.items()]
    return reduce(add, [Tally.of(candidates, anomaly)] * count)


def test_one_occurrence_keeps_its_own_answer():
    verdict = judge(tally(anomaly=0.4, A=0.6, B=0.3), POOLING)
    assert (verdict.confidence, verdict.anomaly_score, verdict.anomalous) == (0.6, 0.4, False)


def test_many_occurrences_outvote_one_and_have_their_own_calibration():
    verdict = judge(tally(3, 0.4, A=0.6, B=0.3) + tally(1, 0.4, A=0.2, B=0.7), POOLING)
    # The mean is 0.5, and the weight of four occurrences is 3/4: 1 / (1 + exp(-0.75)).
    assert verdict.candidates[0] == {"frame": "A", "probability": pytest.approx(0.6792)}
    assert verdict.anomalous


def test_two_senses_part_and_a_stray_does_not():
    groups = {"A": tally(9, A=0.9, B=0.05), "B": tally(5, B=0.9), "C": tally(1, C=0.9, B=0.08)}
    assert senses(groups) == [["A"], ["B", "C"]]


def test_wavering_between_two_frames_is_one_sense():
    assert senses({"A": tally(9, A=0.5, B=0.4), "B": tally(8, A=0.4, B=0.5)}) == [["A", "B"]]
