"""What a reviewer can do. Each edit checks its input and gives a new `ProposalFile`.

Deciding on a word never moves it between drafts. Moving it never decides, and withdraws only an
acceptance in the draft that it leaves. `by` is the reviewer's name.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast, get_args

from fnexpand.documents.limits import MAX_DEFINITION, check_length
from fnexpand.english.entries import make_entry
from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import NewElement, NewRelation
from fnexpand.proposals.decisions.rulings import UNDECIDED, Ruling, now, ruled
from fnexpand.proposals.decisions.structure import checked
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import (
    Decision,
    DraftFrame,
    Proposal,
    ProposalFile,
    draft_id,
    proposal_id,
)
from fnexpand.records import NO_DEFINITION


def decide(file: ProposalFile, proposal: str, decision: str, by: str = "") -> ProposalFile:
    """Reject, reopen with "", or accept in the word's present frame, or else in its draft."""
    word, draft = proposal_in(file, proposal), file.draft_of.get(proposal)
    if _decision(decision) != "accept":
        return _rule(file, {proposal: Ruling("reject", None, by, now()) if decision else UNDECIDED})
    if not (frame := word.frame or (draft.name if draft else None)):
        raise InputError(f"{word.lu} has no frame to be accepted in. Choose one.")
    return _rule(file, {proposal: Ruling("accept", frame, by, now())})


def take_frame(
    file: ProposalFile, proposal: str, frame: str, frames: FrameNames, by: str = ""
) -> ProposalFile:
    """Accept a proposal in a frame, which may be a draft."""
    name = frames.find_lexical(frame, (draft.name for draft in file.frames))
    return _rule(file, {proposal: Ruling("accept", name, by, now())})


def accept_undecided(
    file: ProposalFile, words: Mapping[str, Iterable[str]], frames: FrameNames, by: str = ""
) -> ProposalFile:
    """Accept many proposals, listed by frame. A decision that one has by now stands."""
    drafts, at = [draft.name for draft in file.frames], now()
    rulings: dict[str, Ruling] = {}
    for frame, keys in words.items():
        ruling = Ruling("accept", frames.find_lexical(frame, drafts), by, at)
        rulings |= {key: ruling for key in keys if not proposal_in(file, key).decision}
    return _rule(file, rulings)


def add_word(file: ProposalFile, lu: str, definition: str = "", example: str = "") -> ProposalFile:
    """Add an undecided word with no frame and no scores, as the last of the file's proposals."""
    entry = make_entry(lu, definition, [example] if example.strip() else [])
    if any(p.lu == entry.lu and not p.decision for p in file.proposals):
        raise InputError(f"{entry.lu} is in the file already, and undecided. Search for it.")
    word = Proposal(
        id=proposal_id(entry.lu, None, file.by_id),
        lu=entry.lu,
        status="anomalous",
        frame=None,
        predicted_frame=None,
        confidence=0.0,
        anomaly_score=0.0,
        count=0,
        definition=_definition(definition) or NO_DEFINITION,
        examples=entry.examples,
    )
    return ProposalFile([*file.proposals, word], file.frames)


def rename(file: ProposalFile, proposal: str, lu: str) -> ProposalFile:
    return with_proposals(file, [replace(proposal_in(file, proposal), lu=make_entry(lu).lu)])


def redefine(file: ProposalFile, proposal: str, definition: str) -> ProposalFile:
    definition = _definition(definition) or NO_DEFINITION
    return with_proposals(file, [replace(proposal_in(file, proposal), definition=definition)])


def move(file: ProposalFile, proposals: Iterable[str], draft: str | None) -> ProposalFile:
    """Make proposals members of a draft, or with None of no draft."""
    keys = list(dict.fromkeys(proposal_in(file, key).id for key in proposals))
    for old in {d.id for key in keys if (d := file.draft_of.get(key)) and d.id != draft}:
        file = take_out(file, set(keys).intersection(_draft(file, old).members), old)
    if not draft:
        return file
    members = _draft(file, draft).members
    joining = [file.by_id[key] for key in keys if key not in file.draft_of]
    file = with_proposals(file, map(_joined, joining))
    return _edit_draft(file, draft, members=(*members, *(word.id for word in joining)))


def take_out(file: ProposalFile, proposals: Iterable[str], draft: str) -> ProposalFile:
    """Part words from a draft, be they its members or accepted in it."""
    old, keys = _draft(file, draft), set(proposals)
    file = _edit_draft(file, draft, members=tuple(m for m in old.members if m not in keys))
    left = (_left(proposal_in(file, key), old.name, key in file.draft_of) for key in keys)
    return with_proposals(file, left)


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
    return with_draft_named(file, draft, name)


def with_draft_named(
    file: ProposalFile, draft: str, name: str, *, edited: bool = True
) -> ProposalFile:
    """Change a draft's name wherever it stands. The name is not checked."""
    old = _draft(file, draft).name

    def follow(frame: str | None) -> str | None:
        return name if frame == old else frame

    renamed = (
        replace(
            p,
            frame=follow(p.frame),
            frame_before=follow(p.frame_before),
            opinions=tuple({**o, "frame": follow(o["frame"])} for o in p.opinions),
            examples=tuple(replace(e, frame=follow(e.frame)) for e in p.examples),
        )
        for p in file.proposals
        if old in (p.frame, p.frame_before, *(o["frame"] for o in p.opinions))
        or any(example.frame == old for example in p.examples)
    )
    file = _edit_draft(with_proposals(file, renamed), draft, name=name, edited=edited)
    return _with_relations_to(file, old, name)


def redefine_draft(file: ProposalFile, draft: str, definition: str) -> ProposalFile:
    return _edit_draft(file, draft, definition=_definition(definition))


def choose_parent(file: ProposalFile, draft: str, parent: str, frames: FrameNames) -> ProposalFile:
    name, parent = _draft(file, draft).name, frames.find(parent)
    if frames.descends(parent, name):
        raise InputError(f"{name} would inherit from itself. Choose another parent than {parent}.")
    file = _edit_draft(file, draft, parents=(parent,))
    if any(other.relations for other in file.frames):
        checked(sorted(file.frames, key=lambda other: other.id == draft), frames)
    return file


def shape_draft(
    file: ProposalFile,
    draft: str,
    elements: Iterable[NewElement],
    relations: Iterable[NewRelation],
    frames: FrameNames,
) -> ProposalFile:
    """Give a draft these elements and relations, in place of those that it had and its parent."""
    file = _edit_draft(
        file, draft, parents=(), elements=tuple(elements), relations=tuple(relations)
    )
    # It goes last, so that a cycle is reported where it is closed.
    shaped = checked(sorted(file.frames, key=lambda other: other.id == draft), frames)[-1]
    return _edit_draft(file, draft, elements=shaped.elements, relations=shaped.relations)


def decide_draft(file: ProposalFile, draft: str, decision: str, by: str = "") -> ProposalFile:
    chosen = _draft(file, draft)
    if decision == "accept" and not (chosen.all_relations or chosen.elements):
        raise InputError(
            f"{chosen.name} needs a parent to take its frame elements from, or elements of its "
            "own. Choose a parent, or define them."
        )
    by, at = (by, now()) if _decision(decision) else ("", "")
    return _edit_draft(file, draft, decision=decision, decided_by=by, decided_at=at)


def delete_draft(file: ProposalFile, draft: str) -> ProposalFile:
    """Its words stay. Those that were accepted in it are undecided again."""
    doomed = _draft(file, draft)
    placed = (p.id for p in file.proposals if doomed.name in (p.frame, p.frame_before))
    file = take_out(file, [*doomed.members, *placed], draft)
    file = ProposalFile(file.proposals, [other for other in file.frames if other.id != draft])
    return _with_relations_to(file, doomed.name, "")


def _with_relations_to(file: ProposalFile, old: str, new: str) -> ProposalFile:
    """Point the drafts' relations with one frame at another, or with "" remove them."""

    def follow(name: str) -> str:
        return new if name == old else name

    drafts = []
    for draft in file.frames:
        moved = (
            replace(r, parent=follow(r.parent), child=follow(r.child)) for r in draft.relations
        )
        drafts.append(replace(draft, relations=tuple(r for r in moved if r.other)))
    return ProposalFile(file.proposals, drafts)


def _joined(word: Proposal) -> Proposal:
    """In a draft the scorer's frame gives way. One that the user accepted or typed does not."""
    if word.decision == "accept":
        return word if word.frame else replace(ruled(word, UNDECIDED, in_draft=True), frame=None)
    return replace(word, frame=None) if word.frame == word.predicted_frame else word


def _left(word: Proposal, draft: str, in_another: bool) -> Proposal:
    if word.frame_before == draft:
        word = replace(word, frame_before=None)
    if word.frame not in (None, draft):
        return word
    if word.decision == "accept":
        word = ruled(word, UNDECIDED, in_draft=in_another)
    if word.frame in (None, draft):
        word = replace(word, frame=None if in_another else word.predicted_frame)
    return word


def _rule(file: ProposalFile, rulings: Mapping[str, Ruling]) -> ProposalFile:
    """A draft in which a word is accepted is never drawn again."""
    words = (
        ruled(proposal_in(file, k), r, in_draft=k in file.draft_of) for k, r in rulings.items()
    )
    used = {ruling.frame for ruling in rulings.values()}
    drafts = [
        replace(d, edited=True) if d.name in used and not d.edited else d for d in file.frames
    ]
    return ProposalFile(with_proposals(file, words).proposals, drafts)


def with_proposals(file: ProposalFile, proposals: Iterable[Proposal]) -> ProposalFile:
    edited = {proposal.id: proposal for proposal in proposals}
    return ProposalFile([edited.get(p.id, p) for p in file.proposals], file.frames)


def _edit_draft(file: ProposalFile, key: str, **fields: Any) -> ProposalFile:
    edited = replace(_draft(file, key), **{"edited": True, **fields})
    return ProposalFile(file.proposals, [edited if d.id == key else d for d in file.frames])


def proposal_in(file: ProposalFile, key: str) -> Proposal:
    if key not in file.by_id:
        raise InputError(f"The file has no proposal with the id {key[:40]!r}. Load it again.")
    return file.by_id[key]


def _draft(file: ProposalFile, key: str) -> DraftFrame:
    for draft in file.frames:
        if draft.id == key:
            return draft
    raise InputError(f"The file has no draft frame with the id {key[:40]!r}. Load it again.")


def _decision(decision: str) -> Decision:
    if decision not in get_args(Decision):
        raise InputError(f"{decision[:40]!r} is not a decision. Give accept, reject or nothing.")
    return cast(Decision, decision)


def _definition(text: str) -> str:
    check_length(text, MAX_DEFINITION, "The definition")
    return " ".join(text.replace("\0", "").split())
