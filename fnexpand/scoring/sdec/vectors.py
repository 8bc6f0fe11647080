"""A lexical unit as one vector, as in section 4.2.1 of the paper."""

import re
from collections.abc import Sequence

import numpy as np

from fnexpand.arrays import Floats, group_sums, owners
from fnexpand.encoders.elmo import Elmo
from fnexpand.encoders.elmo_files import ElmoSpec
from fnexpand.encoders.transformer import Encoder
from fnexpand.english.vocabulary import is_stop_word
from fnexpand.lexicon.names import lemma
from fnexpand.records import Entry, Example
from fnexpand.scoring.sdec.recipe import PaperRecipe

_WORD = re.compile(r"\w+(?:[-']\w+)*")


class UnitVectors:
    """The mean of a unit's targets in their sentences, plus the mean of its definition's words.

    An entry with neither, which the paper does not foresee, is its word read alone.
    """

    def __init__(self, recipe: PaperRecipe, *, device: str = "cpu", cache: bool = False) -> None:
        self._definitions = recipe.definitions
        self._encoder: Elmo | Encoder
        if isinstance(recipe.encoder, ElmoSpec):
            self._encoder = Elmo(recipe.encoder, device=device, cache=cache)
        else:
            # Only training may use the network.
            recipe.encoder.fetch() if cache else recipe.encoder.folder()
            self._encoder = Encoder(recipe.encoder, device=device, cache=cache)

    def __call__(self, entries: Sequence[Entry]) -> Floats:
        examples, weights, counts = [], [], []
        for entry in entries:
            text = _content(entry.definition) if self._definitions else ""
            text = text or ("" if entry.examples else lemma(entry.lu))
            whole = [Example(text, ((0, len(text)),))] if text else []
            examples += [*entry.examples, *whole]
            weights += [1 / len(entry.examples) for _ in entry.examples] + [1.0 for _ in whole]
            counts.append(len(entry.examples) + len(whole))
        weighted = self._encoder.words(examples) * np.array(weights, np.float32)[:, None]
        return group_sums(weighted, owners(counts), len(entries))


def _content(definition: str) -> str:
    """The words of a definition without its stop words, unless it has no others."""
    words = _WORD.findall(definition)
    return " ".join([word for word in words if not is_stop_word(word)] or words)
