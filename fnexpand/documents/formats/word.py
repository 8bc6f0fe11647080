"""A Word document with its tables and notes, as it is when all tracked changes are accepted."""

from collections.abc import Iterator

import mammoth

from fnexpand.documents.formats.html import text_of
from fnexpand.documents.source import Source

_CODE_STYLES = """
p[style-name='Source Code'] => pre > code:fresh
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
"""


def read(source: Source) -> Iterator[tuple[None, str]]:
    with source.parsing("a Word document"):
        page = mammoth.convert_to_html(
            source.package(),
            style_map=_CODE_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    # Each note ends in a link back to its mark.
    yield None, text_of(page.value.replace("↑</a>", "</a>"))
