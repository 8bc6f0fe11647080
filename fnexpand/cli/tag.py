"""`fnexpand tag`."""

import sys
from itertools import chain
from typing import Any

import click

from fnexpand.cli.options import format_option
from fnexpand.cli.output import print_records
from fnexpand.cli.texts import passages_from, text_options

_COLUMNS = ("source", "offsets", "text", "lu", "status", "frame", "confidence", "anomaly_score")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@format_option("html")
@text_options
def tag(
    paths: tuple[str, ...], format: str, encoding: str, text_field: str | None, **options: Any
) -> None:
    """Give a frame to each word in a text that FrameNet lacks.

    A PATH is a file, a folder of them, or - for standard input: plain text, HTML, Markdown, .docx,
    PDF, .srt, .vtt, CoNLL-U, .jsonl or .spacy, also under gzip.
    """
    # A bar would tangle with results that go to the same terminal.
    with passages_from(paths, encoding, text_field, bar=not sys.stdout.isatty()) as passages:
        from fnexpand.corpus.runs import tag_passages
        from fnexpand.report.tagged import render

        stream = tag_passages(passages, **options)
        # Nothing is printed until the first answer has shown that the input and settings are good.
        tagged = chain([next(stream)], stream)
        if format == "html":
            for chunk in render((p.source, p.text, records) for p, records in tagged):
                click.echo(chunk.encode(), nl=False)
        else:
            columns = (*_COLUMNS, "elements") if options["elements"] else _COLUMNS
            print_records((r for piece in tagged for r in piece.in_document()), format, columns)
