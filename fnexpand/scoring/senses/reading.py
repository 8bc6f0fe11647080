"""How likely each of an entry's senses is, from its sentences, its definition and their counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from fnexpand.arrays import Floats, Integers, group_softmax, group_sums, l2_normalise, owners
from fnexpand.encoders.transformer import Encoder
from fnexpand.lexicon.wordnet import Sense
from fnexpand.scoring.ranker.views import EntryEncoder, Views, definition_text
from fnexpand.scoring.senses.model import TEXT_ENCODER, SenseModel, smoothed_counts

# A definition says more of the sense than a sentence does.
_BY_DEFINITION = 25.0
# The sense model is too sure of itself outside SemCor. These weigh its sentence and the counts.
BY_CONTEXT, BY_COUNTS = 9.5, 0.5


@dataclass(frozen=True)
class Reading:
    """`context` and `definition` have a row for each entry, of zeros where it has none.

    The rest has a row for each of the `senses`, which belong to the entries named by `owners`.
    `fits` are cosines with the context and the definition. `shares` are probabilities: by all of
    the evidence, by the counts alone, and with the counts left out.
    """

    context: Floats
    definition: Floats
    senses: list[Sense]
    owners: Integers
    vectors: Floats
    fits: Floats
    shares: Floats

    @property
    def synsets(self) -> Integers:
        return np.array([sense.id for sense in self.senses], int)

    def mean(self, rows: csr_array | Floats, weights: Floats | None = None) -> Any:
        """For each entry, the sum of its senses' rows, weighed by their probabilities or so.

        Sparse rows give sparse sums.
        """
        weights = self.shares[0] if weights is None else weights
        starts = self.owners.searchsorted(np.arange(len(self.context) + 1))
        shape = len(self.context), len(weights)
        return csr_array((weights, np.arange(len(weights)), starts), shape) @ rows


class SenseReader:
    """Takes the first stage's vectors where its encoders are the sense model's."""

    def __init__(self, model: SenseModel, first: EntryEncoder) -> None:
        self._model, self._first = model, first
        self._context, self._text = (
            Encoder(spec, device=first.device, cache=first.cache)
            for spec in (model.encoder, TEXT_ENCODER)
        )

    def __call__(self, views: Sequence[Views]) -> Reading:
        entries = [view.entry for view in views]
        if self._context.spec == self._first.context.spec:
            contexts = _rows([view.contexts for view in views])
        else:
            contexts = self._context.targets([e for entry in entries for e in entry.examples])
        if self._text.spec == self._first.text.spec:
            definitions = _rows([view.definition for view in views])
        else:
            definitions = self._text.texts([definition_text(e) for e in entries if e.definition])
        sentences = [len(entry.examples) for entry in entries]
        counts = sentences, [int(bool(entry.definition)) for entry in entries]
        context, definition = (
            l2_normalise(group_sums(placed, owners(count), len(views)))
            for placed, count in zip(self._model.place(contexts, definitions), counts, strict=True)
        )
        senses = [sense for view in views for sense in view.all_senses]
        owner = owners([len(view.all_senses) for view in views])
        vectors = self._model.synsets(np.array([sense.id for sense in senses], int))
        fits = np.stack([(query[owner] * vectors).sum(1) for query in (context, definition)])
        prior = np.log([count for view in views for count in smoothed_counts(view.all_senses)])
        fit = BY_CONTEXT * fits[0] + _BY_DEFINITION * fits[1]
        trust = np.where(np.add(*counts), BY_COUNTS, 1)[owner]
        shares = [group_softmax(x, owner) for x in (fit + trust * prior, prior, 1.5 * fit)]
        return Reading(context, definition, senses, owner, vectors, fits, np.stack(shares))


def _rows(arrays: Sequence[Floats]) -> Floats:
    return np.concatenate([array.ravel() for array in arrays])
