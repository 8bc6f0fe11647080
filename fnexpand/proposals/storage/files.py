"""Proposal files, as JSON Lines, CSV or an Excel workbook. Every line or row is one proposal."""

import io
import json
import os
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fnexpand.documents.limits import MAX_LINE
from fnexpand.documents.source import opened, suffix_of
from fnexpand.documents.tables import column_name, read_lines, read_table
from fnexpand.errors import NO_ROOM, InputError
from fnexpand.files import StrPath, atomic_write, check_writable
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.decisions.rulings import ruling_of
from fnexpand.proposals.names import FrameNames, fold
from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile, proposal_id
from fnexpand.proposals.storage import sheets
from fnexpand.proposals.storage.elements import ElementNames
from fnexpand.proposals.storage.fields import (
    FIELDS,
    drafts_in,
    from_record,
    is_recorded,
    text,
    to_record,
)
from fnexpand.proposals.storage.frame_files import FrameFile

_REQUIRED = ("lu", "frame")
_SHEETS = (".csv", ".xlsx")
#: What a spreadsheet names a file that it saves with tabs. We read these, and never write them.
_TABBED = (".tsv", ".txt")
_OUR_HEADER = re.compile(rb"anomaly.score.*predicted.frame|predicted.frame.*anomaly.score", re.I)
# JSON allows these inside a string, but many readers take them for the end of a line.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")

#: A record, after the words that name its place in a message.
_Placed = tuple[str, Mapping[str, Any]]


def read(
    path: StrPath,
    lexicon: Lexicon | None = None,
    *,
    encoding: str = "utf-8",
    written: FrameFile | None = None,
) -> ProposalFile:
    """Read a proposal file, and join any `written` frames to it.

    The frames that a user typed are checked against those and the lexicon.
    """
    frames = FrameNames(lexicon or Lexicon())
    proposals: dict[str, Proposal] = {}
    identify = _Identifier(proposals)
    drafts: dict[str, DraftFrame] = {}
    members: dict[str, list[str]] = {}
    places: dict[str, str] = {}
    moves: dict[str, str] = {}
    recorded: set[str] = set()
    is_table = suffix_of(path) in _TABBED or _is_sheet(path, suffix_of(path))
    for place, record in (_rows if is_table else _lines)(Path(path), encoding):
        with _at(place):
            proposal = from_record(record)
            if proposal.id in proposals:
                _check_copy(proposal, proposals[proposal.id], places[proposal.id])
            proposal = identify(proposal)
            proposals[proposal.id], places[proposal.id] = proposal, place
            written_in = ""
            for draft, is_member in drafts_in(record):
                drafts.setdefault(draft.id, draft)
                if is_member:
                    members.setdefault(draft.id, []).append(proposal.id)
                    written_in = draft.name
            typed = text(record, "draft_frame")
            if "draft_frame" in record and fold(typed) != fold(written_in):
                moves[proposal.id] = typed
                if is_recorded(record):
                    recorded.add(proposal.id)

    file = ProposalFile(
        list(proposals.values()),
        [replace(draft, members=tuple(members.get(key, ()))) for key, draft in drafts.items()],
    )
    for name in dict.fromkeys(moves.values()):
        moved = [key for key, typed in moves.items() if typed == name]
        with _at(places[moved[0]]):
            file = _moved(file, moved, name, frames, recorded)
    if written:
        file = written.joined_to(file, frames)
    return _with_frames_checked(_with_acceptances_placed(file), frames, places)


def write(path: StrPath, file: ProposalFile) -> None:
    """Write a file whole or not at all. `Store` is for one that others may be changing."""
    Writer(path).write(file)


def write_listing(path: Path, file: ProposalFile) -> list[str]:
    """A sheet that is only a copy, so the user's own fields are cut to fit. Say which were."""
    fitted = [replace(p, extra=sheets.fitted(p.extra)) for p in file.proposals]
    lines = Writer(path).render(replace(file, proposals=fitted))
    path.write_bytes("".join(lines).encode(errors="backslashreplace"))
    return [
        f"The {name} of {whole.lu} is too long for a spreadsheet's cell, and is cut in {path.name}."
        for whole, short in zip(file.proposals, fitted, strict=True)
        for name, value in whole.extra.items()
        if short.extra[name] is not value
    ]


class Writer:
    """Writes one file again and again, and renders only the records that have changed."""

    def __init__(self, path: StrPath) -> None:
        self._path, self._csv = path, _is_sheet(path, Path(path).suffix.lower())
        self._saved_at = 0
        self._rendered: dict[str, tuple[object, str]] = {}

    def write(self, file: ProposalFile) -> None:
        path = Path(self._path)
        # Replacing a file asks only its folder's permission.
        if path.exists() and not path.stat().st_mode & 0o222:
            raise InputError(f"{path} is read-only. Allow writing to it, or work on a copy.")
        lines = self.render(file)
        try:
            if path.suffix.lower() == ".xlsx":
                self._write_workbook(path, lines)
                return
            with atomic_write(self._path, newline="", errors="backslashreplace") as out:
                out.writelines(lines)
        except OSError as error:
            full = error.errno in NO_ROOM
            raise InputError(
                f"{self._path} cannot be written: {error.strerror}. It is as it was. "
                + ("Free some space." if full else "If a spreadsheet has it open, close it there.")
            ) from None

    def _write_workbook(self, path: Path, lines: Sequence[str]) -> None:
        from fnexpand.documents.workbooks import write_table

        if path.exists() and path.stat().st_mtime_ns != self._saved_at:
            _check_replaceable(path)
        with atomic_write(path, "wb") as out:
            write_table(out, lines, numeric=("count", "confidence", "anomaly_score", "keyness"))
        self._saved_at = path.stat().st_mtime_ns

    def render(self, file: ProposalFile) -> list[str]:
        header = sheets.columns(name for proposal in file.proposals for name in proposal.extra)
        lines = [sheets.header_line(header)] if self._csv else []
        # Drafts travel in their members' records, and those with none in the first records and
        # in the last, so that deleting a row loses none.
        empty = [draft for draft in file.frames if not draft.members]
        count = len(file.proposals)
        for number, proposal in enumerate(file.proposals):
            carried = [d for at in sorted({number, count - 1 - number}) for d in empty[at::count]]
            parts = proposal, file.draft_of.get(proposal.id), carried
            earlier, line = self._rendered.get(proposal.id, (None, ""))
            if earlier != (parts, header):
                record = to_record(*parts)
                line = sheets.row_line(record, header) if self._csv else _json_line(record)
                self._rendered[proposal.id] = (parts, header), line
            lines.append(line)
        return lines


def is_proposal_file(path: StrPath) -> bool:
    """Whether a path holds proposals rather than text, which may be JSON Lines too."""
    suffix = suffix_of(path)
    if suffix not in (*_SHEETS, ".jsonl", *_TABBED) or not Path(path).is_file():
        return False
    if suffix in _SHEETS:
        return True
    try:
        with opened(os.fspath(path)) as source:
            if suffix in _TABBED:
                return bool(_OUR_HEADER.search(source.head.replace(b"\0", b"")))
            file = io.TextIOWrapper(source.stream, "utf-8-sig", "replace")
            first = next(filter(str.strip, iter(lambda: file.readline(MAX_LINE), "")), "")
        record = _json_record(first)
    except (InputError, OSError):
        return False
    return "text" not in record and all(name in record for name in _REQUIRED)


def check_destination(path: StrPath, lexicon: Lexicon | None = None) -> ProposalFile:
    """Refuse, before any long work, a path that proposals could not be added to, or read it."""
    _is_sheet(path, Path(path).suffix.lower())
    file = read(path, lexicon) if Path(path).exists() else ProposalFile()
    _check_replaceable(Path(path))
    if not Path(path).parent.is_dir():
        raise InputError(f"The folder {Path(path).parent} does not exist. Create it first.")
    check_writable(Path(path).resolve().parent)
    return file


def _is_sheet(path: StrPath, suffix: str) -> bool:
    if suffix not in (*_SHEETS, ".jsonl"):
        raise InputError(
            f"{path} is not named as a proposal file. End it in .jsonl, .csv or .xlsx."
        )
    return suffix in _SHEETS


def _check_replaceable(path: Path) -> None:
    if path.suffix.lower() == ".xlsx" and path.exists() and not _is_blank(path):
        from fnexpand.documents.workbooks import check_replaceable

        with opened(os.fspath(path)) as source:
            check_replaceable(source)


def _is_blank(path: Path) -> bool:
    """A run that proposes nothing leaves JSON Lines without a line."""
    return path.is_file() and path.stat().st_size == 0


def _rows(path: Path, encoding: str) -> Iterator[_Placed]:
    for row in (
        []
        if _is_blank(path)
        else read_table(path, required=_REQUIRED, encoding=encoding, last=FIELDS[-1])
    ):
        yield f"{path}, row {row.number}", sheets.row_record(row.cells)


def _lines(path: Path, encoding: str) -> Iterator[_Placed]:
    for number, line in enumerate(
        [] if _is_blank(path) else read_lines(path, encoding=encoding), 1
    ):
        if line.strip():
            with _at(place := f"{path}, line {number}"):
                record = _json_record(line)
                if missing := [name for name in _REQUIRED if name not in record]:
                    raise InputError(
                        f"The record has no field {missing[0]}, so it is not a proposal. "
                        "Give a file that `fnexpand propose` wrote."
                    )
            yield place, record


def _json_record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError("This is not a JSON object. Put each proposal on one line of its own.")
    return {(n if (n := column_name(k)) in FIELDS else k): value for k, value in record.items()}


def _json_line(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _check_copy(copy: Proposal, first: Proposal, place: str) -> None:
    """Two rows of one ID may be a word and its second sense, but not two views of one sense."""
    ours, theirs = ruling_of(copy), ruling_of(first)
    if (ours.decision, ours.frame) == (theirs.decision, theirs.frame):
        return
    both, same_word = ours.decision and theirs.decision, copy.lu == first.lu
    if (both and (same_word or ours.by != theirs.by)) or (same_word and copy.frame == first.frame):
        raise InputError(
            f"{copy.lu} has the id of {place.rpartition(', ')[2]}, and another decision. Keep each "
            "reviewer's rows in a file of their own, and join those with `fnexpand merge`. "
            "If this is a second sense, empty its id."
        )


class _Identifier:
    """A row that the user added gets an ID. So does a copied one, which must not count twice."""

    def __init__(self, taken: Container[str]) -> None:
        self._taken = taken
        self._latest: dict[tuple[str, str | None], str] = {}
        self._evidence: set[int] = set()

    def __call__(self, proposal: Proposal) -> Proposal:
        evidence = hash(json.dumps(proposal.evidence, sort_keys=True))
        copied = proposal.id or evidence in self._evidence
        self._evidence.add(evidence)
        if proposal.id and proposal.id not in self._taken:
            return proposal
        sense = proposal.lu, proposal.frame
        self._latest[sense] = proposal_id(*sense, self._taken, after=self._latest.get(sense))
        return replace(
            proposal, id=self._latest[sense], evidence={} if copied else proposal.evidence
        )


def _moved(
    file: ProposalFile, members: Sequence[str], name: str, frames: FrameNames, recorded: set[str]
) -> ProposalFile:
    """Follow a name typed under `draft_frame`. A new one makes a draft, or renames a whole one.

    An `accept` that is not `recorded` was typed with it, and is meant for that draft unless a frame
    was typed too.
    """
    draft = next((draft.id for draft in file.frames if fold(draft.name) == fold(name)), None)
    old = file.draft_of.get(members[0])
    if name and not draft and old and set(old.members) == set(members):
        return edits.rename_draft(file, old.id, name, frames)
    along = {
        p.id: replace(p, frame=None)
        for p in map(file.by_id.__getitem__, set(members) - recorded)
        if name and p.decision == "accept" and p.frame in (None, p.predicted_frame)
    }
    if name and not draft:
        file = edits.create_frame(file, name, frames, members=members)
    else:
        file = edits.move(file, members, draft)
    return ProposalFile([along.get(p.id, p) for p in file.proposals], file.frames)


def _with_acceptances_placed(file: ProposalFile) -> ProposalFile:
    """Version 1, and a user who types only `accept`, leave a draft's name out of `frame`."""
    placed = {
        key: replace(proposal, frame=draft.name)
        for key, draft in file.draft_of.items()
        if (proposal := file.by_id[key]).decision == "accept" and not proposal.frame
    }
    return ProposalFile([placed.get(p.id, p) for p in file.proposals], file.frames)


def _with_frames_checked(
    file: ProposalFile, frames: FrameNames, places: Mapping[str, str]
) -> ProposalFile:
    """Every wrong name is reported at once, so that one visit to the spreadsheet mends them."""
    drafts = [draft.name for draft in file.frames]
    elements = ElementNames(frames, drafts)
    proposals, typed = [], set()
    faults: list[str] = []
    for proposal in file.proposals:
        offered = {None, proposal.predicted_frame, *(c["frame"] for c in proposal.candidates)}
        try:
            if proposal.frame not in offered:
                proposal = replace(
                    proposal, frame=frames.find_lexical(proposal.frame or "", drafts)
                )
                typed.add(proposal.frame)
            proposals.append(elements.spelled(proposal))
        except InputError as error:
            faults.append(f"{places[proposal.id]}: {error}")
            if len(faults) == 10:
                break
    if faults:
        raise InputError("\n".join(faults))
    pinned = [replace(d, edited=True) if d.name in typed else d for d in file.frames]
    return ProposalFile(proposals, pinned)
