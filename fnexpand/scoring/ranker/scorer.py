"""From entries to answers, by a model that mixes SDEC-AD with other evidence."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from scipy.special import expit, softmax

from fnexpand.arrays import STEPS, Floats, on_grid
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    Assignment,
    Entry,
)
from fnexpand.scoring.protocol import SHOWN, Scorer, as_candidates
from fnexpand.scoring.ranker.features import FeatureExtractor
from fnexpand.scoring.ranker.known import SenseFeatures, choose
from fnexpand.scoring.ranker.likeness import Neighbours
from fnexpand.scoring.ranker.space import Points, Space
from fnexpand.scoring.ranker.views import EntryEncoder, Views

if TYPE_CHECKING:
    from fnexpand.scoring.ranker.model import RankerModel


class RankerScorer(Scorer):
    """A model with its encoders. It computes in double precision: see `fnexpand.arrays`."""

    def __init__(self, model: "RankerModel", encoder: EntryEncoder) -> None:
        self.frames = list(model.memory.frames.name[model.memory.frames.lexical])
        self._encoder = encoder
        self._memory = model.memory
        self.calibration = model.calibration
        self._space = Space(*(affine.astype(float) for affine in vars(model.space).values()))
        self._ranker = deepcopy(model.ranker).double()
        self._chooser = deepcopy(model.chooser).double()
        self._sdec = deepcopy(model.sdec).double()

    def embed(self, entries: Sequence[Entry]) -> Floats:
        """(entries, width): the target in its sentences beside its meaning, at length one."""
        return self._space.place(self._encoder.views(entries)).profile.astype(np.float32)

    def locate(self, entries: Sequence[Entry]) -> Floats:
        return self._space.place(self._encoder.views(entries)).joint.astype(np.float32)

    def assign(
        self,
        entries: Sequence[Entry],
        *,
        anomaly_recall: float = DEFAULT_ANOMALY_RECALL,
        new_senses: bool = False,
        batch_size: int = DEFAULT_BATCH_SIZE,
        lexicon: bool = True,
        wordnet: bool = True,
    ) -> list[Assignment]:
        answers = []
        for start in range(0, len(entries), batch_size):
            views = self._encoder.views(entries[start : start + batch_size])
            if not wordnet:
                views = [
                    v.only(definition=True, examples=slice(None), wordnet=False) for v in views
                ]
            answers += self.judge(
                views, anomaly_recall=anomaly_recall, new_senses=new_senses, lexicon=lexicon
            )
        return answers

    def judge(
        self,
        views: Sequence[Views],
        *,
        anomaly_recall: float = DEFAULT_ANOMALY_RECALL,
        new_senses: bool = False,
        lexicon: bool = True,
    ) -> list[Assignment]:
        """Without the `lexicon`, every frame is a candidate for every word."""
        answers: dict[int, Assignment] = {}
        listed: dict[int, Mapping[str, float]] = {}
        known = [
            n for n, v in enumerate(views) if lexicon and v.entry.lu in self._memory.rows_by_name
        ]
        if known:
            some = [views[number] for number in known]
            points = self._space.place(some)
            choices = choose(self._chooser, self._sense_features, self._memory, some, points)
            senses = self._known(some, points, [shares for shares, _ in choices])
            for number, (shares, new), answer in zip(known, choices, senses, strict=True):
                if new and new_senses:
                    listed[number] = shares
                else:
                    answers[number] = answer
        if unseen := [number for number in range(len(views)) if number not in answers]:
            barred = [list(listed.get(number, ())) for number in unseen]
            placed = self._unseen([views[number] for number in unseen], barred, anomaly_recall)
            answers.update(zip(unseen, placed, strict=True))
        return [answers[number] for number in range(len(views))]

    @cached_property
    def _extractor(self) -> FeatureExtractor:
        return FeatureExtractor(self._memory, self._sdec, self._encoder.wordnet)

    @cached_property
    def _sense_features(self) -> SenseFeatures:
        return SenseFeatures(self._memory)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._memory)

    def _unseen(
        self, views: Sequence[Views], listed: list[list[str]], anomaly_recall: float
    ) -> list[Assignment]:
        memory, calibration = self._memory, self.calibration
        closed = np.flatnonzero(~memory.frames.lexical).tolist()
        barred = [closed + [memory.frame_numbers[frame] for frame in frames] for frames in listed]
        points = self._space.place(views)
        evidence = self._extractor(views, points, barred)
        logits, anomaly = self._ranker(
            torch.from_numpy(evidence.by_frame).double(),
            torch.from_numpy(evidence.by_sense).double(),
            torch.from_numpy(evidence.sense_owners),
        )
        kinds = [view.kind for view in views]
        thresholds = {kind: calibration.threshold(kind, anomaly_recall) for kind in set(kinds)}
        temperatures = np.array([[calibration.temperatures[kind]] for kind in kinds])
        shares = softmax(logits.numpy() / temperatures, 1)[:, :-1]
        scores = expit(anomaly.numpy()).round(4).tolist()
        answers = []
        for n, vector in enumerate(points.profile):
            ranked = [c for c in np.argsort(-shares[n]) if evidence.frames[n, c] not in barred[n]]
            # In a tiny lexicon a new sense may have no frame left to go to.
            best = (ranked or [0])[:SHOWN]
            candidates = as_candidates(
                memory.frames.name[evidence.frames[n, best]], shares[n, best]
            )
            anomalous = scores[n] > thresholds[kinds[n]] or not ranked
            answers.append(
                Assignment(
                    lu=views[n].entry.lu,
                    status="anomalous" if anomalous else "assigned",
                    frame=None if anomalous else candidates[0]["frame"],
                    confidence=candidates[0]["probability"],
                    anomaly_score=scores[n],
                    candidates=candidates,
                    neighbours=self._neighbours(vector, candidates),
                    reconstruction_error=round(float(evidence.reconstruction_errors[n]), 4),
                    vector=(on_grid(points.joint[n]) * STEPS).astype(np.int8).tobytes(),
                )
            )
        return answers

    def _known(
        self, views: Sequence[Views], points: Points, choices: list[dict[str, float]]
    ) -> list[Assignment]:
        """Where a name has fewer than five frames, the nearest others follow at probability 0."""
        joint = torch.from_numpy(points.joint)
        latent = self._sdec.encode(joint)
        errors = self._sdec.errors(joint, latent).tolist()
        distances = torch.cdist(latent, torch.from_numpy(self._memory.frames.centroid).double())
        distances[:, torch.from_numpy(~self._memory.frames.lexical)] = torch.inf
        nearest = distances.topk(min(SHOWN, len(self.frames)), largest=False).indices.numpy()
        answers = []
        for n, vector in enumerate(points.profile):
            shares = dict.fromkeys(self._memory.frames.name[nearest[n]], 0.0) | choices[n]
            frames = sorted(shares, key=lambda frame: -shares[frame])[:SHOWN]
            candidates = as_candidates(frames, [shares[frame] for frame in frames])
            answers.append(
                Assignment(
                    lu=views[n].entry.lu,
                    status="known",
                    frame=frames[0],
                    confidence=candidates[0]["probability"],
                    anomaly_score=0.0,
                    candidates=candidates,
                    neighbours=self._neighbours(vector, candidates[:1]),
                    reconstruction_error=round(errors[n], 4),
                )
            )
        return answers
