"""Each system's answers to a task."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fnexpand.arrays import Floats, Integers, Strings
from fnexpand.research.yong_torrent import baselines
from fnexpand.research.yong_torrent.substitutes import substitutes
from fnexpand.research.yong_torrent.tasks import SEEN, Task
from fnexpand.scoring.protocol import Scorer
from fnexpand.scoring.sdec.scorer import place
from fnexpand.training.sdec import Trainer


@dataclass(frozen=True)
class Outcome:
    """A cluster for each asked unit, and the frame that it stands for, if the system tells that.

    Where the task has anomalies, there is a score for each asked unit and then for each of those.
    """

    system: str
    clusters: NDArray[Any]
    scores: Floats
    frames: Strings | None

    @classmethod
    def of_frames(cls, system: str, frames: Strings, scores: Floats) -> "Outcome":
        return cls(system, frames, scores, frames)


def sdec_ad(task: Task, trainer: Trainer, runs: int) -> Iterator[Outcome]:
    """FrameNet+ is clustered without its labels. Held-out words take no part in training at all,
    or they would be reconstructed better than the anomalies for that reason alone."""
    points = trainer.vectors([*(labelled.entry for labelled in task.asked), *task.odd])
    unlabelled = [labelled.entry for labelled in task.new] if task.plus else []
    for seed in range(runs):
        network, frames, _ = trainer.fit(task.lexicon, unlabelled=unlabelled, seed=seed)
        _, distances, errors = place(network, frames.centroid, points)
        nearest = frames.name[distances[: len(task.asked)].argmin(1)]
        yield Outcome.of_frames("sdec-ad", nearest, errors)


def others(task: Task, trainer: Trainer, runs: int, device: str) -> Iterator[Outcome]:
    """The baselines, of which those that draw no random numbers run once."""
    entries = [labelled.entry for labelled in task.units]
    points, odd = np.split(trainer.vectors([*entries, *task.odd]), [len(entries)])
    truth = [labelled.frame for labelled in task.lexicon.units]
    known, new = np.split(points, [len(truth)])

    def outcome(system: str, labels: Integers, scores: Floats) -> Outcome:
        frames = None if task.protocol == SEEN else baselines.commonest_frames(labels, truth)
        return Outcome(system, labels[len(points) - len(task.asked) :], scores, frames)

    def distances(measure: Any) -> Floats:
        if not len(odd):
            return np.zeros(0)
        normal = None if task.protocol == SEEN else new
        return np.concatenate([measure(queries=normal), measure(queries=odd)])

    scores = distances(partial(baselines.nearest_point, known, metric="cosine"))
    for seed in range(runs):
        yield outcome("ribeiro", baselines.ribeiro(points, truth, seed), scores)
    scores = distances(partial(baselines.nearest_point, known, metric="manhattan"))
    yield outcome("anwar", baselines.anwar(points, truth), scores)
    labels = baselines.arefyev(points, truth, substitutes(entries, device))
    scores = distances(partial(baselines.nearest_cluster, known, labels[: len(known)]))
    yield outcome("arefyev", labels, scores)
    for random in map(np.random.default_rng, range(runs)):
        frames = random.choice(np.array(list(task.lexicon.definitions), object), len(task.asked))
        yield Outcome.of_frames("random", frames, random.random(len(task.asked) + len(odd)))


def by_scorer(task: Task, name: str, scorer: Scorer) -> Outcome:
    """Every frame is a candidate for every word, as it is for SDEC-AD."""
    entries = [*(labelled.entry for labelled in task.asked), *task.odd]
    answers = scorer.assign(entries, lexicon=False)
    frames = [answer.candidates[0]["frame"] for answer in answers[: len(task.asked)]]
    scores = np.array([answer.anomaly_score for answer in answers])
    return Outcome.of_frames(name, np.array(frames, object), scores)
