"""How far two files' reviewers agree. A label is the accepted frame, or a rejection."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from fnexpand.proposals.decisions.rulings import ruling_of
from fnexpand.proposals.records import Proposal


@dataclass(frozen=True)
class Agreement:
    """`shared` proposals are decided in both `files`. Kappa is NaN where there is but one label."""

    files: tuple[str, str]
    shared: int
    agreed: int
    kappa: float


def agreement(files: tuple[str, str], copies: Iterable[tuple[Proposal, Proposal]]) -> Agreement:
    """A signed and dated decision that both files have was made once, and does not count."""
    from sklearn.metrics import cohen_kappa_score

    rulings = ((ruling_of(one), ruling_of(other)) for one, other in copies)
    labels = [
        (f"{a.decision} {a.frame}", f"{b.decision} {b.frame}")
        for a, b in rulings
        if a.decision and b.decision and not (a == b and a.by and a.at)
    ]
    varied = len({label for pair in labels for label in pair}) > 1
    kappa = float(cohen_kappa_score(*zip(*labels, strict=True))) if varied else math.nan
    return Agreement(files, len(labels), sum(a == b for a, b in labels), kappa)
