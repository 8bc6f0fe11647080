"""The phrase type (PT) and grammatical function (GF) of a span, in FrameNet's labels.

The rules follow chapters 4 and 5 of Ruppenhofer et al. (2016), over spaCy's English parses.
"""

from collections.abc import Sequence
from functools import cached_property

from fnexpand.elements.parses import ROOT, Parse

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")


class Constituent:
    """Some words of a sentence, as they stand to a target. Both are given by their places."""

    def __init__(self, parse: Parse, words: Sequence[int], target: Sequence[int]) -> None:
        self._parse, self._words = parse, words
        self._head, self._target = parse.head_of(words), parse.head_of(target)

    @property
    def marked_phrase(self) -> str:
        """The phrase type with its preposition, as the release's valences have it."""
        if self.phrase.startswith("PP"):
            return f"{self.phrase}[{self._parse.words[self._head].lower()}]"
        return self.phrase

    @cached_property
    def phrase(self) -> str:
        parse, tag = self._parse, self._parse.tags[self._head]
        if parse.tags[self._words[-1]] in ("POS", "PRP$", "WP$"):
            return "Poss"
        if tag in ("IN", "TO"):
            return "PP"
        if tag.startswith("VB"):
            return "VPto" if parse.tags[self._words[0]] == "TO" else "Sfin"
        if tag.startswith("JJ"):
            return "AJP"
        if tag.startswith("RB"):
            return "AVP"
        return "N" if parse.relations[self._head] == "compound" or self._is_modified else "NP"

    @cached_property
    def function(self) -> str:
        relation = self._parse.relations[self._head]
        if self.phrase == "Poss":
            return "Gen"
        if self._is_modified:
            return "Head"
        if self.phrase != "NP":
            return "Dep"
        return "Ext" if relation in _SUBJECTS or self._head < self._target else "Obj"

    @property
    def _is_modified(self) -> bool:
        parse = self._parse
        governor = parse.heads[self._target]
        return (
            governor != ROOT and governor in self._words and parse.relations[self._target] == "amod"
        )
