"""JSON Lines: one object on each line, with the text in one of its fields."""

import json
from collections.abc import Iterator
from functools import partial

from fnexpand.documents.limits import MAX_LINE
from fnexpand.documents.source import Source
from fnexpand.errors import InputError


def read(source: Source) -> Iterator[tuple[int, str]]:
    with source.open() as stream:
        lines = iter(partial(stream.readline, MAX_LINE + 1), "")
        for number, line in enumerate(lines, 1):
            if record := line.removeprefix("\ufeff").strip():
                place = f"{source.name}, line {number}"
                if len(line) > MAX_LINE:
                    raise InputError(
                        f"{place} is longer than {MAX_LINE:,} characters. "
                        "Divide the record, or save its text as a plain text file."
                    )
                yield number, _text_of(record, source.text_field or "text", place)


def _text_of(line: str, field: str, place: str) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(f"{place} is not a JSON object. Write one whole object on each line.")
    by_any_case = {name.casefold(): name for name in record}
    field = field if field in record else by_any_case.get(field.casefold(), field)
    if field not in record:
        raise InputError(
            f'{place} has no field "{field}", only {", ".join(list(record)[:10]) or "{}"}. '
            "Name the one that holds the text with --text-field."
        )
    if not isinstance(record[field], str | None):
        raise InputError(f'{place}: the field "{field}" must be a string.')
    return record[field] or ""
