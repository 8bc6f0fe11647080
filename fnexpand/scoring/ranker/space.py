"""Whitening: each view is turned so that what varies within a frame counts for little."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from fnexpand.arrays import Floats, Integers, group_softmax, group_sums, l2_normalise, owners
from fnexpand.scoring.ranker.views import Views, thinned

# Added to a covariance's diagonal, as a share of its mean variance.
_SHRINKAGE = 0.3
_RIDGE = 0.1
# How sharply a definition, and a sentence, pick out one of WordNet's senses.
_BY_DEFINITION = 12.0
_BY_CONTEXT = 8.0
#: How much WordNet's glosses count beside a definition.
GLOSS_WEIGHT = 0.7
_BY_SENSE = ("glosses", "sense_weights", "sense_owners")


@dataclass(frozen=True)
class Points:
    """A batch of entries as unit vectors, with zeros for a missing view.

    `headword` is the word read as if it were a definition, and `guess` the definition that its
    sentences suggest. `gloss` is the mean of its `glosses`, whose rows and `sense_weights` belong
    to the entries named by `sense_owners`. `joint` has all views in one.
    """

    word: Floats
    headword: Floats
    definition: Floats
    context: Floats
    guess: Floats
    gloss: Floats
    joint: Floats
    glosses: Floats
    sense_weights: Floats
    sense_owners: Integers

    def take(self, rows: Integers) -> "Points":
        """Some of the entries, in their order."""
        kept = np.isin(self.sense_owners, rows)
        taken = {
            field.name: getattr(self, field.name)[kept if field.name in _BY_SENSE else rows]
            for field in fields(self)
        }
        return Points(**taken | {"sense_owners": rows.searchsorted(taken["sense_owners"])})

    @cached_property
    def meaning(self) -> Floats:
        """All that is known of each entry's definition."""
        return l2_normalise(
            self.definition + GLOSS_WEIGHT * self.gloss + 0.4 * self.guess + 0.1 * self.headword
        )

    @cached_property
    def profile(self) -> Floats:
        """The target in its sentences beside its meaning: a lexical unit's vector."""
        return l2_normalise(np.hstack([self.context, self.meaning]))


@dataclass(frozen=True)
class Space:
    """Affine maps from the encoders' vectors, and `joint` from their results side by side.

    The last row of each is its offset. A view of which training had none has only that row.
    """

    word: Floats
    text: Floats
    context: Floats
    guess: Floats
    joint: Floats

    @classmethod
    def fit(cls, views: Sequence[Views], frames: Integers, width: int) -> "Space":
        words, _ = _stack(views, "word")
        definitions, defined = _stack(views, "definition")
        contexts, seen = _stack(views, "contexts")
        glosses, glossed = _stack(views, "glosses")
        contexts = _balance(contexts)
        definitions, glosses = (v.reshape(-1, words.shape[1]) for v in (definitions, glosses))
        word = _whitening(words, frames, width)

        # Definitions alone give a first map, which finds the gloss that says the same as each.
        text = _whitening(definitions, frames[defined], width) if len(definitions) else word
        meaning = group_sums(project(definitions, text), defined, len(views))
        fit = (project(glosses, text) * meaning[glossed]).sum(1)
        sure = group_softmax(_sense_prior(views) + _BY_DEFINITION * fit, glossed) > 0.6
        texts = np.vstack([definitions, glosses[sure]])
        described = np.concatenate([defined, glossed[sure]])
        text = _whitening(texts, frames[described], width) if len(texts) else word
        meaning = l2_normalise(group_sums(project(texts, text), described, len(views)))
        context = _whitening(contexts, frames[seen], width)
        blocks = sum(affine.shape[1] for affine in (context, text, text, word))
        side_by_side = np.eye(blocks + 1, blocks, dtype=np.float32)
        space = cls(word, text, context, _regression(contexts, meaning[seen]), side_by_side)
        joined = space.place(thinned(views, 2)).joint.astype(np.float32)
        return replace(space, joint=_whitening(joined, np.tile(frames, 2), width))

    def place(self, views: Sequence[Views]) -> Points:
        def mean(vectors: Floats, owner: Integers, affine: Floats) -> Floats:
            return l2_normalise(group_sums(project(vectors, affine), owner, len(views)))

        contexts, seen = _stack(views, "contexts")
        contexts = _balance(contexts)
        words, _ = _stack(views, "word")
        word, context = project(words, self.word), mean(contexts, seen, self.context)
        definition = mean(*_stack(views, "definition"), self.text)
        guess = mean(contexts, seen, self.guess)
        glosses, glossed = _stack(views, "glosses")
        glosses = project(glosses, self.text)
        fit = (glosses * (_BY_DEFINITION * definition + _BY_CONTEXT * guess)[glossed]).sum(1)
        weights = group_softmax(_sense_prior(views) + fit, glossed).astype(glosses.dtype)
        gloss = l2_normalise(group_sums(glosses * weights[:, None], glossed, len(views)))
        joint = project(np.hstack([context, definition, gloss, word]), self.joint)
        headword = project(words, self.text)
        return Points(
            word, headword, definition, context, guess, gloss, joint, glosses, weights, glossed
        )


def project(vectors: Floats, affine: Floats) -> Floats:
    """Unit vectors, in the precision of the map."""
    if len(affine) == 1:
        return np.zeros((len(vectors), affine.shape[1]), affine.dtype)
    return l2_normalise(vectors.reshape(-1, len(affine) - 1) @ affine[:-1] + affine[-1])


def _stack(views: Sequence[Views], name: str) -> tuple[Floats, Integers]:
    rows = [getattr(view, name) for view in views]
    present = [some for some in rows if len(some)] or [np.zeros((0, 0), np.float32)]
    return np.concatenate(present), owners([len(some) for some in rows])


def _balance(contexts: Floats) -> Floats:
    """The target at length one, and its surroundings at half of that."""
    halves = l2_normalise(contexts.reshape(len(contexts), 2, contexts.shape[1] // 2))
    halves[:, 1] /= 2
    return np.asarray(halves.reshape(contexts.shape))


def _sense_prior(views: Sequence[Views]) -> Floats:
    """Log weights from WordNet's sense counts, and from its order where it has none."""
    weights = [s.count + 2 / rank for view in views for rank, s in enumerate(view.senses, 1)]
    prior: Floats = 0.5 * np.log(np.array(weights, float))
    return prior


def _whitening(vectors: Floats, frames: Integers, width: int) -> Floats:
    """Linear discriminant analysis, keeping the `width` directions in which frames differ most."""
    if not len(vectors):
        return np.zeros((1, width), np.float32)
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
    if not len(inputs):
        return np.zeros((1, outputs.shape[1]), np.float32)
    centre = inputs.mean(0)
    centred = inputs - centre
    gram = centred.T @ centred
    gram[np.diag_indices_from(gram)] += _RIDGE * gram.diagonal().mean()
    matrix = np.linalg.solve(gram, centred.T @ outputs.astype(np.float32))
    return np.vstack([matrix, -centre @ matrix])
