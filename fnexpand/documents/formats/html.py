"""The text that a browser shows of a page, without its menus, code and note marks."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lxml import etree

from fnexpand.documents.limits import MAX_MARKUP
from fnexpand.documents.source import Source
from fnexpand.errors import InputError

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)
_UNREAD = frozenset(
    """title script style template noscript iframe svg math nav select button textarea
    rt rp del xml""".split()  # noqa: SIM905
)
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section
    summary table td th tr ul""".split()  # noqa: SIM905
)
_CODE = ("code", "kbd", "samp", "tt")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_ORDINAL = re.compile(r"st|nd|rd|th")
_SPACE = re.compile(r"[ \t\r\n\f]+")


def read(source: Source) -> Iterator[tuple[None, str]]:
    content = source.content(MAX_MARKUP)
    try:
        page = replace(source, stream=io.BytesIO(content)).text()
    except InputError as error:
        page = _as_declared(content, error)
    yield None, text_of(page)


def _as_declared(content: bytes, error: InputError) -> str:
    """The declaration comes second, since a page that is saved again in UTF-8 keeps its old one."""
    if declared := _CHARSET.search(content, 0, 8192):
        # As in a browser, these names mean Windows's superset, with its curly quotes.
        name = re.sub(
            r"^(iso-?8859-1|latin-?1|(us-)?ascii)$", "cp1252", declared[1].decode().lower()
        )
        with suppress(LookupError, UnicodeError):
            return content.decode(name)
    raise error


def text_of(page: str) -> str:
    """Its paragraphs, with an empty line between them. Code in a sentence is put in backticks."""
    parser = etree.HTMLParser(target=_Paragraphs(), encoding="utf-8", huge_tree=True)  # type: ignore
    parser.feed(page.encode(errors="replace") or b" ")
    return "\n\n".join(parser.close())  # type: ignore[arg-type]


class _Paragraphs:
    """A target for lxml's parser. It builds no tree, so unclosed tags may nest to any depth."""

    def __init__(self) -> None:
        self._paragraphs: list[str] = []
        self._pieces: list[str] = []
        # For each open element, whether it is unread, and where its pieces start.
        self._open: list[tuple[bool, int]] = []
        self._unread = self._preformatted = 0
        self._is_listing = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _BLOCKS and not self._preformatted:
            self._end_paragraph()
        hidden = "hidden" in attributes or _HIDDEN.search(attributes.get("style", ""))
        unread = bool(tag in _UNREAD or hidden or attributes.get("role") == "navigation")
        self._open.append((unread, len(self._pieces)))
        self._unread += unread
        self._preformatted += tag == "pre"
        # Mail archives and old books set prose in a bare `pre`. Code is marked, or coloured.
        self._is_listing |= bool(self._preformatted) and tag in (*_CODE, "span")
        if tag == "br" and not self._unread:
            self._pieces.append("\n")

    def data(self, text: str) -> None:
        if not self._unread:
            self._pieces.append(text if self._preformatted else _SPACE.sub(" ", text))

    def end(self, tag: str) -> None:
        unread, first = self._open.pop()
        self._unread -= unread
        self._preformatted -= tag == "pre"
        if tag in (*_CODE, "sup") and (inside := "".join(self._pieces[first:])):
            if tag != "sup":
                self._pieces[first:] = [f"`{inside.replace('`', '')}`"]
            elif not _ORDINAL.fullmatch(inside):
                self._pieces[first:] = [" " * (inside != inside.strip())]
        if tag in _BLOCKS and not self._preformatted:
            self._end_paragraph()

    def close(self) -> list[str]:
        self._end_paragraph()
        return self._paragraphs

    def _end_paragraph(self) -> None:
        lines = re.sub(" +", " ", "".join(self._pieces)).strip().split("\n")
        if any(lines) and not self._is_listing:
            self._paragraphs.append("\n".join(map(str.strip, lines)))
        self._pieces, self._is_listing = [], False
