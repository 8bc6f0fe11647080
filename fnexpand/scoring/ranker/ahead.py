"""WordNet's glosses and frequent words, encoded ahead and kept at a byte for each whitened number.

Only their places in the space matter. So what is given back is not the encoder's own vector, but
one that the space maps to the same place.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fnexpand.array_files import Table
from fnexpand.arrays import STEPS, Floats, l2_normalise, on_grid
from fnexpand.encoders.cache import text_key


@dataclass(frozen=True)
class Ahead:
    """`keys` are sorted hashes of texts, each with a row of `places` under the affine `maps`."""

    keys: np.ndarray
    places: Table
    maps: Sequence[Floats]

    @classmethod
    def of(cls, texts: Sequence[str], vectors: Floats, maps: Sequence[Floats]) -> "Ahead":
        keys, rows = np.unique(_keys(texts), return_index=True)
        places = np.hstack([l2_normalise(vectors[rows] @ m[:-1] + m[-1]) for m in maps])
        return cls(keys, (on_grid(places) * STEPS + STEPS).astype(np.uint8), maps)

    def vectors(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Those of the texts that are here."""
        keys = _keys(texts)
        rows = self.keys.searchsorted(keys) % len(self.keys)
        found = np.flatnonzero(self.keys[rows] == keys)
        offset, inverse = self._inverse
        vectors = (self.places[rows[found]] / STEPS - 1 - offset) @ inverse
        return dict(
            zip((texts[n] for n in found.tolist()), vectors.astype(np.float32), strict=True)
        )

    @cached_property
    def _inverse(self) -> tuple[Floats, Floats]:
        joined = np.hstack(self.maps).astype(float)
        matrix = joined[:-1]
        return joined[-1], np.linalg.solve(matrix.T @ matrix, matrix.T)


def _keys(texts: Sequence[str]) -> np.ndarray:
    return np.frombuffer(b"".join(text_key(text)[:8] for text in texts), "<u8")
