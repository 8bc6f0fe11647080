"""Evidence from shared words and shared spelling."""

from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from fnexpand.arrays import Columns, Floats, Integers, owners, shares_at
from fnexpand.english.stems import stems
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.wordnet import Sense
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.views import Views


def _beginnings(words: Sequence[str]) -> list[str]:
    """What a name shares with the words that it is derived from, or that are derived from it."""
    return [word[:size] for word in words for size in (4, 5, 7, 20)]


def _endings(words: Sequence[str]) -> list[str]:
    """What a compound or a prefixed word shares with its head."""
    return [word[-size:] for word in words[-1:] for size in (3, 4, 5, 7)]


class Overlap:
    """Whether an entry's words are a frame's units, or are used in defining them or the frame."""

    def __init__(self, memory: Memory) -> None:
        units, membership = memory.units, memory.membership
        names = [tuple(stems(lemma(name))) for name in units.name]
        self._units = Index((name[:1] for name in names), membership)
        self._beginnings = Index(map(_beginnings, names), membership)
        self._endings = Index(map(_endings, names), membership)
        self._defining = Index(map(str.split, units.stems), membership)
        each = eye_array(len(memory.frames.name), dtype=np.float32, format="csr")
        self._describing = Index(map(str.split, memory.frames.stems), each)

    def of_entries(self, views: Sequence[Views], frames: Integers) -> Columns:
        names = [stems(lemma(view.entry.lu)) for view in views]
        definitions = [stems(view.entry.definition) for view in views]
        shares = [
            ("overlap", self._beginnings([_beginnings(name) for name in names])),
            ("overlap", self._endings([_endings(name) for name in names])),
            *(
                ("overlap", index(names))
                for index in (self._units, self._defining, self._describing)
            ),
            ("overlap definition", self._describing(definitions)),
            *(("overlap definition", some) for some in self._of_definitions(definitions)),
        ]
        return [(kind, shares_at(some, frames)) for kind, some in shares]

    def of_senses(self, senses: Sequence[Sense], frames: Integers) -> Columns:
        shares = self._of_definitions([stems(sense.gloss) for sense in senses])
        shares.append(self._units([stems(" ".join(sense.lemmas)) for sense in senses]))
        return [("overlap glosses", shares_at(some, frames)) for some in shares]

    def _of_definitions(self, words: list[list[str]]) -> list[csr_array]:
        return [self._units(words), self._units(words, decay=1), self._defining(words)]


class Index:
    """For each key, the frames of the items that have it."""

    def __init__(self, keys: Iterable[Sequence[str]], membership: csr_array) -> None:
        """`membership` is (items, frames), and `keys` has those of each item."""
        lengths: list[int] = []
        every: list[str] = []
        for some in keys:
            lengths.append(len(some))
            every += some
        self._rows: dict[str, int] = dict(zip(dict.fromkeys(every), count()))
        numbers = list(map(self._rows.__getitem__, every))
        counts = _matrix(numbers, lengths, len(self._rows), decay=0).sign().T @ membership
        # A key that is found in many frames, or only once, says less.
        self._shares = csr_array(diags_array(1 / (counts.sum(1) + 1)) @ counts)

    def __call__(self, queries: Sequence[Sequence[str]], *, decay: float = 0) -> csr_array:
        """(queries, frames). With `decay`, earlier keys count for more."""
        numbers = [[self._rows[key] for key in keys if key in self._rows] for keys in queries]
        every, lengths = [n for some in numbers for n in some], list(map(len, numbers))
        return _matrix(every, lengths, len(self._rows), decay) @ self._shares


def _matrix(numbers: list[int], lengths: list[int], width: int, decay: float) -> csr_array:
    """The `numbers` are the columns of one row after another."""
    rows = owners(lengths)
    places = np.arange(len(rows)) - rows.searchsorted(rows)
    weights: Floats = np.exp(-decay * places).astype(np.float32)
    return csr_array((weights, (rows, np.array(numbers, int))), (len(lengths), width))
