"""Fitting the reranker, and calibrating it on real words that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional

from fnexpand.lexicon.senses import NONE
from fnexpand.scoring.calibration import KINDS, Calibration
from fnexpand.scoring.senses.network import Reranker
from fnexpand.scoring.senses.scorer import TableScorer
from fnexpand.training.calibration import percentiles
from fnexpand.training.fitting import optimise
from fnexpand.training.questions import Question

_BATCH = 256
_EPOCHS = 10
# The share of easy questions that the first stage is asked about too, as it is with an expansion.
_THOROUGH = 0.15
# A confidence is at most one less the anomaly score, so what is flagged never shows one of .9.
_LOWEST_THRESHOLD = 0.1


@dataclass(frozen=True)
class Asked:
    """Evidence for many questions. `best` is a candidate's place, or one past the last."""

    features: Tensor
    best: Tensor
    right: Tensor
    weights: Tensor
    kinds: Tensor
    known: Tensor
    plain: Tensor
    calibrating: Tensor

    @classmethod
    def joined(cls, parts: Sequence["Asked"]) -> "Asked":
        return cls(*(torch.cat([getattr(p, field.name) for p in parts]) for field in fields(cls)))

    def take(self, rows: Tensor) -> "Asked":
        return Asked(*(getattr(self, field.name)[rows] for field in fields(self)))


def ask(scorer: TableScorer, frames: Sequence[str], questions: Sequence[Question]) -> list[Asked]:
    """A question whose answer is none of the scorer's `frames` is left out."""
    numbers = {name: number for number, name in enumerate([*frames, NONE])}
    questions = [question for question in questions if question.answers[0] in numbers]
    random, parts = np.random.default_rng(0), []
    for start in range(0, len(questions), _BATCH):
        some = questions[start : start + _BATCH]
        thorough = random.random(len(some)) < _THOROUGH
        weighed = scorer.weigh([question.views for question in some], thorough=thorough)
        candidates = weighed.evidence.answers
        best = candidates == [[numbers[question.answers[0]]] for question in some]
        answers = ([numbers.get(answer, -1) for answer in q.answers] for q in some)
        columns = (
            weighed.evidence.features.astype(np.float16),
            np.where(best.any(1), best.argmax(1), best.shape[1]),
            np.array(list(map(np.isin, candidates, answers))),
            [float(question.weight) for question in some],
            [KINDS.index(question.views.kind) for question in some],
            [number in weighed.choices for number in range(len(some))],
            [question.plain for question in some],
            [question.calibrates for question in some],
        )
        parts.append(Asked(*map(torch.tensor, columns)))
    return parts


@torch.random.fork_rng(devices=[])
def train_reranker(asked: Asked) -> Reranker:
    torch.manual_seed(0)
    teaching = asked.take(~asked.calibrating)
    reranker = Reranker(asked.features.shape[2])
    reranker.scale.fit(teaching.features[::7])

    def loss(rows: Tensor) -> Tensor:
        some = teaching.take(rows)
        logs, right, _ = reranker(some.features.float())
        best = functional.nll_loss(logs, some.best, reduction="none")
        each = functional.binary_cross_entropy_with_logits(
            right, some.right.float(), reduction="none"
        )
        return (some.weights * (best + each.sum(1) / 2)).mean()

    rows = len(teaching.best)
    optimise(reranker, loss, rows, epochs=_EPOCHS, decay=0.2, description="Weighing the senses")
    reranker.eval()
    real = _real(asked, "sentence")
    _, right, none = reranker(real.features.float())
    odds, first = right[:, :-1].max(1)
    reranker.platt[0] = _platt(odds, real.right.gather(1, first[:, None])[:, 0])
    reranker.platt[1] = _platt(none, _is_none(real))
    return reranker


def thresholds(calibration: Calibration, reranker: Reranker, asked: Asked) -> Calibration:
    """The calibration with the scores of real anomalies.

    One word's occurrences share its labels and so their errors, and pooling changes nothing.
    """
    found = {}
    for kind in KINDS:
        real = _real(asked, kind)
        scores = reranker(real.features.float())[2].sigmoid()[_is_none(real)].double().numpy()
        found[kind] = [max(score, _LOWEST_THRESHOLD) for score in percentiles(scores)]
    found["many"] = found["sentence"]
    return replace(calibration, percentiles=found, pooled_confidence=[0.0, 0.0])


def _real(asked: Asked, kind: str) -> Asked:
    held = asked.calibrating & asked.plain & ~asked.known
    return asked.take(held & (asked.kinds == KINDS.index(kind)))


def _is_none(asked: Asked) -> Tensor:
    return asked.best == asked.right.shape[1] - 1


def _platt(odds: Tensor, truth: Tensor) -> Tensor:
    """The slope and the shift that make log odds true."""
    if len(truth.unique()) < 2:
        return torch.tensor([1.0, 0.0])
    fitted = LogisticRegression().fit(odds[:, None].numpy(), truth.numpy())
    return torch.tensor([fitted.coef_[0, 0], fitted.intercept_[0]])
