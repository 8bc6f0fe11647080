"""What a reviewer can do. Each edit checks its input and gives a new `ProposalFile`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, get_args

from fnexpand.documents.limits import MAX_DEFINITION, check_length
from fnexpand.english.entries import make_entry
from fnexpand.errors import InputError
from fnexpand.proposals.decisions.drafts import likely_parents
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import (
    Decision,
    DraftFrame,
    Proposal,
    ProposalFile,
    draft_id,
)
from fnexpand.records import NO_DEFINITION


def decide(file: ProposalFile, proposal: str, decision: str) -> ProposalFile:
    """Accept, reject, or with "" reopen. An accepted anomaly goes wherever its draft goes."""
    return _edit(file, {proposal: {"decision": _decision(decision)}})


def take_frame(file: ProposalFile, proposal: str, frame: str, frames: FrameNames) -> ProposalFile:
    """Accept a proposal in another frame, which may be a draft."""
    drafts = {draft.name: draft.id for draft in file.frames}
    name = frames.find_lexical(frame, drafts)
    if name in drafts:
        return decide(move(file, [proposal], drafts[name]), proposal, "accept")
    return _edit(_without(file, {proposal}), {proposal: {"frame": name, "decision": "accept"}})


def rename(file: ProposalFile, proposal: str, lu: str) -> ProposalFile:
    return _edit(file, {proposal: {"lu": make_entry(lu).lu}})


def redefine(file: ProposalFile, proposal: str, definition: str) -> ProposalFile:
    return _edit(file, {proposal: {"definition": _definition(definition) or NO_DEFINITION}})


def move(file: ProposalFile, proposals: Iterable[str], draft: str | None) -> ProposalFile:
    """Put proposals in a draft. With None, take them out and give them their predicted frames."""
    moved = {key: _proposal(file, key) for key in proposals}
    frames = {key: {"frame": None if draft else p.predicted_frame} for key, p in moved.items()}
    file = _edit(_without(file, set(moved), edited=True), frames)
    if not draft:
        return file
    target = _draft(file, draft)
    members = (*target.members, *moved)
    parents = target.parents or likely_parents(file.by_id[key].candidates for key in members)
    return _edit_draft(file, draft, members=members, parents=parents)


def create_frame(
    file: ProposalFile,
    name: str,
    frames: FrameNames,
    *,
    definition: str = "",
    members: Iterable[str] = (),
) -> ProposalFile:
    """Add a draft of the user's own, as the last of the file's frames."""
    name = frames.new_name(name, (draft.name for draft in file.frames))
    key = draft_id(name, {draft.id for draft in file.frames})
    draft = DraftFrame(key, name, _definition(definition), edited=True)
    return move(ProposalFile(file.proposals, [*file.frames, draft]), members, key)


def rename_draft(file: ProposalFile, draft: str, name: str, frames: FrameNames) -> ProposalFile:
    old = _draft(file, draft).name
    if name == old:
        return file
    name = frames.new_name(name, (other.name for other in file.frames if other.id != draft))
    file = _edit(file, {p.id: {"frame": name} for p in file.proposals if p.frame == old})
    return _edit_draft(file, draft, name=name)


def redefine_draft(file: ProposalFile, draft: str, definition: str) -> ProposalFile:
    return _edit_draft(file, draft, definition=_definition(definition))


def choose_parent(file: ProposalFile, draft: str, parent: str, frames: FrameNames) -> ProposalFile:
    """Put an existing frame first among a draft's parents. The first is the one exported."""
    parents = dict.fromkeys([frames.find(parent), *_draft(file, draft).parents])
    return _edit_draft(file, draft, parents=tuple(parents)[:5])


def decide_draft(file: ProposalFile, draft: str, decision: str) -> ProposalFile:
    chosen = _draft(file, draft)
    if decision == "accept" and not chosen.parents:
        raise InputError(
            f"{chosen.name} needs a parent to take its frame elements from. Choose one."
        )
    return _edit_draft(file, draft, decision=_decision(decision))


def delete_draft(file: ProposalFile, draft: str) -> ProposalFile:
    """Its members stay, with their predicted frames."""
    doomed = _draft(file, draft)
    placed = [p.id for p in file.proposals if p.frame == doomed.name]
    file = move(file, [*doomed.members, *placed], None)
    return ProposalFile(file.proposals, [other for other in file.frames if other.id != draft])


def _edit(file: ProposalFile, changes: Mapping[str, Mapping[str, Any]]) -> ProposalFile:
    edited = {key: replace(_proposal(file, key), **fields) for key, fields in changes.items()}
    return ProposalFile([edited.get(p.id, p) for p in file.proposals], file.frames)


def _edit_draft(file: ProposalFile, key: str, **fields: Any) -> ProposalFile:
    edited = replace(_draft(file, key), edited=True, **fields)
    return ProposalFile(file.proposals, [edited if d.id == key else d for d in file.frames])


def _without(file: ProposalFile, members: set[str], *, edited: bool = False) -> ProposalFile:
    drafts = [
        draft
        if members.isdisjoint(draft.members)
        else replace(
            draft,
            members=tuple(m for m in draft.members if m not in members),
            edited=draft.edited or edited,
        )
        for draft in file.frames
    ]
    return ProposalFile(file.proposals, drafts)


def _proposal(file: ProposalFile, key: str) -> Proposal:
    if key not in file.by_id:
        raise InputError(f"The file has no proposal with the id {key[:40]!r}. Load it again.")
    return file.by_id[key]


def _draft(file: ProposalFile, key: str) -> DraftFrame:
    for draft in file.frames:
        if draft.id == key:
            return draft
    raise InputError(f"The file has no draft frame with the id {key[:40]!r}. Load it again.")


def _decision(decision: str) -> str:
    if decision not in get_args(Decision):
        raise InputError(f"{decision[:40]!r} is not a decision. Give accept, reject or nothing.")
    return decision


def _definition(text: str) -> str:
    check_length(text, MAX_DEFINITION, "The definition")
    return " ".join(text.replace("\0", "").split())
