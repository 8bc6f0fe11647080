"""`fnexpand coverage`."""

from typing import Any

import click

from fnexpand.cli.options import format_option
from fnexpand.cli.output import print_records
from fnexpand.cli.texts import passages_from, text_options
from fnexpand.records import Record

_GAPS_SHOWN = 8


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@format_option("html")
@text_options
def coverage(
    paths: tuple[str, ...], format: str, encoding: str, text_field: str | None, **options: Any
) -> None:
    """Say how much of a text FrameNet covers, and what the expansions add.

    A PATH is as for `fnexpand tag`. --include-known and --new-senses are always on, and --elements
    changes nothing.
    """
    with passages_from(paths, encoding, text_field) as passages:
        from fnexpand.corpus.coverage import coverage as measure
        from fnexpand.report.coverage import render

        records = measure(passages, **options)
        if format == "html":
            page = render(records, paths, options["expansion"])
            click.echo(page.encode(errors="backslashreplace"), nl=False)
        elif format == "jsonl":
            print_records(records, format, ())
        else:
            _print_tables(records)


def _print_tables(records: list[Record]) -> None:
    from fnexpand.corpus.coverage import CLASSES

    parts = {r["pos"] for r in records} - {"all"}
    rows = (
        r | {kind: f"{r[kind] / r['total']:.1%}" if r["total"] else None for kind in CLASSES}
        for r in records
        if r["pos"] != "all" or len(parts) > 1
    )
    print_records(rows, "table", ("pos", "unit", "total", *CLASSES))
    click.echo()
    gaps = (
        {"pos": r["pos"], "gaps": [f"{g['lu']} {g['count']}" for g in r["gaps"][:_GAPS_SHOWN]]}
        for r in records
        if r["unit"] == "token" and r["pos"] != "all" and r["gaps"]
    )
    print_records(gaps, "table", ("pos", "gaps"))
