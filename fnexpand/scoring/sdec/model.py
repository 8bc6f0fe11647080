"""A model of the paper's recipe, and how it lies in its folder."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray

from fnexpand.arrays import (
    Floats,
    Strings,
    group_sums,
    join_tables,
    l2_normalise,
    on_grid,
    take_rows,
)
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.calibration import Calibration
from fnexpand.scoring.folder import Stored
from fnexpand.scoring.protocol import Model
from fnexpand.scoring.sdec.autoencoder import Autoencoder
from fnexpand.scoring.sdec.recipe import PaperRecipe
from fnexpand.scoring.sdec.scorer import PaperScorer
from fnexpand.scoring.sdec.vectors import UnitVectors
from fnexpand.scoring.sync import differences
from fnexpand.scoring.training_set import TrainingSet


@dataclass(frozen=True)
class Clusters:
    """Columns with a row for each frame. A centroid lies in the latent space."""

    name: Strings
    lexical: NDArray[np.bool_]
    centroid: Floats


@dataclass(frozen=True)
class Members:
    """Columns with a row for each lexical unit. `direction` is its latent point at length one."""

    name: Strings
    frame: Strings
    direction: Floats


def tabulate(lexicon: TrainingSet, latent: Floats) -> tuple[Clusters, Members]:
    """Each centroid is the mean of its frame's units."""
    frames = np.array([labelled.frame for labelled in lexicon.units], object)
    names, labels, sizes = np.unique(frames, return_inverse=True, return_counts=True)
    centroids = (group_sums(latent, labels, len(names)) / sizes[:, None]).astype(np.float32)
    lexical = np.array([name not in lexicon.non_lexical for name in names])
    units = np.array([labelled.entry.lu for labelled in lexicon.units], object)
    return Clusters(names, lexical, centroids), Members(
        units, frames, on_grid(l2_normalise(latent))
    )


@dataclass(frozen=True)
class PaperModel(Model):
    recipe: PaperRecipe
    release: str
    network: Autoencoder
    frames: Clusters
    units: Members
    calibration: Calibration

    def stored(self) -> Stored:
        arrays = {f"sdec.{k}": v.half().numpy() for k, v in self.network.state_dict().items()}
        stored = Stored(self.release, self.recipe.to_json(), self.calibration, {}, arrays)
        stored.put("frames", self.frames)
        stored.put("units", self.units)
        return stored

    @classmethod
    def of(cls, stored: Stored) -> "PaperModel":
        recipe = PaperRecipe.from_json(stored.recipe)
        network = Autoencoder.blank(len(stored.arrays["sdec.centre"]), recipe.sdec_sizes)
        stored.fill("sdec", network)
        frames, units = stored.table("frames", Clusters), stored.table("units", Members)
        return cls(recipe, stored.release, network, frames, units, stored.calibration)

    def scorer(self, wordnet: WordNet, *, device: str = "cpu", cache: bool = False) -> PaperScorer:
        return PaperScorer(self, UnitVectors(self.recipe, device=device, cache=cache))

    def fetch_encoders(self) -> list[EncoderSpec]:
        if not isinstance(spec := self.recipe.encoder, EncoderSpec):
            return []
        spec.fetch()
        return [spec]

    def sync_with_lexicon(
        self, lexicon: Lexicon, *, device: str = "cpu", cache: bool = False
    ) -> "PaperModel":
        frames, units = self.frames, self.units
        missing, wanted = differences(units.name, units.frame, lexicon)
        for _, added in missing:
            vectors = UnitVectors(self.recipe, device=device, cache=cache)
            points = torch.from_numpy(vectors([labelled.entry for labelled in added.units]))
            new_frames, new_units = tabulate(added, self.network.encode(points).numpy())
            new_frames = take_rows(new_frames, ~np.isin(new_frames.name, frames.name))
            frames, units = join_tables(frames, new_frames), join_tables(units, new_units)
        pairs = zip(units.name, units.frame, strict=True)
        units = take_rows(units, np.array([pair in wanted for pair in pairs]))
        frames = take_rows(frames, np.isin(frames.name.astype(str), units.frame.astype(str)))
        return replace(self, frames=frames, units=units)
