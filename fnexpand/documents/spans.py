"""Span groups that outlast a change of their Doc's tokens, such as `merge_entities` makes.

spaCy leaves a group's token numbers as they were, so its spans slide or fall off the Doc's end.
"""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

#: A span as spaCy stores it: ID, KB ID, label, its tokens and its characters. Nothing else gives
#: the characters of a span whose tokens are gone.
_STORED = struct.Struct(">QQQllll")


class AnchoredSpans(SpanGroup):
    """Finds its tokens again by their characters, whenever the Doc's length has changed.

    The span of a word that is now part of a larger token is that token. It keeps the word's
    `start_char` and `end_char`, under which its extensions are stored.
    """

    def __init__(self, doc: Doc, *, name: str = "", spans: Iterable[Span] = ()) -> None:
        super().__init__(doc, name=name, spans=list(spans))
        self._length: int | None = len(doc)

    @classmethod
    def of(cls, group: SpanGroup, doc: Doc) -> "AnchoredSpans":
        """A copy of any group, such as one from a DocBin, for a Doc of the same text."""
        copy = cls(doc)
        copy.from_bytes(SpanGroup.to_bytes(group))
        copy._length = None
        return copy

    def __getitem__(self, i: int) -> Span:
        self._align()
        return super().__getitem__(i)

    def to_bytes(self) -> bytes:
        self._align()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> "AnchoredSpans":
        return self.of(self, self.doc if doc is None else doc)

    def _align(self) -> None:
        if self._length == len(self.doc):
            return
        starts = [token.idx for token in self.doc]
        stored: Any = srsly.msgpack_loads(super().to_bytes())
        stored["spans"] = [
            _STORED.pack(*ids, bisect_right(starts, a) - 1, bisect_left(starts, b), a, b)
            for *ids, _, _, a, b in map(_STORED.unpack, stored["spans"])
        ]
        self.from_bytes(srsly.msgpack_dumps(stored))
        self._length = len(starts)
