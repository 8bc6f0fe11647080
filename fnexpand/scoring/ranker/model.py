"""A trained model, and how it lies in its folder."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fnexpand.scoring.calibration import Calibration
from fnexpand.scoring.folder import Stored
from fnexpand.scoring.ranker.known import SenseChooser
from fnexpand.scoring.ranker.memory import Frames, Memory, Units
from fnexpand.scoring.ranker.network import FrameRanker
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.space import Space
from fnexpand.scoring.sdec.autoencoder import Autoencoder

#: The name of each network in a folder.
_NETWORKS = {"sdec": "sdec", "ranker": "mixer", "chooser": "chooser"}


@dataclass(frozen=True)
class RankerModel:
    """All that training gives. `release` names the FrameNet that it was trained on."""

    recipe: RankerRecipe
    release: str
    space: Space
    memory: Memory
    sdec: Autoencoder
    ranker: FrameRanker
    chooser: SenseChooser
    calibration: Calibration

    def stored(self) -> Stored:
        arrays = {f"space.{k}": v.astype(np.float32) for k, v in vars(self.space).items()}
        for network, name in _NETWORKS.items():
            state = getattr(self, network).state_dict()
            arrays |= {f"{name}.{key}": tensor.float().numpy() for key, tensor in state.items()}
        lexicon = {"relations": self.memory.relations}
        stored = Stored(self.release, self.recipe.to_json(), self.calibration, lexicon, arrays)
        stored.put("frames", self.memory.frames)
        stored.put("units", self.memory.units)
        return stored

    @classmethod
    def of(cls, stored: Stored) -> "RankerModel":
        recipe, arrays = RankerRecipe.from_json(stored.recipe), stored.arrays
        networks: dict[str, Any] = {
            "sdec": Autoencoder(len(arrays["sdec.centre"]), recipe.sdec_sizes),
            "ranker": FrameRanker(
                *(len(arrays[f"mixer.{a}_scale.mean"]) for a in ("frame", "sense"))
            ),
            "chooser": SenseChooser(),
        }
        for name, network in networks.items():
            stored.fill(_NETWORKS[name], network)
        frames, units = stored.table("frames", Frames), stored.table("units", Units)
        return cls(
            recipe=recipe,
            release=stored.release,
            space=stored.table("space", Space),
            memory=Memory(frames, units, stored.lexicon["relations"]),
            calibration=stored.calibration,
            **networks,
        )
