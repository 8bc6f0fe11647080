"""Mending the words that typesetting, PDF extraction and OCR have divided or run together."""

import re
import unicodedata
from collections.abc import Iterator

from fnexpand.documents.edits import Edit, Vocabulary, word_after, word_before
from fnexpand.documents.passages import BREAK

_LETTER = re.compile(r"\w[\u0300-\u036f]+|[\ufb00-\ufb06]")
_INVISIBLE = re.compile(r"[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_SOFT_HYPHEN = re.compile(rf"(?:(?<=\w)[ \t]*{BREAK}[ \t]*)?\xad\s*")
#: OCR reads a hyphen at a line's end as any of these, and may turn the line's end into a space.
_OPEN_HYPHEN = re.compile(r"[-¬⸗](?<=\w.)\s+(?=\w)")
_LINE_END = re.compile(BREAK)
_LIGATURE = re.compile(r"f(?:f[il]?|[il])(?= [a-z])")
_APOSTROPHE = re.compile(r"'(?:(?<=\w ') ?|(?<=\w') )(?=[a-z]{1,2}\b(?![-']))")
_DASH = re.compile(r"--+|[-–—]")


def letters(text: str, _: Vocabulary) -> Iterator[Edit]:
    if not text.isascii():
        for letter in _LETTER.finditer(text):
            yield *letter.span(), unicodedata.normalize("NFKC", letter[0])


def invisibles(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    for run in _INVISIBLE.finditer(text):
        head, tail = word_before(text, run.start()), word_after(text, run.end())
        # Away from letters, a joiner makes one emoji of two.
        if head or tail or run[0] != "\u200d":
            yield *run.span(), " " if head and tail and vocabulary.are_two_words(head, tail) else ""


def soft_hyphens(text: str, _: Vocabulary) -> Iterator[Edit]:
    if "\xad" in text:
        yield from ((*hyphen.span(), "") for hyphen in _SOFT_HYPHEN.finditer(text))


def hyphens(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    """A line's last hyphen goes from "infor-mation", and stays in "fine-tuned"."""
    for hyphen in _OPEN_HYPHEN.finditer(text):
        start, end = hyphen.span()
        head, tail = word_before(text, start), word_after(text, end)
        divided = bool(head and tail) and vocabulary.is_divided(head, tail)
        known = divided and vocabulary.is_word(head + tail)
        at_line_end = _LINE_END.search(hyphen[0])
        if hyphen[0][0] != "-":
            if head and tail:
                yield start, end, ""
        elif tail in vocabulary.conjunctions and not known:
            continue
        elif at_line_end:
            yield start if divided else start + 1, end, ""
        elif known and len(head) > 2:
            yield start, end, ""


def ligatures(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    """A PDF's ligature comes with a space after it or around it: "in fl ammation"."""
    is_word, done = vocabulary.is_word, -1
    for ligature in _LIGATURE.finditer(text):
        start, end = ligature.span()
        own, tail = word_before(text, end), word_after(text, end + 1)
        alone = own == ligature[0]
        if start <= done or (not alone and is_word(own)):
            continue
        head = word_before(text, start - 1) if alone and text[start - 1 : start] == " " else ""
        if head and is_word(head + own + tail) and not (is_word(head) and is_word(own + tail)):
            yield start - 1, start, ""
        elif not is_word(own + tail):
            continue
        yield end, (done := end + 1), ""


def apostrophes(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    """As in "didn ' t"."""
    for mark in _APOSTROPHE.finditer(text):
        start, end = mark.span()
        if word_after(text, end) in vocabulary.clitics:
            if text[start - 1] == " ":
                yield start - 1, start, ""
            yield start + 1, end, ""


def dashes(text: str, _: Vocabulary) -> Iterator[Edit]:
    """Set apart the dash that opens a turn of a dialogue, and one that touches another mark."""
    for dash in _DASH.finditer(text):
        start, end = dash.span()
        before, after = text[max(0, start - 2) : start], text[end : end + 1]
        if before[-1:].isalnum() and after.isalnum():
            continue
        opens = not before or before[-1] in "\r\n" or before in (". ", "? ", "! ")
        if opens and after.isupper():
            yield start, end, f"{dash[0]} "
        elif dash[0] != "-" and before[-1:].strip() and after not in ">[":
            yield start, end, f" {dash[0]} "
