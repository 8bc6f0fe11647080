"""The pages of a PDF, without their running heads and numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile

import pypdfium2

from fnexpand.documents.source import Source
from fnexpand.errors import InputError

# PDFium gives one of these in place of a hyphen and the line's end after it.
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")
_DIVIDED_WORD = re.compile(r"(?<!\S)\S*\w[-\xad\u2010]\Z")
_NUMBER = re.compile(r"\d+")
#: A running head is on at least so many pages, and heads and feet have at most so many lines.
_RUNNING = 3
_EDGE = 4


def read(source: Source) -> Iterator[tuple[int, str]]:
    """A word that a page's end divides counts to the next page."""
    pages = _without_running_lines(_pages(source))
    if not any(pages):
        raise InputError(
            f"{source.name} is a PDF without text, such as a scan. Run it through OCR first."
        )
    carried = ""
    for number, page in enumerate(pages, 1):
        text, carried = carried + page, ""
        if number < len(pages) and (divided := _DIVIDED_WORD.search(text)):
            text, carried = text[: divided.start()], f"{divided[0]}\n"
        yield number, text


def _pages(source: Source) -> list[list[str]]:
    """The lines of each page."""
    with source.parsing("a PDF"):
        try:
            document = pypdfium2.PdfDocument(source.content())
        except pypdfium2.PdfiumError as error:
            if error.err_code != pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise
            raise InputError(
                f"{source.name} is a PDF with a password. Save a copy without one."
            ) from None
        pages = []
        with closing(document):
            for page in document:
                with closing(page):
                    text = _LINE_END_HYPHEN.sub("-\n", page.get_textpage().get_text_range())
                pages.append([line.strip() for line in text.strip().splitlines()])
        return pages


def _without_running_lines(pages: list[list[str]]) -> list[str]:
    """Such a line is at the edge of several pages, but for its numbers, and is no sentence."""
    # Pages that are alike throughout, as in a form letter, show no head.
    distinct = {tuple(_NUMBER.sub("0", line) for line in lines) for lines in pages}
    edges = Counter(line for lines in distinct for line in {*lines[:_EDGE], *lines[-_EDGE:]})

    def is_running(line: str) -> bool:
        repeated = edges[_NUMBER.sub("0", line)] >= _RUNNING
        return line.isdigit() or (repeated and not line.endswith((".", "!", "?")))

    def body(lines: list[str]) -> str:
        head = len(list(takewhile(is_running, lines[:_EDGE])))
        foot = len(list(takewhile(is_running, lines[::-1][:_EDGE])))
        return "\n".join(lines[head : len(lines) - foot]).strip()

    return list(map(body, pages))
