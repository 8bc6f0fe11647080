"""Evidence from WordNet: the frames of a sense's relatives."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from fnexpand.arrays import Floats, Integers, shares_at
from fnexpand.lexicon.wordnet import WordNet


@dataclass(frozen=True)
class Reached:
    """For each path, (synsets, frames): how many units it reaches."""

    counts: list[csr_array]

    @property
    def close(self) -> Floats:
        """(synsets, frames): each frame's share of the synonyms, and of what is two links away."""
        synonyms, around = (count.toarray() / _totals(count) for count in self.counts[:2])
        shares: Floats = synonyms + around
        return shares

    def at(self, frames: Integers) -> list[Floats]:
        """For each path, the roots of some frames' shares."""
        return [shares_at(count, frames) / np.sqrt(_totals(count)) for count in self.counts]


def _totals(counts: csr_array) -> Floats:
    """One more than each row's sum, so that a single unit is not taken for certain."""
    totals: Floats = counts @ np.ones((counts.shape[1], 1), np.float32) + 1
    return totals


class Relatives:
    """Follows a few paths from a synset, and counts the lexical units at their ends by frame."""

    def __init__(self, units: csr_array, wordnet: WordNet) -> None:
        """`units` is (synsets, frames): how many units of each frame mean each synset."""
        links = wordnet.links
        both = {kind: (matrix + matrix.T).sign() for kind, matrix in links.items()}
        self._up = links["hypernym"]
        self._derived = both["derived"]
        self._similar = both["similar"]
        self._other = both["associated"] + both["part"]
        self._antonym = both["antonym"]
        self._topic = links["topic"]
        # Paths through a synset with many links count for less.
        near = (
            both["hypernym"] + self._derived + self._similar + self._other + self._antonym
        ).sign()
        damping = diags_array((1 / np.sqrt(near.sum(1) + 1)).astype(np.float32))
        self._near = csr_array(damping @ near @ damping)
        self._fields = np.frombuffer(wordnet.fields, np.uint8)
        fields = eye_array(self._fields.max() + 1, dtype=np.float32, format="csr")[self._fields]

        # The second half of each path is walked once, here.
        self._units = units
        self._children = csr_array(self._up.T @ units)
        self._below = csr_array(self._children + self._up.T @ self._children / 2)
        self._far_below = csr_array(units + self._up.T @ (units + self._below))
        self._beside = csr_array(units + self._similar @ units)
        self._in_topic = csr_array(units + self._topic.T @ units)
        self._one_step = csr_array(self._near @ units)
        self._in_field = csr_array(fields.T @ units)

    def __call__(self, synsets: Integers) -> Reached:
        parents, derived, near = self._up[synsets], self._derived[synsets], self._near[synsets]
        grandparents = parents @ self._up
        counts = [
            self._units[synsets],
            near @ self._one_step * 20,
            parents @ self._units,
            grandparents @ self._units,
            self._below[synsets],
            parents @ self._children,
            grandparents @ self._below,
            (grandparents + grandparents @ self._up) @ self._far_below,
            derived @ self._units,
            derived @ self._one_step * 4,
            self._similar[synsets] @ self._beside,
            self._antonym[synsets] @ self._beside,
            self._other[synsets] @ self._units,
            self._topic[synsets] @ self._in_topic,
            near @ self._near @ self._one_step * 50,
            self._in_field[self._fields[synsets]],
        ]
        return Reached(counts)
