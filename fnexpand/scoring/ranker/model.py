"""A trained model, and how it lies in its folder."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.calibration import Calibration
from fnexpand.scoring.folder import Stored
from fnexpand.scoring.protocol import Model
from fnexpand.scoring.ranker.known import SenseChooser
from fnexpand.scoring.ranker.memory import Frames, Memory, Units, build_memory
from fnexpand.scoring.ranker.network import FrameRanker
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.scorer import RankerScorer
from fnexpand.scoring.ranker.space import Space
from fnexpand.scoring.ranker.views import Encoded, EntryEncoder, likely_texts
from fnexpand.scoring.sdec.autoencoder import Autoencoder
from fnexpand.scoring.sync import differences

#: The name of each network in a folder.
_NETWORKS = {"sdec": "sdec", "ranker": "mixer", "chooser": "chooser"}


@dataclass(frozen=True)
class RankerModel(Model):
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
        widths = (len(arrays[f"mixer.{scale}_scale.mean"]) for scale in ("frame", "sense"))
        networks: dict[str, Any] = {
            "sdec": Autoencoder.blank(len(arrays["sdec.centre"]), recipe.sdec_sizes),
            "ranker": FrameRanker(*widths),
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

    def scorer(self, wordnet: WordNet, *, device: str = "cpu", cache: bool = False) -> RankerScorer:
        return RankerScorer(self, EntryEncoder(self.recipe, wordnet, device=device, cache=cache))

    def sync_with_lexicon(
        self, lexicon: Lexicon, *, device: str = "cpu", cache: bool = False
    ) -> "RankerModel":
        memory = self.memory
        encoder = EntryEncoder(self.recipe, lexicon.wordnet, device=device, cache=cache)
        missing, wanted = differences(memory.units.name, memory.units.frame, lexicon)
        for source, units in missing:
            added = build_memory(units, Encoded.of(units, encoder), self.space, self.sdec)
            memory += replace(added, relations=[[r.parent, r.child] for r in source.relations])
        pairs = zip(memory.units.name, memory.units.frame, strict=True)
        kept = np.array([pair in wanted for pair in pairs])
        return replace(self, memory=memory if kept.all() else memory.keep(kept))

    def fetch_encoders(self) -> list[EncoderSpec]:
        return self.recipe.fetch_encoders()

    def fill_cache(self, wordnet: WordNet) -> None:
        if self.recipe.glosses_ahead:
            texts = likely_texts(wordnet, self.memory.rows_by_name)
            EntryEncoder(self.recipe, wordnet, cache=True).text.texts(texts)
