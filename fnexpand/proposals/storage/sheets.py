"""Records as the rows of a spreadsheet: text that stays text, in cells that Excel can hold."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fnexpand.errors import InputError
from fnexpand.proposals.storage.elements import without_elements
from fnexpand.proposals.storage.fields import FIELDS

#: The first example with its target in brackets, for the reviewer's eye. It is never read back.
PREVIEW = "preview"
#: Excel's limit, in UTF-16 units.
CELL_LIMIT = 32_767

# Where lists are separated by semicolons, a cell may also start after one, or after a line's end.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=['"\s]{0,20}[-=+@＝＋－＠])"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARDED = re.compile(f"{_CELL_START}'{_FORMULA}")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')
_CONTROL = re.compile(r"[\s\x00-\x1f]+")


def columns(extra: Iterable[str]) -> list[str]:
    """The header, with the user's own columns ahead of those that only programs read."""
    own = [name for name in dict.fromkeys(extra) if name not in (*FIELDS, PREVIEW)]
    preview, programs = FIELDS.index("status"), FIELDS.index("candidates")
    return [*FIELDS[:preview], PREVIEW, *FIELDS[preview:programs], *own, *FIELDS[programs:]]


def header_line(header: Sequence[str]) -> str:
    return "\ufeff" + _line(map(_cell, header))


def row_line(record: Mapping[str, Any], header: Sequence[str]) -> str:
    examples = list(record["examples"])
    cells = {name: _cell(record.get(name)) for name in header}
    while _too_long(cells["examples"]):
        examples = _fewer(examples, record["lu"])
        cells["examples"] = _cell(examples)
    frame = record["frame"] or record["draft_frame"]
    cells[PREVIEW] = _cell(_preview(examples[0], frame)) if examples else ""
    for name, cell in cells.items():
        if _too_long(cell):
            raise InputError(
                f"The {name} of {record['lu']} is too long for a spreadsheet's cell. "
                "Shorten it, or use a .jsonl file."
            )
    return _line(cells.values())


def fitted(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields, with those that no cell can hold cut short."""
    short = dict(fields)
    for name in fields:
        keep = CELL_LIMIT - 1
        while _too_long(cell := _cell(short[name])):
            short[name] = _plain(cell)[:keep] + "…"
            keep = keep * 9 // 10
    return short


def row_record(cells: Mapping[str, str]) -> dict[str, str]:
    return {_plain(name): _plain(cell) for name, cell in cells.items() if name != PREVIEW}


def _fewer(examples: Sequence[Mapping[str, Any]], lu: str) -> list[Mapping[str, Any]]:
    """Less for a cell to hold, the worst first: automatic elements, and then unchecked examples."""
    unchecked = [at for at, example in enumerate(examples) if not example.get("checked")]
    if labelled := [at for at in unchecked if "elements" in examples[at]]:
        last = labelled[len(labelled) * 9 // 10 :]
        return [without_elements(e) if at in last else e for at, e in enumerate(examples)]
    if not unchecked:
        raise InputError(
            f"The checked examples of {lu} are too long for a spreadsheet's cell. "
            "Drop some, or use a .jsonl file."
        )
    last = unchecked[len(unchecked) * 9 // 10 :]
    return [example for at, example in enumerate(examples) if at not in last]


def _cell(value: Any) -> str:
    if value is None:
        return ""
    cell = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else _UNGUARDED.sub(r"\1'", cell)


def _plain(cell: str) -> str:
    return _GUARDED.sub(r"\1", cell) if "'" in cell else cell


def _too_long(cell: str) -> bool:
    return len(cell.encode("utf-16-le", "backslashreplace")) > 2 * CELL_LIMIT


def _preview(example: Mapping[str, Any], frame: str | None) -> str:
    """Elements are shown if they are the `frame`'s. One may be the target, or hold it."""
    # Marks at one place go in the order of their second field.
    marks = [m for start, end in example["offsets"] for m in ((end, 0, "]"), (start, 3, "["))]
    for element in example.get("elements", ()) if example.get("frame") == frame else ():
        for start, end in element["offsets"]:
            marks += (end, 1, "}"), (start, 2, f"{{{element['name']}: ")
    text: str = example["text"]
    for place, _, mark in sorted(marks, reverse=True):
        text = text[:place] + mark + text[place:]
    return _CONTROL.sub(" ", text).strip()


def _line(cells: Iterable[str]) -> str:
    """`csv` would quote only for a comma, but LibreOffice also splits at a semicolon or a tab."""
    quoted = ('"' + c.replace('"', '""') + '"' if _NEEDS_QUOTES.search(c) else c for c in cells)
    return ",".join(quoted).replace("\0", " ") + "\r\n"
