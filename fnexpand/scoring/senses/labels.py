"""What the table of senses says of a synset, of its relatives in WordNet, and of its neighbours."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array

from fnexpand.arrays import BLOCK, Floats, Integers, cosines, on_grid, widen
from fnexpand.lexicon.senses import NONE, Answers
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.senses.model import SenseModel

# What another defensible answer counts for, beside the best one.
_ALSO = 0.3
_NEIGHBOURS = 24
_SHARPNESS = 14
# Each query's cosines take 200 kB, so only this many are held at once.
_ROWS = 32


class Labels:
    """Matrices of (synsets, answers). The answers are the given frames, and then `none`.

    A label that names another frame says nothing.
    """

    def __init__(
        self, table: Answers, frames: Sequence[str], wordnet: WordNet, senses: SenseModel
    ) -> None:
        columns = {name: number for number, name in enumerate([*frames, NONE])}
        rows = table.synsets
        answers = np.array([columns.get(name, -1) for name in table.names], np.int32)[table.labels]
        first = np.diff(rows, prepend=-1) != 0
        self.best, self.also = (
            csr_array((np.ones(k.sum()), (rows[k], answers[k])), (len(wordnet), len(columns)))
            for k in (first & (answers >= 0), ~first & (answers >= 0))
        )
        self._any = csr_array(self.best + _ALSO * self.also)
        labelled = np.diff(self.best.indptr) > 0
        self._labelled, self._vectors = np.flatnonzero(labelled), senses.steps(labelled)
        links = wordnet.links
        self._up = links["hypernym"]
        self._derived, self._similar, self._antonym = (
            csr_array((links[k] + links[k].T).sign()) for k in ("derived", "similar", "antonym")
        )
        self._children = csr_array(self._up.T @ self._any)
        self._grandchildren = csr_array(self._up.T @ self._children)
        self._beside = csr_array(self._any + self._similar @ self._any)

    @cached_property
    def habits(self) -> Floats:
        """(3, answers): how often each is the best, another answer, and the best beside `none`."""
        best, doubtful = self.best.sum(0), self.also[:, [-1]].toarray()[:, 0] @ self.best
        return np.stack([np.log1p(best), np.log1p(self.also.sum(0)), (doubtful + 1) / (best + 5)])

    @cached_property
    def means(self) -> Floats:
        """(answers, width): the mean vector of each answer's synsets."""
        best = self.best[self._labelled]
        blocks = (slice(at, at + 4 * BLOCK) for at in range(0, len(self._vectors), 4 * BLOCK))
        sums = sum(best[rows].T @ widen(self._vectors[rows]) for rows in blocks)
        return on_grid(sums / (best.sum(0)[:, None] + 1))

    def relatives(self, synsets: Integers) -> list[csr_array]:
        """For each path, (synsets, answers): the shares of the labels at its end."""
        parents = self._up[synsets]
        grandparents = parents @ self._up
        counts = [
            parents @ self._any,
            parents @ self._children,
            self._children[synsets] + self._grandchildren[synsets] / 2,
            grandparents @ self._any * 3 + grandparents @ self._grandchildren / 2,
            self._derived[synsets] @ self._any,
            self._similar[synsets] @ self._beside,
            self._antonym[synsets] @ self._beside,
        ]
        return [csr_array(count / (count.sum(1)[:, None] + 0.5)) for count in counts]

    def neighbours(self, queries: Floats) -> tuple[Floats, Floats]:
        """(queries, answers): the labels of the nearest synsets; and their mean cosine."""
        nearest = [self._nearest(queries[at : at + _ROWS]) for at in range(0, len(queries), _ROWS)]
        fits, rows = (torch.cat(parts).numpy() for parts in zip(*nearest, strict=True))
        weights = np.exp(_SHARPNESS * (fits - fits[:, :1]).astype(float))
        starts = np.arange(len(queries) + 1) * rows.shape[1]
        shares = (weights / weights.sum(1, keepdims=True)).ravel()
        chosen = csr_array(
            (shares, self._labelled[rows].ravel(), starts), (len(queries), self._any.shape[0])
        )
        return (chosen @ self._any).toarray(), (shares.reshape(fits.shape) * fits).sum(1)

    def _nearest(self, queries: Floats) -> tuple[torch.Tensor, torch.Tensor]:
        near = torch.from_numpy(cosines(queries, self._vectors))
        return near.topk(min(_NEIGHBOURS, len(self._labelled)))
