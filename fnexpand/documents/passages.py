"""Cutting a text of any size into passages.

A document's passages, end to end, are its text to the last character.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

#: A paragraph of more characters than this is cut, at a sentence's end where it has one.
LONGEST_PASSAGE = 10_000
# No editor wraps at a greater width, so a longer line ends where its writer ended it.
WIDEST_WRAP = 132
# Where no line goes on in lower case, lines that are narrower than this, or more, are a list.
_NARROWEST_WRAP = 50
_MOST_CAPITAL_LINES = 4
# Wrapped lines are ragged: one counts as full if the next word would take it past this share.
_FULL_LINE = 0.8

BREAK = r"(?:\r\n|\r(?!\n)|[\n\f\x85\u2028\u2029])"
_BLANK_LINE = re.compile(rf"{BREAK}[ \t\xa0]*{BREAK}\s*")
_DIVIDED_WORD = re.compile(r"\w[-¬\xad]\s+[a-z]")
_LINE_END = re.compile(rf"{BREAK}[\s\xad]*")
# Four small letters before the stop rule out most abbreviations.
_SENTENCE_END = re.compile(r"(?<=[a-z]{4})[.!?][\"'”’)]*\s+(?=[\"'“‘(]?[A-Z])")
SPACE = re.compile(r"\s+")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Token(NamedTuple):
    """A token as the user annotated it. What they left out is empty, or for `head` None."""

    form: str
    space: bool
    lemma: str
    pos: str
    tag: str
    head: int | None
    dep: str


@dataclass(frozen=True)
class Passage:
    """A paragraph or so of a document, as written, and where in the document it starts."""

    source: str
    start: int
    text: str
    #: The text's tokens, if it came with them. It is then neither tidied nor tokenised.
    tokens: tuple[Token, ...] = field(default=(), repr=False)


def cut(source: str, chunks: Iterable[str]) -> Iterator[Passage]:
    """The passages of a text that arrives in chunks. They do not depend on the chunks' sizes."""
    start = 0
    for paragraph in _paragraphs(chunks):
        for text in _unwrapped_lines(paragraph):
            yield Passage(source, start, text)
            start += len(text)


def printable(text: str) -> str:
    """Half a surrogate pair, as in a clipped emoji, can be neither parsed nor printed."""
    return _SURROGATE.sub("\ufffd", text)


def _paragraphs(chunks: Iterable[str]) -> Iterator[str]:
    text, at = "", 0
    for chunk in chunks:
        text, at = text[at:] + chunk, 0
        while len(text) - at > LONGEST_PASSAGE:
            yield text[at : (at := _end_of_paragraph(text, at))]
    while at < len(text):
        yield text[at : (at := _end_of_paragraph(text, at))]


def _end_of_paragraph(text: str, start: int) -> int:
    limit = start + LONGEST_PASSAGE
    for blank in _BLANK_LINE.finditer(text, start, limit):
        # A word that is divided at the foot of a page goes on after the gap.
        if not _DIVIDED_WORD.match(text, max(start, blank.start() - 2), limit):
            return blank.end()
    if len(text) <= limit:
        return len(text)
    for boundary in (_SENTENCE_END, _LINE_END, SPACE):
        if ends := [match.end() for match in boundary.finditer(text, start, limit)]:
            return ends[-1]
    return limit


def _unwrapped_lines(paragraph: str) -> Iterator[str]:
    """Divide at the line ends that the writer meant, as after a heading or between posts."""
    ends = sorted({0, *(match.end() for match in _LINE_END.finditer(paragraph)), len(paragraph)})
    lines = [paragraph[start:end].strip() for start, end in pairwise(ends)]
    # A line without a space, such as an address, cannot be wrapped.
    width = max((len(line) for line in lines if " " in line), default=0)
    is_list = not any(line[:1].islower() for line in lines[1:]) and (
        width < _NARROWEST_WRAP or len(lines) > _MOST_CAPITAL_LINES
    )
    start = 0
    for end, (line, following) in zip(ends[1:], pairwise(lines), strict=False):
        if is_list or not _is_wrapped(line, following, width):
            yield paragraph[start:end]
            start = end
    yield paragraph[start:]


def _is_wrapped(line: str, following: str, width: int) -> bool:
    if line.endswith(("-", "¬", "\xad")) and following[:1].islower():
        return True
    if len(line) > WIDEST_WRAP:
        return False
    if following[:1].islower() and not line.endswith((".", "!", "?")):
        return True
    reach = len(line) + 1 + len(following.partition(" ")[0])
    return width <= WIDEST_WRAP and reach > _FULL_LINE * width
