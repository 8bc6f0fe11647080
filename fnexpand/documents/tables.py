"""CSV, TSV and Excel files as spreadsheets save them and as people type them."""

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from fnexpand.documents.kinds import binary_kind, refusal
from fnexpand.documents.limits import HEADER_WITHIN, MAX_LINE, check_length
from fnexpand.documents.source import STANDARD_INPUT, Source, opened
from fnexpand.errors import InputError

_SEPARATORS = ",;\t|"


class Row(NamedTuple):
    """A row's number, as a spreadsheet shows it, and its trimmed cells by column name."""

    number: int
    cells: dict[str, str]


def read_lines(
    path: str | os.PathLike[str], *, encoding: str = "utf-8", column: str = "lu"
) -> list[str]:
    """The lines of a text file, with their line ends and without a BOM.

    Of a workbook, they are those of the sheet that has `column`, as CSV.
    """
    if (file := os.fspath(path)) == STANDARD_INPUT:
        raise InputError("A table cannot be read from standard input. Give a file.")
    with opened(file, encoding) as source:
        kind = binary_kind(source)
        if kind == "xlsx":
            from fnexpand.documents.workbooks import table_lines

            lines = table_lines(source, column)
        elif kind:
            raise refusal(source, kind, "a table that can be read", "Give CSV, TSV or .xlsx.")
        else:
            lines = _text_lines(source)
    if not any(map(str.strip, lines)):
        raise InputError(f"{path} is empty.")
    return lines


def _text_lines(source: Source) -> list[str]:
    lines: list[str] = []
    path, encoding = source.path, source.encoding
    repair = "Save it as CSV UTF-8. For `assign --from` or `export`, --encoding also does."
    try:
        file = io.TextIOWrapper(source.stream, encoding, newline="")
        for line in iter(partial(file.readline, MAX_LINE + 1), ""):
            check_length(line, MAX_LINE, f"{path}, line {len(lines) + 1}")
            if "\0" in line:
                raise InputError(f"{path} is not {encoding} text. {repair}")
            lines.append(line.removeprefix("\ufeff"))
    except UnicodeError:
        raise InputError(f"{path} is not {encoding} text. {repair}") from None
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
    return lines


def column_name(heading: str) -> str:
    """A heading as it is looked up: `Predicted Frame ` gives `predicted_frame`."""
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def read_table(
    path: str | os.PathLike[str],
    *,
    required: Sequence[str],
    encoding: str = "utf-8",
    last: str = "",
) -> list[Row]:
    """The rows below the first one that names every `required` column, empty ones left out.

    Each row has every column of the header. The separator is the one that the header uses.
    A table that has the column `last`, which a program fills, is refused if it stops before that.
    """
    lines = read_lines(path, encoding=encoding, column=required[0])
    return parse_table(lines, str(path), required=required, last=last)


def parse_table(
    lines: Sequence[str], source: str, *, required: Sequence[str], last: str = ""
) -> list[Row]:
    """`read_table` for lines that are already read. `source` names them in messages."""
    start, separator, header = _header(lines, source, required)
    named = [name for name in header if name]
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise InputError(f"{source}, row {start}: two columns are named {twice!r}. Rename one.")
    records = list(_records(lines, start, separator, source))
    if last in named and records and not lines[-1].endswith(("\n", "\r")):
        cells = records[-1]
        unfilled = header[-1] == last and len(cells) > 1 and cells[-2] and not cells[-1]
        if any(cells) and (len(cells) < len(header) or unfilled):
            raise InputError(
                f"{source} is cut off inside row {start + len(records)}. Get a whole copy; or, "
                "if you typed that row, end it with a line break."
            )
    rows = []
    for number, cells in enumerate(records, start + 1):
        if not any(cells) or [column_name(cell) for cell in cells] == header:
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"{source}, row {number} has more cells than the header. "
                f"Put double quotes around a cell that holds {separator!r}, or name the column."
            )
        cells += [""] * (len(header) - len(cells))
        rows.append(Row(number, {n: cell for n, cell in zip(header, cells, strict=False) if n}))
    return rows


def _header(
    lines: Sequence[str], source: str, required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its column names."""
    nearest: set[str] = set()
    for number, line in enumerate(islice(lines, HEADER_WITHIN), 1):
        if len(line) > csv.field_size_limit():
            continue
        readings = {
            separator: [
                column_name(cell)
                for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            for separator in _SEPARATORS
        }
        for separator, names in sorted(readings.items(), key=lambda item: -len(item[1])):
            if set(required) <= set(names):
                return number, separator, names
            nearest = max(nearest, set(required) & set(names), key=len)
    missing = ", ".join(repr(name) for name in required if name not in nearest)
    raise InputError(
        f"{source} has no column named {missing}. "
        f"Put a header row above the data, with at least: {', '.join(required)}."
    )


def _records(lines: Sequence[str], start: int, separator: str, source: str) -> Iterator[list[str]]:
    read = partial(csv.reader, lines[start:], delimiter=separator, skipinitialspace=True)
    reader = read(strict=True)
    if separator == "\t":
        try:
            list(read(strict=True))
        except csv.Error:
            # In a TSV that was typed or pasted, a quotation mark is just text.
            reader = read(quoting=csv.QUOTE_NONE)
    number = start
    try:
        for cells in reader:
            number += 1
            yield [cell.strip() for cell in cells]
    except csv.Error as error:
        repair = (
            "Shorten the cell, or close its quotation mark."
            if "field limit" in str(error)
            else 'A cell that opens with " must end with one, and have any inside it doubled.'
        )
        if "end of data" in str(error):
            repair += " If the file was cut off there, get a whole copy."
        raise InputError(f"{source}, row {number + 1} cannot be read ({error}). {repair}") from None
