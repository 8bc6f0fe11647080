"""Frame names as users type them, and names for new frames."""

import difflib
import re
import unicodedata
from collections.abc import Container, Iterable
from functools import cached_property

from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon

# A frame's name is also the name of its XML file.
_FRAME_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,99}")


class FrameNames:
    """The frames of a lexicon, in any letter case and with spaces for `_`.

    Nothing is read until a name is asked for.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._lexical: dict[str, bool] = {}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {fold(name): name for name in self.names}

    @property
    def names(self) -> list[str]:
        return self.lexicon.frame_names

    def __contains__(self, typed: str) -> bool:
        return fold(typed) in self._spellings

    def find(self, typed: str, drafts: Iterable[str] = ()) -> str:
        """The frame's own spelling of its name. It may also be one of the `drafts`."""
        names = {fold(name): name for name in drafts}
        if fold(typed) in names:
            return names[fold(typed)]
        if typed in self:
            return self._spellings[fold(typed)]
        names |= self._spellings
        nearest = difflib.get_close_matches(fold(typed)[:100], names, n=1, cutoff=0)[0]
        raise InputError(
            f"There is no frame {typed[:100]!r}. The nearest name is {names[nearest]}."
        )

    def find_lexical(self, typed: str, drafts: Iterable[str] = ()) -> str:
        """As `find`, for a frame that is to take a word."""
        name = self.find(typed, drafts)
        if name in self and not self.is_lexical(name):
            raise InputError(f"{name} is a non-lexical frame and takes no words. Choose another.")
        return name

    def is_lexical(self, name: str) -> bool:
        if name not in self._lexical:
            self._lexical[name] = self.lexicon.frame(self.find(name)).lexical
        return self._lexical[name]

    def descends(self, frame: str, ancestor: str) -> bool:
        """Whether a frame is that new frame, or inherits from it in an expansion."""
        parents = {new.name: new.parents for new in self.lexicon.new_frames}
        line = [frame]
        for step in line:
            line += parents.pop(step, ())
        return ancestor in line

    def new_name(self, typed: str, drafts: Iterable[str] = ()) -> str:
        """A user's name for a new frame, in FrameNet's style."""
        name = "_".join(typed.split())
        if not _FRAME_NAME.fullmatch(name):
            raise InputError(
                f"{typed[:100]!r} cannot name a frame. Start with a letter, and use at most 100 "
                "of A to Z, digits, hyphens and underscores."
            )
        if name in self or fold(name) in map(fold, drafts):
            raise InputError(f"There is already a frame {name}. Choose another name.")
        return name[0].upper() + name[1:]


def fold(name: str) -> str:
    return "_".join(name.casefold().split())


def working_name(words: str, taken: Container[str]) -> str:
    """A valid name made from some words. `taken` holds folded names."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    stem = "_".join(re.findall(r"[A-Za-z][A-Za-z0-9]*", plain))[:80].capitalize() or "Draft"
    name, number = stem, 1
    while fold(name) in taken:
        number += 1
        name = f"{stem}_{number}"
    return name
