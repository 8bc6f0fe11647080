"""Giving a passage the plain form that a parser expects, and finding the way back."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fnexpand.documents import markup, typesetting
from fnexpand.documents.edits import Edit, Vocabulary
from fnexpand.records import Offsets

#: A longer run without a space is no word, and takes spaCy's tokenizer quadratic time.
LONGEST_WORD = 500
_PLAIN_MARKS = dict(zip("\u2018\u2019\u02bc\u201c\u201d\u2010\u2011", "'''\"\"--", strict=True))
_MARK = re.compile(f"[{''.join(_PLAIN_MARKS)}]")
_BLOB = re.compile(rf"(?<!\S)\S{{{LONGEST_WORD + 1},}}")
_GAP = re.compile(r"[\s\x00-\x1f\x7f]{2,}|[^\S ]|[\x00-\x1f\x7f]|\A | \Z")
_WORD = re.compile(r"\S+")
_SPACE = re.compile(r"\s[\s\xad]*")


class PlainText:
    """A passage on one line, with whole words, single spaces, straight quotes and no markup."""

    def __init__(self, written: str, vocabulary: Vocabulary) -> None:
        self._written = self.text = written
        # For each character of the plain text, the stretch of the written one that it stands for.
        self._starts: Sequence[int] = range(len(written))
        self._ends: Sequence[int] = range(1, len(written) + 1)
        for step in _STEPS:
            if edits := list(step(self.text, vocabulary)):
                self._apply(edits)

    def locate(self, offsets: Iterable[Iterable[int]]) -> Offsets:
        """The same words in the written text. A line's end or markup makes two parts of one."""
        parts: list[tuple[int, int]] = []
        for first, last in offsets:
            before = len(parts)
            for word in _WORD.finditer(self.text, first, last):
                start, end = self._starts[word.start()], self._ends[word.end() - 1]
                if len(parts) > before and self._written[parts[-1][1] : start] in (" ", ""):
                    start = parts.pop()[0]
                for gap in _SPACE.finditer(self._written, start, end):
                    if gap[0] != " ":
                        parts.append((start, gap.start()))
                        start = gap.end()
                parts.append((start, end))
        return tuple(parts)

    def _apply(self, edits: Iterable[Edit]) -> None:
        pieces, at = [], 0
        starts: list[int] = []
        ends: list[int] = []
        for start, end, plain in edits:
            pieces += [self.text[at:start], plain]
            starts += self._starts[at:start]
            ends += self._ends[at:start]
            if plain:
                starts += [self._starts[start]] * len(plain)
                ends += [self._ends[end - 1]] * len(plain)
            at = end
        self.text = "".join(pieces) + self.text[at:]
        self._starts, self._ends = [*starts, *self._starts[at:]], [*ends, *self._ends[at:]]


def _marks(text: str, _: Vocabulary) -> Iterator[Edit]:
    return ((*mark.span(), _PLAIN_MARKS[mark[0]]) for mark in _MARK.finditer(text))


def _blobs(text: str, _: Vocabulary) -> Iterator[Edit]:
    return ((*blob.span(), "…") for blob in _BLOB.finditer(text))


def _gaps(text: str, _: Vocabulary) -> Iterator[Edit]:
    for gap in _GAP.finditer(text):
        yield *gap.span(), " " if gap.start() > 0 and gap.end() < len(text) else ""


_STEPS = (
    markup.colours,
    markup.tags,
    markup.entities,
    markup.links,
    _marks,
    typesetting.letters,
    typesetting.invisibles,
    typesetting.soft_hyphens,
    markup.notes,
    markup.emphasis,
    typesetting.hyphens,
    typesetting.ligatures,
    typesetting.apostrophes,
    typesetting.dashes,
    _blobs,
    _gaps,
)
