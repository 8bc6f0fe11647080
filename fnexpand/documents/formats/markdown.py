"""Markdown as GitHub renders it, without front matter and formulas."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from fnexpand.documents.formats.html import text_of
from fnexpand.documents.source import Source


def read(source: Source) -> Iterator[tuple[None, str]]:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin)
    # "From $5 to $10" holds no formula.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)
    for rule in ("math_inline", "math_block", "math_block_label", "footnote_anchor"):
        parser.add_render_rule(rule, lambda *_: "")
    yield None, text_of(parser.render(source.text()))
