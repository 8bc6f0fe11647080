"""What the steps of tidying share: each gives the edits of a text, in order."""

import re
from collections.abc import Container
from typing import Protocol

#: A `[start, end)` stretch of a text, and what takes its place.
Edit = tuple[int, int, str]

_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_WORD = 60


class Vocabulary(Protocol):
    """What tidying must know of the language."""

    @property
    def conjunctions(self) -> Container[str]:
        """The words that follow a suspended hyphen, as in "pre- and post-war"."""

    @property
    def clitics(self) -> Container[str]:
        """What follows an apostrophe inside a word."""

    def is_word(self, form: str) -> bool: ...

    def is_divided(self, head: str, tail: str) -> bool:
        """Whether a hyphen between these at a line's end is the typesetter's."""

    def are_two_words(self, head: str, tail: str) -> bool:
        """Whether these would have a space between them, and not be one word."""


def word_before(text: str, end: int) -> str:
    return word_after(text[max(0, end - _LONGEST_WORD) : end][::-1], 0)[::-1]


def word_after(text: str, start: int) -> str:
    letters = _LETTERS.match(text, start, start + _LONGEST_WORD)
    return letters[0] if letters else ""
