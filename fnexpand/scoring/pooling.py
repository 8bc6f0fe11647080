"""Judging a word on all of its occurrences. Needs neither torch nor the scorer."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from fnexpand.records import Candidate, Pooling

# Sums are kept in whole millionths, so that they are the same in whatever order they are added.
_UNIT = 1_000_000

# A second sense needs this many occurrences, and this share of the word's.
_SENSE_COUNT = 2
_SENSE_SHARE = 0.1
# Two groups are one sense when their mean distributions over frames share more than this.
_SENSE_OVERLAP = 0.4


@dataclass(frozen=True)
class Tally:
    """The summed scores of some occurrences. `Tally()` is none, and tallies add."""

    count: int = 0
    anomaly: int = 0
    frames: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, candidates: Iterable[Candidate], anomaly_score: float) -> "Tally":
        frames = {c["frame"]: round(c["probability"] * _UNIT) for c in candidates}
        return cls(1, round(anomaly_score * _UNIT), frames)

    def __add__(self, other: "Tally") -> "Tally":
        frames = Counter(self.frames)
        frames.update(other.frames)
        return Tally(self.count + other.count, self.anomaly + other.anomaly, dict(frames))

    def mean(self) -> dict[str, float]:
        """The mean probability of each frame, the likeliest first."""
        ranked = sorted(self.frames.items(), key=lambda item: (-item[1], item[0]))
        return {frame: total / (_UNIT * self.count) for frame, total in ranked}

    @property
    def anomaly_score(self) -> float:
        return self.anomaly / (_UNIT * self.count)

    @property
    def weight(self) -> float:
        """How far this is from one sentence (0) on the way to very many (1)."""
        return 1 - 1 / self.count


@dataclass(frozen=True)
class Verdict:
    anomalous: bool
    confidence: float
    anomaly_score: float
    candidates: list[Candidate]


def judge(tally: Tally, pooling: Pooling) -> Verdict:
    """The answer for one sense. For one occurrence it is that occurrence's own."""
    ranked = list(tally.mean().items())[:5]
    first = ranked[0][1]
    confidence = first
    if tally.count > 1:
        shift = sum(w * x for w, x in zip(pooling["confidence"], features(tally), strict=True))
        confidence = 1 / (1 + math.exp(-_logit(first) - shift))
    rest = (1 - confidence) / max(1 - first, 1e-6)
    # The first candidate stays first, whatever calibration takes from it.
    shares = [confidence] + [min(p * rest, confidence) for _, p in ranked[1:]]
    low, high = pooling["threshold"], pooling["pooled_threshold"]
    return Verdict(
        anomalous=tally.anomaly_score > low + (high - low) * tally.weight,
        confidence=round(confidence, 4),
        anomaly_score=round(tally.anomaly_score, 4),
        candidates=[
            {"frame": frame, "probability": round(share, 4)}
            for (frame, _), share in zip(ranked, shares, strict=True)
        ],
    )


def features(tally: Tally) -> list[float]:
    """What moves the log odds of the mean's first frame. All are zero for one occurrence."""
    first = next(iter(tally.mean().values()))
    return [tally.weight, tally.weight * _logit(first)]


def senses(groups: Mapping[str, Tally]) -> list[list[str]]:
    """Divide a word's occurrences into senses, the most frequent first.

    `groups` holds the occurrences by their first frame, and each sense is a list of its keys.
    A group that is too small, or too like a larger one, joins the sense that it is most like.
    """
    order = sorted(groups, key=lambda key: (-groups[key].count, -groups[key].frames[key], key))
    enough = max(_SENSE_COUNT, _SENSE_SHARE * sum(tally.count for tally in groups.values()))
    found = {order[0]: [order[0]]}
    for key in order[1:]:
        overlap = {head: _overlap(groups[head], groups[key]) for head in found}
        nearest = max(overlap, key=overlap.__getitem__)
        if groups[key].count >= enough and overlap[nearest] <= _SENSE_OVERLAP:
            found[key] = [key]
        else:
            found[nearest].append(key)
    return list(found.values())


def _overlap(one: Tally, other: Tally) -> float:
    """One less the total variation distance. Mass outside the candidates counts as shared."""
    p, q = one.mean(), other.mean()
    return 1 - sum(abs(p.get(f, 0) - q.get(f, 0)) for f in sorted(p.keys() | q.keys())) / 2


def _logit(p: float) -> float:
    p = min(max(p, 1e-4), 1 - 1e-4)
    return math.log(p / (1 - p))
