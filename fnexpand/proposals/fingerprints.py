"""Telling the occurrences that a file has already counted, without keeping their text.

A sample is the sorted smallest fingerprints of some occurrences, repeats included. It has all of
them up to a limit, and past it is a uniform sample that merges in any order (a bottom-k sketch).
"""

import base64
import hashlib
import struct
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import chain

LIMIT = 1000


def fingerprint(*parts: object) -> int:
    written = "\0".join(map(str, parts)).encode(errors="backslashreplace")
    return int.from_bytes(hashlib.blake2b(written, digest_size=4).digest(), "big")


def union(*samples: Sequence[int]) -> Sequence[int]:
    return array("I", sorted(chain(*samples))[:LIMIT])


def unseen(sample: Sequence[int], seen: Sequence[int]) -> tuple[list[int], float]:
    """The fingerprints that `seen` lacks, and their share of those that it can vouch for."""
    reach = seen[-1] if len(seen) >= LIMIT else float("inf")
    fresh = list((Counter(sample) - Counter(seen)).elements())
    within = sum(value <= reach for value in sample)
    return fresh, sum(value <= reach for value in fresh) / within if within else 1.0


def encode(sample: Sequence[int]) -> str:
    return base64.b64encode(struct.pack(f">{len(sample)}I", *sample)).decode()


def decode(written: str) -> Sequence[int]:
    packed = base64.b64decode(written, validate=True)
    return array("I", struct.unpack_from(f">{len(packed) // 4}I", packed))
