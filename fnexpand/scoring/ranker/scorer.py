"""From entries to answers, by a model that mixes SDEC-AD with other evidence."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from fnexpand.arrays import Floats, Integers, narrow, softmax
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    Assignment,
    Candidate,
    Entry,
)
from fnexpand.scoring.protocol import SHOWN, Scorer, as_candidates
from fnexpand.scoring.ranker.features import FeatureExtractor
from fnexpand.scoring.ranker.known import Choice, SenseFeatures, choose
from fnexpand.scoring.ranker.likeness import Neighbours
from fnexpand.scoring.ranker.space import Points, Space
from fnexpand.scoring.ranker.views import EntryEncoder, Views
from fnexpand.scoring.threads import one_numpy_thread, one_torch_thread

if TYPE_CHECKING:
    from fnexpand.scoring.ranker.model import RankerModel


class Ranking(NamedTuple):
    """(entries, candidates) of frames and their probabilities if any fits, and anomaly scores."""

    frames: Integers
    shares: Floats
    scores: Floats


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

    @one_numpy_thread()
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
            with one_torch_thread():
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
        if not views:
            return []
        points = self._space.place(views)
        choices = self._choose(views, points) if lexicon else {}
        known = {n: choice.shares for n, choice in choices.items() if not choice.new & new_senses}
        answers = self._known(views, points, known)
        if unseen := [n for n in range(len(views)) if n not in known]:
            numbers, frames = self._memory.frame_numbers, self._memory.frames
            listed = [
                [numbers[f] for f in choices[n].shares] if n in choices else [] for n in unseen
            ]
            ranking = self._rank([views[n] for n in unseen], points.take(np.array(unseen)), listed)
            errors = self._errors(points)
            for n, closed, candidates, shares, score in zip(unseen, listed, *ranking, strict=True):
                open_ = frames.lexical[candidates] & ~np.isin(candidates, closed)
                # In a tiny lexicon a new sense may have no frame left to go to.
                best = ([c for c in np.argsort(-shares) if open_[c]] or [0])[:SHOWN]
                shown = as_candidates(frames.name[candidates[best]], shares[best])
                threshold = self.calibration.threshold(views[n].kind, anomaly_recall)
                anomalous = score > threshold or not open_.any()
                answers[n] = self._placed(views[n], points, n, shown, score, anomalous, errors[n])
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

    def _choose(self, views: Sequence[Views], points: Points) -> dict[int, Choice]:
        """For each known word, by its number, the choice among its listed frames."""
        known = [n for n, view in enumerate(views) if view.entry.lu in self._memory.rows_by_name]
        if not known:
            return {}
        some = [views[n] for n in known], points.take(np.array(known))
        choices = choose(self._chooser, self._sense_features, self._memory, *some)
        return dict(zip(known, choices, strict=True))

    def _rank(self, views: Sequence[Views], points: Points, listed: list[list[int]]) -> Ranking:
        closed = np.flatnonzero(~self._memory.frames.lexical).tolist()
        evidence = self._extractor(views, points, [closed + frames for frames in listed])
        logits, anomaly = self._ranker(
            torch.from_numpy(evidence.by_frame).double(),
            torch.from_numpy(evidence.by_sense).double(),
            torch.from_numpy(evidence.sense_owners),
        )
        temperatures = np.array([[self.calibration.temperatures[view.kind]] for view in views])
        shares = softmax(logits.numpy() / temperatures)[:, :-1]
        return Ranking(evidence.frames, shares, anomaly.sigmoid().numpy().round(4))

    def _errors(self, points: Points) -> Floats:
        joint = torch.from_numpy(points.joint)
        return self._sdec.errors(joint, self._sdec.encode(joint)).numpy()

    def _placed(
        self,
        view: Views,
        points: Points,
        row: int,
        candidates: list[Candidate],
        score: float,
        anomalous: bool,
        error: float,
    ) -> Assignment:
        return Assignment(
            lu=view.entry.lu,
            status="anomalous" if anomalous else "assigned",
            frame=None if anomalous else candidates[0]["frame"],
            confidence=candidates[0]["probability"],
            anomaly_score=float(score),
            candidates=candidates,
            neighbours=self._neighbours(points.profile[row], candidates),
            reconstruction_error=round(float(error), 4),
            vector=narrow(points.joint[row]).tobytes(),
        )

    def _known(
        self, views: Sequence[Views], points: Points, listed: Mapping[int, dict[str, float]]
    ) -> dict[int, Assignment]:
        """Where a name has fewer than five frames, the nearest others follow at probability 0."""
        if not listed:
            return {}
        joint = torch.from_numpy(points.joint[[*listed]])
        latent = self._sdec.encode(joint)
        errors = self._sdec.errors(joint, latent).tolist()
        distances = torch.cdist(latent, torch.from_numpy(self._memory.frames.centroid).double())
        distances[:, torch.from_numpy(~self._memory.frames.lexical)] = torch.inf
        nearest = distances.topk(min(SHOWN, len(self.frames)), largest=False).indices.numpy()
        answers = {}
        for (n, own), others, error in zip(listed.items(), nearest, errors, strict=True):
            shares = own | {f: 0.0 for f in self._memory.frames.name[others] if f not in own}
            frames = sorted(shares, key=lambda frame: -shares[frame])[:SHOWN]
            candidates = as_candidates(frames, [shares[frame] for frame in frames])
            answers[n] = Assignment(
                lu=views[n].entry.lu,
                status="known",
                frame=frames[0],
                confidence=candidates[0]["probability"],
                anomaly_score=0.0,
                candidates=candidates,
                neighbours=self._neighbours(points.profile[n], candidates[:1]),
                reconstruction_error=round(error, 4),
            )
        return answers
