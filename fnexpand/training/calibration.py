"""Making confidences and thresholds mean what they say, on questions that training never saw."""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy.special import expit, log_softmax, logit, softmax

from fnexpand.arrays import Floats, Integers
from fnexpand.scoring.calibration import KINDS, PERCENTILES, Calibration
from fnexpand.scoring.pooling import Tally, features
from fnexpand.scoring.ranker.network import FrameRanker
from fnexpand.training.examples import ANOMALOUS, RankingExamples, answer

# From this many sentences on, a word counts as met very often.
_MANY = 4


@dataclass(frozen=True)
class Answered:
    """A scorer's raw answers to questions, one a row, beside the truth.

    `logits` has a column for each of `frames`, and a last one for any other frame. `answers` names
    the right column, or is ANOMALOUS. `kinds` index KINDS, and `units` tell the words apart.
    """

    frames: Integers
    logits: Floats
    scores: Floats
    answers: Integers
    kinds: Integers
    units: Integers
    true_frames: Integers

    @classmethod
    def by(cls, ranker: FrameRanker, examples: RankingExamples) -> "Answered":
        """The ranker's answers to those of the examples that are like a user's questions."""
        logits, anomaly = (output.double().numpy() for output in answer(ranker, examples))
        truth = (examples.answers, examples.kinds, examples.units, examples.true_frames)
        columns = (examples.frames.numpy(), logits, expit(anomaly), *(c.numpy() for c in truth))
        return cls(*(column[examples.plain.numpy()] for column in columns))


def calibrate(asked: Answered, bounds: tuple[float, float] = (0.5, 3)) -> Calibration:
    """Each temperature lies within `bounds`."""
    temperatures, found = {}, {}
    for number, kind in enumerate(KINDS):
        of_kind = asked.kinds == number
        normal = of_kind & (asked.answers != ANOMALOUS)
        temperatures[kind] = _temperature(asked.logits[normal], asked.answers[normal], bounds)
        found[kind] = percentiles(asked.scores[of_kind & ~normal])

    words = _occurrences(asked, softmax(asked.logits / temperatures["sentence"], 1)[:, :-1])
    many = [
        reduce(add, t).anomaly_score for f, t in words if f == str(ANOMALOUS) and len(t) >= _MANY
    ]
    found["many"] = percentiles(np.array(many)) if many else found["sentence"]
    pools = [
        (frame, reduce(add, tallies[:size]))
        for frame, tallies in words
        for size in range(2, len(tallies) + 1)
        if frame != str(ANOMALOUS)
    ]
    return Calibration(temperatures, found, _pooled_confidence(pools))


def _temperature(logits: Floats, answers: Integers, bounds: tuple[float, float]) -> float:
    from scipy.optimize import minimize_scalar

    def loss(temperature: float) -> float:
        return float(-log_softmax(logits / temperature, 1)[np.arange(len(logits)), answers].sum())

    return round(float(minimize_scalar(loss, bounds=bounds).x), 4) if len(logits) else 1.0


def percentiles(scores: Floats) -> list[float]:
    """The ends are 0 and 1, so that a recall of 0 flags nothing and one of 1 flags all."""
    inner = np.quantile(scores, PERCENTILES[1:-1]) if len(scores) else PERCENTILES[1:-1]
    return [0.0, *inner.round(4).tolist(), 1.0]


def _occurrences(asked: Answered, shares: Floats) -> list[tuple[str, list[Tally]]]:
    """For each word that was asked about in sentences, its frame and a tally for each sentence."""
    words = defaultdict(list)
    frames, units, truth = asked.frames, asked.units, asked.true_frames
    for row in np.flatnonzero(asked.kinds == KINDS.index("sentence")):
        best = np.argsort(-shares[row])[:5]
        words[units[row], truth[row]].append(
            Tally.of(
                ({"frame": str(frames[row, n]), "probability": shares[row, n]} for n in best),
                asked.scores[row],
            )
        )
    return [(str(frame), tallies) for (_, frame), tallies in words.items()]


def _pooled_confidence(pools: list[tuple[str, Tally]]) -> list[float]:
    """Logistic regression on top of the log odds of the mean's first frame."""
    from scipy.optimize import minimize

    firsts = [next(iter(tally.mean().items())) for _, tally in pools]
    inputs = np.array([features(tally) for _, tally in pools]).reshape(-1, 2)
    offsets = logit(np.clip([share for _, share in firsts], 1e-4, 1 - 1e-4))
    signs = np.array([1 if f == t else -1 for (f, _), (t, _) in zip(firsts, pools, strict=True)])

    def loss(weights: Floats) -> float:
        return float(
            np.logaddexp(0, -signs * (offsets + inputs @ weights)).sum() + weights @ weights
        )

    return [round(float(weight), 4) for weight in minimize(loss, np.zeros(2)).x]
