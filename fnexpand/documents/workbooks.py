"""A table in an Excel workbook, to and from the lines of a CSV file."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable
from datetime import date, time
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape

from fnexpand.documents.limits import HEADER_WITHIN
from fnexpand.documents.source import Source
from fnexpand.errors import InputError

# XML cannot hold these, or would not keep them, so Excel writes each as `_x001B_`.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NUMBER = re.compile(r"\d+(\.\d+)?(e-\d+)?")


def table_lines(source: Source, column: str) -> list[str]:
    """A line for each row of the one sheet that has this column, or else of the first sheet."""
    with source.parsing("an Excel workbook"):
        sheets = _sheets(source, read_only=True, data_only=True)
        shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        for sheet in shown:
            sheet.reset_dimensions()  # The size that a file states may be wrong either way.
        tables = [sheet for sheet in shown if _has_column(sheet, column)]
        if len(tables) > 1:
            raise InputError(
                f"{source.name} has a column {column!r} on several sheets: "
                f"{', '.join(sheet.title for sheet in tables)}. Hide or delete all but one."
            )
        rows = [list(map(_text, row)) for row in (tables or shown)[0].values]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    width = max(map(len, rows), default=0)
    return [_line(row + [""] * (width - len(row))) if row else "\n" for row in rows]


def check_replaceable(source: Source) -> None:
    """Refuse a workbook that holds more of the user's work than `write_table` would put back."""
    with source.parsing("an Excel workbook"):
        sheets = [
            sheet for sheet in _sheets(source) if sheet.dimensions != "A1:A1" or sheet["A1"].value
        ]
        # Only the cells that exist, since one that is coloured may lie a million rows down.
        cells = [cell for sheet in sheets for cell in sheet._cells.values()]
    extras = {
        "several sheets": len(sheets) > 1,
        "formulas": any(cell.data_type == "f" for cell in cells),
        "comments": any(cell.comment for cell in cells),
    }
    if lost := [name for name, found in extras.items() if found]:
        raise InputError(
            f"{source.name} has {' and '.join(lost)}, which writing to it would lose. "
            "Save its table's values alone, as CSV or in a new workbook."
        )


def write_table(file: IO[bytes], lines: Iterable[str], *, numeric: Collection[str]) -> None:
    """The first line is the header. Only the `numeric` columns hold anything but text."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Proposals")
    sheet.freeze_panes = "B2"
    header, *rows = csv.reader(line.removeprefix("\ufeff") for line in lines)
    for row in (header, *rows):
        named = zip(header, row, strict=True)
        sheet.append([_cell(sheet, text, name in numeric) for name, text in named])
    book.save(file)


def _cell(sheet: Any, text: str, numeric: bool) -> Any:
    if not text or (numeric and _NUMBER.fullmatch(text)):
        return float(text) if text else None
    cell = WriteOnlyCell(sheet, _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    cell.data_type = "s"  # Never a formula or an error, whatever it starts with.
    return cell


def _sheets(source: Source, **options: bool) -> list[Any]:
    # openpyxl warns of each feature that it does not read, such as a drop-down list.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    return list(openpyxl.load_workbook(source.package(), **options).worksheets)


def _has_column(sheet: Any, column: str) -> bool:
    top = islice(sheet.values, HEADER_WITHIN)
    return any(_text(value).strip().lower() == column for row in top for value in row)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case date() | time():
            return value.isoformat().removesuffix("T00:00:00")
    return str(unescape(str(value)))


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
