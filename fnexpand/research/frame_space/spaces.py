"""The spaces that can be analysed: a sentence encoder's, and a scorer's own."""

import functools
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array

from fnexpand.arrays import Floats, group_sums
from fnexpand.encoders.cache import VectorCache
from fnexpand.encoders.pretrained import EncoderSpec, quiet
from fnexpand.errors import FnexpandError, InputError
from fnexpand.files import progress
from fnexpand.lexicon.names import lemma, plain_name
from fnexpand.lexicon.wordnet import WordNet, load_wordnet
from fnexpand.records import Entry
from fnexpand.research.frame_space.fulltext import FullText, group_of
from fnexpand.research.frame_space.measures import GroupedPoints
from fnexpand.scorers import read_model
from fnexpand.scoring.folder import SETTINGS
from fnexpand.scoring.protocol import Model
from fnexpand.scoring.ranker.recipe import RECIPES

_BATCH = 512
_PROBES = ("She ran.", "They ate.", "This longer one makes the others need padding.")


class SentenceSpace:
    """A sentence has one vector, whichever of its frames is meant, as in the paper."""

    def __init__(self, name: str, device: str) -> None:
        self.name, self._device = name, device
        self._spec = _find(name)
        self.load()

    def points(self, text: FullText, grouping: str) -> GroupedPoints:
        return grouped(self.vectors(text.sentences), text, grouping)

    def vectors(self, sentences: Sequence[str], *, cache: bool = True) -> Floats:
        """The network is kept only for this call, so that several encoders fit in memory."""
        stored = VectorCache.named(f"{self._spec.key}-sentences", self._device, cache=cache)
        network = functools.cache(self.load)
        description = f"Encoding with {self.name}"
        return stored.vectors(sentences, lambda some: encode(network(), some), description)

    def place(self, entries: Sequence[Entry]) -> Floats:
        """Each word with its definition. A sentence's vector would be that of all its words."""
        texts = (": ".join(filter(None, (lemma(e.lu), e.definition))) for e in entries)
        return self.vectors(list(texts), cache=False)

    def load(self) -> Any:
        """A new copy of the network. One that names no pooling gets the mean of its last layer."""
        folder, settings = str(self._spec.folder()), {"dtype": torch.float32}
        with quiet():
            from sentence_transformers import SentenceTransformer

            try:
                network = SentenceTransformer(folder, device=self._device, model_kwargs=settings)
                first, second, _ = encode(network, _PROBES)
            except Exception as error:  # Its loaders raise many unrelated kinds.
                raise InputError(
                    f"sentence-transformers cannot run {self.name} ({error}). "
                    f"Check the files in {folder}."
                ) from None
        # Without its tokenizer's files an encoder still loads, and reads every word as unknown.
        if not np.abs(first - second).max() > 1e-6:
            raise InputError(
                f"{self.name} cannot tell two sentences apart. Check that {folder} holds its "
                "tokenizer as well as its weights."
            )
        return network


def encode(network: Any, sentences: Sequence[str]) -> Floats:
    texts = [sentence.encode(errors="replace").decode() for sentence in sentences]
    return np.asarray(network.encode(texts, batch_size=16, show_progress_bar=False))


def _find(name: str) -> EncoderSpec:
    """A bare name is first looked for among those of sentence-transformers, as they do."""
    if "/" not in name and not Path(name).exists():
        with suppress(FnexpandError):
            return EncoderSpec.whole(f"sentence-transformers/{name}")
    return EncoderSpec.whole(name)


def grouped(vectors: Floats, text: FullText, grouping: str) -> GroupedPoints:
    """`vectors` has a row for each of the text's sentences."""
    member = csr_array(text.membership(grouping), dtype=np.float32)
    return GroupedPoints(vectors, member, text.groups(grouping))


class ScorerSpace:
    """A scorer reads a target. A sentence's point in a group is the mean of its targets there."""

    def __init__(self, name: str, model: Model, wordnet: WordNet, device: str) -> None:
        self.name, self._model, self._wordnet, self._device = name, model, wordnet, device
        self._encoded: tuple[FullText, Floats] | None = None
        model.fetch_encoders()

    def points(self, text: FullText, grouping: str) -> GroupedPoints:
        if self._encoded is None or self._encoded[0] is not text:
            entries = [Entry(plain_name(t.lu), "", (t.example,)) for t in text.targets]
            self._encoded = text, self.place(entries, cache=True)
        groups = text.groups(grouping)
        columns = {name: number for number, name in enumerate(groups)}
        pairs = [
            (text.numbers[t.example.text], columns[group_of(t, grouping)]) for t in text.targets
        ]
        distinct, owner, counts = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
        means = group_sums(self._encoded[1], owner.ravel(), len(counts)) / counts[:, None]
        member = csr_array(np.eye(len(groups), dtype=np.float32))[distinct[:, 1]]
        return GroupedPoints(means.astype(np.float32), member, groups)

    def place(self, entries: Sequence[Entry], *, cache: bool = False) -> Floats:
        """A frame's points are of sentences alone, so a definition only stands in for those."""
        entries = [Entry(e.lu, "", e.examples) if e.examples else e for e in entries]
        scorer = self._model.scorer(self._wordnet, device=self._device, cache=cache)
        starts = progress(range(0, len(entries), _BATCH), f"Encoding with {self.name}")
        return np.vstack([scorer.locate(entries[start : start + _BATCH]) for start in starts])


AnySpace = SentenceSpace | ScorerSpace


def open_space(name: str, device: str) -> AnySpace:
    """A scorer by its name or folder, or else a sentence encoder, which is fetched if need be."""
    if name in RECIPES or Path(name, SETTINGS).is_file():
        return ScorerSpace(name, read_model(name), load_wordnet(), device)
    return SentenceSpace(name, device)
