"""Giving a passage the plain form that a parser expects, and finding the way back."""

import re
import unicodedata
from collections.abc import Container, Iterable
from typing import Protocol

from fnexpand.documents.passages import BREAK, SPACE, WIDEST_WRAP
from fnexpand.records import Offsets

#: A longer run without a space is no word, and takes spaCy's tokenizer quadratic time.
LONGEST_WORD = 500
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u2010\u2011", "'''\"\"--")
_AFTER_HYPHEN = re.compile(r"-\s+(\w+)\s")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_UNTIDY = re.compile(
    rf"""(?P<blob>(?<!\S)\S{{{LONGEST_WORD + 1},}})
    | (?P<hyphen>(?<=\w)-(?=[ \t]*{BREAK}[ \t]*\w))
    | (?P<joint>(?<=\w-)[ \t]*{BREAK}[ \t]*(?=\w)|\xad\s*|[\u200b\u2060\ufeff]+)
    | (?P<citation>(?<=[a-z]{{3}})\[[1-9][\d,–-]{{0,30}}\](?![\w\[(=]|\.\w))
    | (?P<gap>[\s\x00-\x1f\x7f]{{2,}}|[^\S ]|[\x00-\x1f\x7f]|\A[ ]|[ ]\Z)
    | (?P<letter>\w[\u0300-\u036f]+|[\ufb00-\ufb06])""",
    re.VERBOSE,
)


class Vocabulary(Protocol):
    """What tidying must know of the language."""

    @property
    def conjunctions(self) -> Container[str]:
        """The words that follow a suspended hyphen, as in "pre- and post-war"."""

    def is_word(self, form: str) -> bool: ...


class PlainText:
    """A passage on one line, with single spaces, straight quotes and composed accents."""

    def __init__(self, written: str, vocabulary: Vocabulary) -> None:
        self._written = written
        # For each character of the plain text, the stretch of the written one that it stands for.
        self._starts: list[int] = []
        self._ends: list[int] = []
        straight = _COLOUR.sub(lambda code: " " * len(code[0]), written.translate(_PLAIN_MARKS))
        pieces, at = [], 0
        for match in _UNTIDY.finditer(straight):
            start, end = match.span()
            plain = _plain(match, vocabulary)
            pieces += [straight[at:start], plain]
            self._starts += [*range(at, start), *[start] * len(plain)]
            self._ends += [*range(at + 1, start + 1), *[end] * len(plain)]
            at = end
        self._starts += range(at, len(written))
        self._ends += range(at + 1, len(written) + 1)
        self.text = "".join(pieces) + straight[at:]

    def locate(self, offsets: Iterable[Iterable[int]]) -> Offsets:
        """The same words in the written text. A part that runs over a line's end becomes two."""
        parts = []
        for first, last in offsets:
            start, end = self._starts[first], self._ends[last - 1]
            for gap in SPACE.finditer(self._written, start, end):
                if gap[0] != " ":
                    parts.append((start, gap.start()))
                    start = gap.end()
            parts.append((start, end))
        return tuple(parts)


def _plain(match: re.Match[str], vocabulary: Vocabulary) -> str:
    text, start = match.string, match.start()
    if match.lastgroup == "letter":
        return unicodedata.normalize("NFKC", match[0])
    if match.lastgroup == "blob":
        return "…"
    if match.lastgroup == "hyphen":
        return "" if _divides_a_word(text, start, vocabulary) else "-"
    if match.lastgroup == "citation":
        # After anything but a word it is rather an index, as in `argv[1]`.
        return "" if vocabulary.is_word(_word_before(text, start)) else match[0]
    if match.lastgroup == "joint":
        after = _AFTER_HYPHEN.match(text, max(0, start - 1))
        suspended = after and after[1] in vocabulary.conjunctions
        return " " if suspended and not _divides_a_word(text, start - 1, vocabulary) else ""
    inside = start > 0 and match.end() < len(text)
    return " " if inside else ""


def _divides_a_word(text: str, hyphen: int, vocabulary: Vocabulary) -> bool:
    """Whether a line's last hyphen is the typesetter's: "infor-mation", but not "fine-tuned"."""
    head = _word_before(text, hyphen)
    tail = re.findall(r"\w+|$", text[hyphen : hyphen + WIDEST_WRAP])[0]
    return vocabulary.is_word(head + tail) and not vocabulary.is_word(f"{head}-{tail}")


def _word_before(text: str, end: int) -> str:
    words: list[str] = re.findall(r"\w+", text[max(0, end - WIDEST_WRAP) : end])
    return words[-1] if words else ""
