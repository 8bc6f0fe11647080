"""How often a form is written in lower case, and how much more often with a capital."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from fnexpand.files import resource


class Usage(NamedTuple):
    #: A natural logarithm: 0 for a form too rare to be counted, 5 for "upswing", 17 for "the".
    frequency: int
    #: The log odds of a capital, from 0 for most words to 3 for "Samantha".
    capitals: float


UNATTESTED = Usage(0, 0.0)


@lru_cache(2**12)
def usage(form: str) -> Usage:
    hashes, usages = _table()
    at = hashes.searchsorted(hash(form)) % len(hashes)
    found: Usage = usages[at] if hashes[at] == hash(form) else UNATTESTED
    return found


@cache
def _table() -> tuple[np.ndarray, np.ndarray]:
    """The forms' hashes in order, and the usage of each. A dict takes five times the room."""
    kinds, groups = [], []
    for line in resource("usage.txt").read_text("ascii").splitlines():
        if not line.startswith("#"):
            frequency, capitals, *forms = line.split()
            kinds.append(Usage(int(frequency), float(capitals)))
            groups.append(np.fromiter(map(hash, forms), np.int64))
    hashes = np.concatenate(groups)
    order = hashes.argsort()
    return hashes[order], np.fromiter(kinds, object).repeat([*map(len, groups)])[order]
