"""The sentence around a target."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fnexpand.records import Example

if TYPE_CHECKING:
    from spacy.tokens import Doc

#: Characters kept on each side of a target. Only a list or a table runs past them.
_MARGIN = 300


class Sentences:
    """The sentences of one Doc."""

    def __init__(self, doc: "Doc", source: str = "") -> None:
        self._text, self._source = doc.text, source
        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents]
        else:
            from spacy.pipeline import Sentencizer

            firsts = Sentencizer().predict([doc])[0]
            starts = [token.idx for token, first in zip(doc, firsts, strict=True) if first]
        #: Where each sentence starts, and where the last one ends.
        self.bounds = [*starts, len(self._text)]
        # All the targets of a sentence share one string, however long it is.
        self._sliced: dict[tuple[int, int], str] = {}

    def whole(self, offsets: Sequence[Sequence[int]]) -> Example:
        """The target's sentence, with offsets that count from its start."""
        start, end = bounds = self._containing(offsets)
        if bounds not in self._sliced:
            self._sliced[bounds] = self._text[start:end].rstrip()
        return self._example(self._sliced[bounds], start, offsets)

    def around(self, offsets: Sequence[Sequence[int]]) -> Example:
        """As `whole`, but cut to a length that a person can read."""
        text, first, last = self._text, offsets[0][0], offsets[-1][1]
        start, end = self._containing(offsets)
        if start < first - _MARGIN:
            start = text.find(" ", first - _MARGIN, first) + 1 or first
        if end > last + _MARGIN:
            end = max(text.rfind(" ", last, last + _MARGIN), last)
        start = first - len(text[start:first].lstrip())
        end = last + len(text[last:end].rstrip())
        return self._example(text[start:end], start, offsets)

    def _containing(self, offsets: Sequence[Sequence[int]]) -> tuple[int, int]:
        start = self.bounds[bisect_right(self.bounds, offsets[0][0]) - 1]
        return start, self.bounds[bisect_right(self.bounds, offsets[-1][1] - 1)]

    def _example(self, text: str, start: int, offsets: Sequence[Sequence[int]]) -> Example:
        return Example(text, tuple((a - start, b - start) for a, b in offsets), self._source)
