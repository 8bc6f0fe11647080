"""From entries to answers, by the nearest centroid and the reconstruction error alone."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING

import numpy as np
import torch
from scipy.special import softmax

from fnexpand.arrays import Floats, cosines, l2_normalise, narrow
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    Assignment,
    Entry,
    Neighbour,
    Status,
)
from fnexpand.scoring.protocol import SHOWN, Scorer, as_candidates
from fnexpand.scoring.sdec.autoencoder import Autoencoder
from fnexpand.scoring.sdec.losses import squared_distances
from fnexpand.scoring.sdec.recipe import PaperRecipe
from fnexpand.scoring.sdec.vectors import UnitVectors

if TYPE_CHECKING:
    from fnexpand.scoring.sdec.model import PaperModel


def place(
    network: Autoencoder, centroids: Floats, vectors: Floats
) -> tuple[Floats, Floats, Floats]:
    """The latent points, their squared distances to the centroids, and equation 7's errors."""
    points = torch.from_numpy(vectors).to(network.centre.dtype)
    latent = network.encode(points)
    distances = squared_distances(latent, torch.from_numpy(centroids).to(latent.dtype))
    return latent.numpy(), distances.numpy(), network.errors(points, latent).numpy()


def anomaly_scores(errors: Floats) -> Floats:
    """The reconstruction errors in the same order, but between 0 and 1."""
    return errors / (1 + errors)


def kind_of(entry: Entry, recipe: PaperRecipe) -> str:
    if entry.definition and recipe.definitions:
        return "entry"
    return "sentence" if entry.examples else "word"


class PaperScorer(Scorer):
    """It computes in double precision: see `fnexpand.arrays`."""

    def __init__(self, model: "PaperModel", vectors: UnitVectors) -> None:
        self.frames = list(model.frames.name[model.frames.lexical])
        self.calibration = model.calibration
        self._model, self._vectors = model, vectors
        self._network = deepcopy(model.network).double()
        numbers = {name: number for number, name in enumerate(model.frames.name)}
        self._unit_frames = np.array([numbers[frame] for frame in model.units.frame])
        self._listed = defaultdict(list)
        for name, frame in zip(model.units.name, self._unit_frames, strict=True):
            self._listed[name].append(frame)

    def embed(self, entries: Sequence[Entry]) -> Floats:
        """(entries, width): the paper's vectors, at length one."""
        return l2_normalise(self._vectors(entries))

    def locate(self, entries: Sequence[Entry]) -> Floats:
        """(entries, width): where they lie in the latent space."""
        return self._model.network.encode(torch.from_numpy(self._vectors(entries))).numpy()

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
        """The method finds no `new_senses` and reads no `wordnet`, so neither changes anything."""
        answers = []
        for start in range(0, len(entries), batch_size):
            batch = entries[start : start + batch_size]
            placed = place(self._network, self._model.frames.centroid, self._vectors(batch))
            for entry, latent, distances, error in zip(batch, *placed, strict=True):
                listed = self._listed.get(entry.lu, []) if lexicon else []
                answers.append(
                    self._answer(entry, listed, latent, distances, error, anomaly_recall)
                )
        return answers

    def _answer(
        self,
        entry: Entry,
        listed: list[int],
        latent: Floats,
        distances: Floats,
        error: Floats,
        anomaly_recall: float,
    ) -> Assignment:
        """A known name chooses among its `listed` frames, and the nearest others follow at 0."""
        frames, calibration = self._model.frames, self._model.calibration
        kind = kind_of(entry, self._model.recipe)
        allowed = np.isin(np.arange(len(distances)), listed) if listed else frames.lexical
        shares = softmax(np.where(allowed, -distances / calibration.temperatures[kind], -np.inf))
        order = np.lexsort((distances, ~allowed))
        best = order[(allowed | frames.lexical)[order]][:SHOWN]
        candidates = as_candidates(frames.name[best], shares[best])
        score = 0.0 if listed else round(float(anomaly_scores(error)), 4)
        anomalous = not listed and score > calibration.threshold(kind, anomaly_recall)
        status: Status = "known" if listed else "anomalous" if anomalous else "assigned"
        direction = l2_normalise(latent)
        return Assignment(
            lu=entry.lu,
            status=status,
            frame=None if anomalous else candidates[0]["frame"],
            confidence=candidates[0]["probability"],
            anomaly_score=score,
            candidates=candidates,
            neighbours=self._neighbours(direction, best[: 1 if listed else SHOWN].tolist()),
            reconstruction_error=round(float(error), 4),
            vector=b"" if listed else narrow(direction).tobytes(),
        )

    def _neighbours(self, direction: Floats, frames: list[int]) -> list[Neighbour]:
        units = self._model.units
        rows = np.flatnonzero(np.isin(self._unit_frames, frames))
        similarities = cosines(direction, units.direction[rows]).clip(max=1)
        return [
            {
                "lu": units.name[rows[n]],
                "frame": units.frame[rows[n]],
                "similarity": round(float(similarities[n]), 3),
            }
            for n in np.argsort(-similarities, kind="stable")[:SHOWN]
        ]
