"""Glossaries: entries in CSV, TSV or JSON Lines, with the fields lu, definition and example."""

import ast
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from fnexpand.documents.tables import column_name, parse_table, read_lines
from fnexpand.english.entries import make_entry
from fnexpand.errors import InputError
from fnexpand.records import Entry

_EXAMPLE_FIELD = re.compile(r"examples?(_?\d+)?")
_LIST = re.compile(r"""\[(["'].*["'])?\]""", re.DOTALL)


def read_entries(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> list[Entry]:
    """The file's entries in order. JSON Lines is told from a table by its name or its content."""
    lines = read_lines(path, encoding=encoding)
    first = next(line for line in lines if line.strip()).lstrip()
    records: list[tuple[str, Mapping[str, object]]]
    if str(path).lower().endswith(".jsonl") or re.match(r"\{|\[\s*(\{|$)", first):
        records = list(_json_records(lines, str(path)))
    else:
        rows = parse_table(lines, str(path), required=["lu"])
        records = [(f"{path}, row {row.number}", row.cells) for row in rows]
    if not records:
        raise InputError(f"{path} has a header but no entries. Add a row such as: snarf.v")
    entries = []
    for place, fields in records:
        try:
            entries.append(entry_from_fields(fields))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return entries


def _json_records(lines: Sequence[str], source: str) -> Iterator[tuple[str, dict[str, object]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{source}, line {number}"
        repair = 'JSON Lines has one object on each line, such as {"lu": "snarf.v"}.'
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(f"{place} is not valid JSON. {repair}") from None
        if not isinstance(record, dict):
            raise InputError(f"{place} is not an object. {repair}")
        yield place, {column_name(key): value for key, value in record.items()}


def entry_from_fields(fields: Mapping[str, object]) -> Entry:
    """An entry from `lu`, `definition`, and `example`, `examples` or `example_1` and so on."""
    examples = [
        _text(example, name)
        for name, value in fields.items()
        if _EXAMPLE_FIELD.fullmatch(name)
        for example in _listed(value)
    ]
    lu, definition = (_text(fields.get(name), name) for name in ("lu", "definition"))
    return make_entry(lu, definition, examples)


def _listed(value: object) -> list[object]:
    """A data frame writes a list into a cell as Python does."""
    if isinstance(value, str) and _LIST.fullmatch(value):
        with suppress(SyntaxError, ValueError):
            value = ast.literal_eval(value)
    return value if isinstance(value, list) else [value]


def _text(value: object, field: str) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError(f"The field {field!r} must be text in double quotes.")
    return value or ""
