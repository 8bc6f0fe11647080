"""Frame names as users type them, and names for new frames."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from fnexpand.errors import InputError

# A frame's name is also the name of its XML file.
_FRAME_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,99}")


class FrameNames:
    """Some frames, found in any letter case and with spaces for underscores."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in names}

    def __contains__(self, typed: str) -> bool:
        return fold(typed) in self._names

    def add(self, name: str) -> None:
        self._names[fold(name)] = name

    def find(self, typed: str) -> str:
        """The frame's own spelling of its name."""
        if typed in self:
            return self._names[fold(typed)]
        nearest = difflib.get_close_matches(fold(typed)[:100], self._names, n=1, cutoff=0)
        advice = f" The nearest name is {self._names[nearest[0]]}." if nearest else ""
        raise InputError(f"There is no frame {typed[:100]!r}.{advice}")

    def unused(self, words: str) -> str:
        """A valid name made from some words, which none of these frames has."""
        plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall(r"[A-Za-z][A-Za-z0-9]*", plain))[:80].capitalize() or "Draft"
        name, number = stem, 1
        while name in self:
            number += 1
            name = f"{stem}_{number}"
        return name


def fold(name: str) -> str:
    return "_".join(name.casefold().split())


def new_frame_name(typed: str) -> str:
    """A name for a user's frame, in FrameNet's style."""
    name = "_".join(typed.split())
    if not _FRAME_NAME.fullmatch(name):
        raise InputError(
            f"{typed[:100]!r} cannot name a frame. Start with a letter, and use at most 100 of "
            "A to Z, digits, hyphens and underscores."
        )
    return name[0].upper() + name[1:]
