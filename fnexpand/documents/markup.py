"""The marks that stay in text pasted from the web or Markdown: tags, links, notes, emphasis."""

import html
import re
from collections.abc import Iterator

from fnexpand.documents.edits import Edit, Vocabulary, word_before

_INLINE = "a|abbr|b|big|cite|del|em|font|i|ins|mark|q|s|small|span|strong|sub|sup|u|wbr"
_BLOCK = "blockquote|br|dd|div|dl|dt|h[1-6]|hr|img|li|ol|p|table|td|th|tr|ul"
_TAG = re.compile(
    rf"""</?(?:(?P<inline>{_INLINE})|(?P<code>code|kbd|tt)|{_BLOCK})
    (?:\s+[\w:-]+\s*=[^<>]{{0,2000}}|\s*/?)>""",
    re.VERBOSE | re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,9}|#\d{2,6}|#[xX][\da-fA-F]{2,5});")
_LINK = re.compile(
    r"\[(?<![\w\]]\[)(?P<inside>[^\[\]]{1,300})\]\((?:[^\s()]|\([^\s()]*\)){1,2000}\)"
)
#: `__init__` and `a*b*c` are code.
_EMPHASIS = re.compile(
    r"""([*_~])(?<![\w*~].)(?P<more>\1{0,2})(?!(?<=__)\w+__)
    (?P<inside>[^\s*_~][^*_~]{0,300}?)(?<!\s)\1(?P=more)(?![\w*(])""",
    re.VERBOSE,
)
_NUMBERED = r"\[\^?[1-9][\d,–-]{0,30}\]"
_WORDED = r"\[(?:[a-z]|edit|sic|(?:note|nb) \d+|[a-z]+ needed|[a-z ]{3,20}\?)\]"
_NOTE = re.compile(rf"(?:{_NUMBERED}|{_WORDED})+(?![\w\[(=]|\.\w)|[¹²³⁰⁴-⁹†‡]+")


def tags(text: str, _: Vocabulary) -> Iterator[Edit]:
    for tag in _TAG.finditer(text):
        yield *tag.span(), "" if tag["inline"] else "`" if tag["code"] else " "


def colours(text: str, _: Vocabulary) -> Iterator[Edit]:
    return ((*code.span(), " ") for code in _COLOUR.finditer(text))


def entities(text: str, _: Vocabulary) -> Iterator[Edit]:
    return ((*entity.span(), html.unescape(entity[0])) for entity in _ENTITY.finditer(text))


def links(text: str, _: Vocabulary) -> Iterator[Edit]:
    return _all_but_inside(_LINK, text)


def emphasis(text: str, _: Vocabulary) -> Iterator[Edit]:
    return _all_but_inside(_EMPHASIS, text)


def notes(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    """After anything but a word or a stop it is rather an index or a power: `argv[1]`, km²."""
    for note in _NOTE.finditer(text):
        start = note.start()
        word = word_before(text, start)
        after_stop = start > 0 and text[start - 1] in ".,;:!?\"'”’)"
        if after_stop or (len(word) > 2 and vocabulary.is_word(word)):
            yield *note.span(), ""


def _all_but_inside(pattern: re.Pattern[str], text: str) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        yield match.start(), match.start("inside"), ""
        yield match.end("inside"), match.end(), ""
