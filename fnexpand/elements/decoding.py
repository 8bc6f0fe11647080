"""From the network's scores to elements that do not overlap, each with a confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from fnexpand.elements.network import Scores, log_probabilities
from fnexpand.elements.spans import all_spans

_FAINTEST = 0.02
_SUREST = 0.999


class Guess(NamedTuple):
    """A role by its number, from one word of the window to another, and what speaks for it."""

    role: int
    first: int
    last: int
    evidence: tuple[float, ...]


@dataclass(frozen=True)
class Confidence:
    """A logistic regression on a guess's evidence, and the least that an element is given for."""

    weights: Sequence[float]
    bias: float
    least: float

    def of(self, guess: Guess) -> float:
        return float(1 / (1 + np.exp(-np.dot(self.weights, guess.evidence) - self.bias)))


def guesses(scores: Scores) -> list[Guess]:
    """For one window: the likeliest first, without any that overlaps a likelier one.

    A role may come again, as it does in a relative clause, and its evidence then says so.
    """
    present = torch.ones_like(scores.absent, dtype=torch.bool)
    of_role, of_span = (logs[0].exp().cpu().numpy() for logs in log_probabilities(scores, present))
    both = np.stack([of_role[:-1], of_span[:, :-1]])
    means = both.mean(0)
    spans, roles = np.nonzero(means > _FAINTEST)
    order = np.argsort(-means[spans, roles], kind="stable")
    bounds = all_spans(int((2 * len(means)) ** 0.5)).numpy()
    found: list[Guess] = []
    for span, role in zip(spans[order].tolist(), roles[order].tolist(), strict=True):
        first, last = bounds[:, span].tolist()
        if all(last < other.first or other.last < first for other in found):
            shares = both[:, span, role].clip(1 - _SUREST, _SUREST)
            logits = np.log(shares / (1 - shares))
            again = any(other.role == role for other in found)
            found.append(Guess(role, first, last, (*logits.tolist(), float(again))))
    return found
