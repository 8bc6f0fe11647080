"""Whether frames that occur together lie close, and overlap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fnexpand.arrays import Floats
from fnexpand.records import Record
from fnexpand.research.frame_space.measures import manhattan
from fnexpand.research.frame_space.summary import rounded

#: A frame counts from so many sentences on, and a pair co-occurs from so many shared ones, if that
#: is also `_LIFT` times what chance would give.
_FEWEST, _FEWEST_SHARED, _LIFT = 10, 3, 2
_PAIRS = 5


def cooccurrence(vectors: Floats, member: NDArray[np.bool_], frames: Sequence[str]) -> Record:
    """`member` is (sentences, frames). Distances are shares of the mean one between sentences."""
    distances = manhattan(vectors, vectors).astype(float)
    others = ~np.eye(len(vectors), dtype=bool)
    distances /= _mean(distances[others]) or 1
    shared = (member.astype(np.float32) @ member.T).clip(max=3)
    record: Record = {
        f"sharing_{count}": rounded(_mean(distances[others & (shared == count)]))
        for count in range(4)
    }
    common = np.flatnonzero(member.sum(0) >= _FEWEST)
    member, sizes = member[:, common], member[:, common].sum(0)
    both = member.T.astype(int) @ member
    together = (both >= _FEWEST_SHARED) & (both * len(member) >= _LIFT * np.outer(sizes, sizes))
    np.fill_diagonal(together, False)
    between, overlap = frame_pairs(distances, member)
    for name, pairs in (("together", together), ("apart", both == 0)):
        record[f"pairs_{name}"] = int(pairs.sum()) // 2
        record[f"distance_{name}"] = rounded(_mean(between[pairs]))
        record[f"overlap_{name}"] = rounded(_mean(overlap[pairs]))

    closest: list[Record] = []
    for one, other in np.argwhere(np.triu(together)):
        rows = member[:, one] & member[:, other]
        distance = rounded(_mean(distances[rows][:, rows][others[rows][:, rows]]))
        names = [frames[common[one]], frames[common[other]]]
        closest.append({"frames": names, "sentences": int(rows.sum()), "distance": distance})
    return record | {"closest": sorted(closest, key=lambda pair: pair["distance"])[:_PAIRS]}


def frame_pairs(distances: Floats, member: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """For each two frames, the mean distance between their sentences, and their overlap.

    The overlap is the share of the first one's sentences that lie nearer, on average, to the second
    one's than to their own. Sentences that have both are left out, as they would prove the point.
    """
    between, overlap = np.full((2, member.shape[1], member.shape[1]), np.nan)
    for frame, rows in enumerate(member.T):
        own, theirs = ~member[rows], member[~rows]
        usable = (own.sum(0) > 1) & theirs.any(0)
        own, theirs = own[:, usable], theirs[:, usable]
        to_own = distances[rows][:, rows] @ own / (own.sum(0) - 1)
        to_theirs = distances[rows][:, ~rows] @ theirs / theirs.sum(0)
        between[frame, usable] = (to_theirs * own).sum(0) / own.sum(0)
        overlap[frame, usable] = ((to_theirs < to_own) & own).sum(0) / own.sum(0)
    return between, overlap


def _mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
