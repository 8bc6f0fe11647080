"""What the rest of fnexpand asks of a scorer, and of the stored model that it is made from.

A class that inherits from one of these gets the methods that have a body here.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from fnexpand.arrays import Floats
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    Assignment,
    Candidate,
    Entry,
    Pooling,
)
from fnexpand.scoring.calibration import Calibration
from fnexpand.scoring.folder import Stored

#: The candidates, and the neighbours, of an answer.
SHOWN = 5


class Scorer(Protocol):
    calibration: Calibration
    #: The frames that a new word can be assigned to.
    frames: list[str]
    #: A hash of the model's files, which `load_scorer` sets. Only one scorer's vectors compare.
    identity: int = 0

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
        """A name that the lexicon has is `known`, unless `new_senses` finds it in another sense.

        The benchmarks also ask without the `lexicon`, and without `wordnet`.
        """

    def embed(self, entries: Sequence[Entry]) -> Floats:
        """(entries, width): a vector of length one for each."""

    def locate(self, entries: Sequence[Entry]) -> Floats:
        """(entries, width): where they lie in the space in which frames are told apart."""
        return self.embed(entries)

    def pooling(self, anomaly_recall: float = DEFAULT_ANOMALY_RECALL) -> Pooling:
        return {**self.calibration.pooling(anomaly_recall), "scorer": self.identity}


class Model(Protocol):
    """To `cache` what is encoded is for FrameNet's sentences, and never for a user's."""

    @classmethod
    def of(cls, stored: Stored) -> "Model": ...

    def stored(self) -> Stored: ...

    def scorer(self, wordnet: WordNet, *, device: str = "cpu", cache: bool = False) -> Scorer: ...

    def sync_with_lexicon(
        self, lexicon: Lexicon, *, device: str = "cpu", cache: bool = False
    ) -> "Model":
        """The model with exactly the lexicon's units and their frames, without retraining."""
        return self

    def fetch_encoders(self) -> list[EncoderSpec]:
        """The Hugging Face encoders that it reads with, downloaded if need be."""
        return []

    def fill_cache(self, wordnet: WordNet) -> None:
        """Encode ahead what running text is likely to ask for."""
        return None


def as_candidates(frames: Iterable[str], shares: Iterable[float]) -> list[Candidate]:
    return [
        {"frame": frame, "probability": round(float(share), 4)}
        for frame, share in zip(frames, shares, strict=True)
    ]
