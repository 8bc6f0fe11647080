"""IDs for what an export adds.

An ID is a hash of what it stands for, so it is the same in every export and in any folder,
whatever else has been added or removed.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

#: Far above the release's highest ID, an annotation set's at under 7 million.
FIRST = 100_000_000
#: From here to `FIRST` lie the full text's sentences and annotation sets.
_FIRST_RUNNING = 10_000_000
#: The schema's IDs are 32-bit and signed.
END = 2**31


class Numbering:
    """Distinct IDs for one kind of thing. `earlier` holds those that were given out before."""

    def __init__(self, taken: Iterable[int] = (), earlier: Mapping[str, int] | None = None) -> None:
        self._taken = set(taken)
        self._numbers = {k: n for k, n in (earlier or {}).items() if n not in self._taken}
        self._taken.update(self._numbers.values())

    def __getitem__(self, key: str) -> int:
        digest = key.encode(errors="backslashreplace")
        while key not in self._numbers:
            digest = hashlib.sha256(digest).digest()
            number = FIRST + int.from_bytes(digest[:8], "big") % (END - FIRST)
            if number not in self._taken:
                self._taken.add(number)
                self._numbers[key] = number
        return self._numbers[key]


def running(key: str) -> Iterator[int]:
    """Consecutive IDs, for things too many to remember. Another key starts them elsewhere."""
    start = _FIRST_RUNNING + Numbering()[key] % (FIRST - _FIRST_RUNNING)
    return chain(range(start, FIRST), range(_FIRST_RUNNING, start))
