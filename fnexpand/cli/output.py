"""Records on standard output, as JSON Lines or as a table."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import click

#: The columns take their widths from this many rows, so that a table streams.
_MEASURED_ROWS = 200
#: JSON allows these inside a string, where many readers would split the record.
_ESCAPED_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def print_records(
    records: Iterable[Mapping[str, Any]], format: str, columns: Sequence[str]
) -> None:
    """Print every field as `jsonl`, or the given columns as a `table`."""
    if format == "jsonl":
        for record in records:
            # As bytes, since JSON Lines are UTF-8 whatever the terminal's encoding.
            line = json.dumps(record, ensure_ascii=False).translate(_ESCAPED_LINE_ENDS)
            click.echo(line.encode(errors="backslashreplace"))
        return
    rows = ([_cell(record.get(column)) for column in columns] for record in records)
    first = [list(columns), *islice(rows, _MEASURED_ROWS)]
    widths = [max(map(len, column)) for column in zip(*first, strict=True)]
    for number, row in enumerate(chain(first, rows)):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        click.secho(line.rstrip(), bold=True if number == 0 else None)


def _cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case float():
            return f"{value:.3f}"
        case {"frame": frame, "probability": probability}:
            return f"{frame} {probability:.2f}"
        case {"lu": lu, "frame": frame}:
            return f"{lu} ({frame})"
        case [{"name": _, "text": _}, *_]:
            return " ".join(f"[{e['name']} {_cell(e['text'])}]" for e in value)
        case [int(start), int(end)]:
            return f"{start}-{end}"
        case [*items]:
            return ", ".join(map(_cell, items))
    # A line break would split the row, and an escape code would reach the terminal.
    return " ".join("".join(c if c.isprintable() else " " for c in str(value)).split())
