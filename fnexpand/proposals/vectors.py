"""Where a word's occurrences lie in a scorer's space, for draft frames.

Only the direction counts, so their sum stands for their mean. It is kept in whole numbers, which
add to the same in any order, and in the fewest bytes that hold them.
"""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fnexpand.proposals.fingerprints import fingerprint
from fnexpand.proposals.records import Proposal
from fnexpand.records import Pooling

_SIZES = (1, 2, 4, 8)


def scorer_tag(pooling: Pooling) -> int:
    """The identity of the scorer that this calibration came from."""
    return pooling.get("scorer") or _former_tag(pooling)


def _former_tag(pooling: Pooling) -> int:
    """What fnexpand 0.1 told scorers apart by, and so what its files and Docs have."""
    return fingerprint(*pooling["confidence"])


def retagged(proposal: Proposal, pooling: Pooling) -> Proposal:
    """A vector under the scorer's former tag gets its identity, and so stays among its vectors."""
    stored = proposal.evidence.get("vector")
    if not stored or stored["scorer"] != _former_tag(pooling):
        return proposal
    vector = {**stored, "scorer": scorer_tag(pooling)}
    return replace(proposal, evidence={**proposal.evidence, "vector": vector})


@dataclass(frozen=True, slots=True)
class Vector:
    """`packed` has `size` bytes a dimension, signed and little-endian."""

    scorer: int
    packed: bytes
    size: int = 1

    @property
    def values(self) -> NDArray[np.int64]:
        return np.frombuffer(self.packed, f"<i{self.size}").astype(np.int64)

    @property
    def space(self) -> tuple[int, int]:
        """Two vectors can be added or compared only if this is the same."""
        return self.scorer, len(self.packed) // self.size

    def scaled(self, share: float) -> "Vector":
        return self._with(self._part(share))

    def split(self, counts: Sequence[int]) -> list["Vector"]:
        """Parts in proportion to the counts, which add up to exactly this."""
        marks = [self._part(count / sum(counts)) for count in accumulate(counts)]
        return [self._with(end - start) for start, end in pairwise([self._part(0), *marks])]

    def stored(self) -> dict[str, Any]:
        written = base64.b64encode(self.packed).decode()
        return {"scorer": self.scorer, "size": self.size, "sum": written}

    def _part(self, share: float) -> NDArray[np.int64]:
        return np.asarray(np.rint(self.values * share), np.int64)

    def _with(self, values: NDArray[np.int64]) -> "Vector":
        largest = int(np.abs(values).max())
        size = next(size for size in _SIZES if largest < 256**size // 2)
        return replace(self, packed=values.astype(f"<i{size}").tobytes(), size=size)


def total(vectors: Iterable[Vector | None]) -> Vector | None:
    """The sum of those that lie in the same space as the last one."""
    present = [vector for vector in vectors if vector]
    if len(present) < 2:
        return next(iter(present), None)
    last = present[-1]
    return last._with(np.sum([v.values for v in present if v.space == last.space], axis=0))


def vector_in(evidence: Mapping[str, Any]) -> Vector | None:
    """The vector in a proposal's `evidence`. A proposal that was typed in has none."""
    if not (stored := evidence.get("vector")):
        return None
    packed, size = base64.b64decode(stored["sum"], validate=True), int(stored["size"])
    if not packed or size not in _SIZES or len(packed) % size:
        raise ValueError(size)
    return Vector(int(stored["scorer"]), packed, size)
