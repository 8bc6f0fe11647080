"""The pages of a PDF, without their running heads and numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from fnexpand.documents.source import Source
from fnexpand.errors import InputError

# PDFium gives one of these in place of a hyphen and the line's end after it.
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]")
_DIVIDED_WORD = re.compile(r"(?<!\S)\S*\w[-\xad]\Z")
_NUMBER = re.compile(r"\d+")
#: A running head is on at least so many pages.
_RUNNING = 3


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
    """Such a line is first or last on several pages, but for its numbers, and is no sentence."""
    edges = Counter(
        line for lines in pages for line in {_NUMBER.sub("0", e) for e in lines[:1] + lines[-1:]}
    )

    def is_running(line: str) -> bool:
        repeated = edges[_NUMBER.sub("0", line)] >= _RUNNING
        return line.isdigit() or (repeated and not line.endswith((".", "!", "?")))

    kept = []
    for lines in pages:
        ends = (0, len(lines) - 1) if len(lines) > 1 else ()
        body = (line for at, line in enumerate(lines) if not (at in ends and is_running(line)))
        kept.append("\n".join(body).strip())
    return kept
