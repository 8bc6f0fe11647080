"""Whitening: each view is turned so that what varies within a frame counts for little."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fnexpand.model.arrays import Floats, Integers, group_softmax, group_sums, owners, unit
from fnexpand.model.views import Views

# Added to a covariance's diagonal, as a share of its mean variance.
_SHRINKAGE = 0.3
_RIDGE = 0.1
# How sharply a definition, and a sentence, pick out one of WordNet's senses.
_BY_DEFINITION = 12.0
_BY_CONTEXT = 8.0


@dataclass(frozen=True)
class Points:
    """A batch of entries as unit vectors, with zeros for a missing view.

    `guess` is the definition that an entry's sentences suggest. The rows of `glosses` and
    `sense_weights` belong to the entries named by `sense_owners`.
    """

    word: Floats
    word_meaning: Floats
    definition: Floats
    context: Floats
    guess: Floats
    glosses: Floats
    sense_weights: Floats
    sense_owners: Integers

    def __len__(self) -> int:
        return len(self.word)

    @property
    def gloss(self) -> Floats:
        """Each entry's glosses, weighted by how well they fit it."""
        weighted = self.glosses * self.sense_weights[:, None]
        return unit(group_sums(weighted, self.sense_owners, len(self)))

    @property
    def joined(self) -> Floats:
        """(entries, 4 * width): the views side by side."""
        return np.hstack([self.context, self.definition, self.gloss, self.word])


@dataclass(frozen=True)
class Space:
    """Affine maps from the encoders' vectors. The last row of each is its offset."""

    word: Floats
    text: Floats
    context: Floats
    guess: Floats

    @classmethod
    def fit(cls, views: Sequence[Views], frames: Integers, width: int) -> "Space":
        words, _ = _stack(views, "word")
        definitions, defined = _stack(views, "definition")
        contexts, seen = _stack(views, "contexts")
        glosses, glossed = _stack(views, "glosses")
        contexts = _balance(contexts)

        # Definitions alone give a first map, which finds the gloss that says the same as each.
        text = _whitening(definitions, frames[defined], width)
        meaning = group_sums(project(definitions, text), defined, len(views))
        fit = (project(glosses, text) * meaning[glossed]).sum(1)
        sure = group_softmax(_sense_prior(views) + _BY_DEFINITION * fit, glossed) > 0.6
        texts = np.vstack([definitions, glosses[sure]])
        described = np.concatenate([defined, glossed[sure]])
        text = _whitening(texts, frames[described], width)
        meaning = unit(group_sums(project(texts, text), described, len(views)))
        return cls(
            word=_whitening(words, frames, width),
            text=text,
            context=_whitening(contexts, frames[seen], width),
            guess=_regression(contexts, meaning[seen]),
        )

    def place(self, views: Sequence[Views]) -> Points:
        def mean(vectors: Floats, owner: Integers, affine: Floats) -> Floats:
            return unit(group_sums(project(vectors, affine), owner, len(views)))

        contexts, seen = _stack(views, "contexts")
        contexts = _balance(contexts)
        definition = mean(*_stack(views, "definition"), self.text)
        guess = mean(contexts, seen, self.guess)
        glosses, glossed = _stack(views, "glosses")
        glosses = project(glosses, self.text)
        fit = (glosses * (_BY_DEFINITION * definition + _BY_CONTEXT * guess)[glossed]).sum(1)
        return Points(
            word=mean(*_stack(views, "word"), self.word),
            word_meaning=mean(*_stack(views, "word"), self.text),
            definition=definition,
            context=mean(contexts, seen, self.context),
            guess=guess,
            glosses=glosses,
            sense_weights=group_softmax(_sense_prior(views) + fit, glossed),
            sense_owners=glossed,
        )


def project(vectors: Floats, affine: Floats) -> Floats:
    """Unit vectors, in the precision of the map."""
    return unit(vectors.reshape(-1, len(affine) - 1) @ affine[:-1] + affine[-1])


def _stack(views: Sequence[Views], name: str) -> tuple[Floats, Integers]:
    rows = [getattr(view, name) for view in views]
    present = [some for some in rows if len(some)] or [np.zeros((0, 0), np.float32)]
    return np.concatenate(present), owners([len(some) for some in rows])


def _balance(contexts: Floats) -> Floats:
    """The target at length one, and its surroundings at half of that."""
    halves = unit(contexts.reshape(len(contexts), 2, contexts.shape[1] // 2))
    halves[:, 1] /= 2
    return halves.reshape(contexts.shape)


def _sense_prior(views: Sequence[Views]) -> Floats:
    """Log weights from WordNet's sense counts, and from its order where it has none."""
    weights = [s.count + 2 / rank for view in views for rank, s in enumerate(view.senses, 1)]
    return 0.5 * np.log(np.array(weights, float))


def _whitening(vectors: Floats, frames: Integers, width: int) -> Floats:
    """Linear discriminant analysis, keeping the `width` directions in which frames differ most."""
    centre = vectors.mean(0)
    sizes = np.bincount(frames).astype(np.float32)[:, None]
    centroids = group_sums(vectors, frames, len(sizes)) / np.maximum(sizes, 1)
    residuals = vectors - centroids[frames]
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(vectors))
    whiten = axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-9)
    spread = np.sqrt(sizes) * (centroids - centre) @ whiten
    matrix = whiten @ np.linalg.eigh(spread.T @ spread)[1][:, ::-1][:, :width]
    return np.vstack([matrix, -centre @ matrix])


def _regression(inputs: Floats, outputs: Floats) -> Floats:
    centre = inputs.mean(0)
    centred = inputs - centre
    gram = centred.T @ centred
    gram[np.diag_indices_from(gram)] += _RIDGE * gram.diagonal().mean()
    matrix = np.linalg.solve(gram, centred.T @ outputs.astype(np.float32))
    return np.vstack([matrix, -centre @ matrix])
