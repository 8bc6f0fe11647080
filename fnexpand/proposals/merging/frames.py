"""The draft frames of several files. Drafts of one name are one frame."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from fnexpand.lexicon.new_frames import INHERITANCE
from fnexpand.proposals.decisions.edits import with_draft_named
from fnexpand.proposals.names import fold
from fnexpand.proposals.records import DraftFrame, ProposalFile, draft_id


def named_alike(files: Sequence[ProposalFile]) -> list[ProposalFile]:
    """Where a draft is renamed in one file and still has its first name in another, rename it."""
    drafts = [draft for file in reversed(files) for draft in file.frames]
    renamed = {draft.id: draft.name for draft in drafts if draft.id != draft_id(draft.name)}
    spellings = {fold(draft.name): draft.name for draft in drafts}
    alike = []
    for file in files:
        for draft in file.frames:
            name = renamed.get(draft.id, "") if draft.id == draft_id(draft.name) else ""
            if not name or any(fold(other.name) == fold(name) for other in file.frames):
                name = draft.name
            if spellings[fold(name)] != draft.name:
                file = with_draft_named(file, draft.id, spellings[fold(name)], edited=draft.edited)
        alike.append(file)
    return alike


def joined_drafts(
    files: Sequence[ProposalFile], ids: Sequence[Mapping[str, str]]
) -> tuple[list[DraftFrame], list[str]]:
    """The drafts that someone has edited, and a note for whatever had to give way.

    `ids` gives each file's proposals their merged IDs. A word stays in the first draft that has it.
    """
    copies = defaultdict(list)
    for file, merged in zip(files, ids, strict=True):
        for draft in (draft for draft in file.frames if draft.edited or draft.decision):
            members = tuple(merged[key] for key in draft.members if key in merged)
            copies[draft.name].append(replace(draft, members=members))
    drafts: dict[str, DraftFrame] = {}
    taken: set[str] = set()
    notes: list[str] = []
    for name, same in copies.items():
        members = tuple(dict.fromkeys(m for d in same for m in d.members if m not in taken))
        taken.update(members)
        key = draft_id(name, drafts) if same[0].id in drafts else same[0].id
        drafts[key] = replace(_agreed(same, notes), id=key, members=members, edited=True)
    return list(drafts.values()), notes


def _agreed(copies: Sequence[DraftFrame], notes: list[str]) -> DraftFrame:
    """Two who accept a frame agree only if they gave it the same elements and relations."""
    copies = sorted(copies, key=lambda draft: not draft.decision)
    definitions = list(dict.fromkeys(draft.definition for draft in copies if draft.definition))
    shaped = next((draft for draft in copies if draft.all_relations or draft.elements), copies[0])
    shape = {name: getattr(shaped, name) for name in ("parents", "elements", "relations")}
    first = replace(copies[0], definition=next(iter(definitions), ""), **shape)
    notes += [f"{first.name} was also defined: {other}" for other in definitions[1:]]
    views = {_view(draft): draft.decided_by for draft in copies if draft.decision}
    if len(views) < 2:
        return first
    held = "; ".join(f"{view} by {by}" if by else view for view, by in views.items())
    notes.append(f"The frame {first.name} is undecided again: {held}.")
    return replace(first, decision="", decided_by="", decided_at="")


def _view(draft: DraftFrame) -> str:
    if draft.decision == "reject":
        return "rejected"
    parts = ["accepted"]
    for relation in sorted(draft.all_relations, key=lambda r: (r.type, r.parent, r.child)):
        kind = "" if relation.type == INHERITANCE else f"({relation.type}) "
        parts.append(f"{'under' if relation.parent else 'over'} {kind}{relation.other}")
        parts += sorted(f"[{ours} as {theirs}]" for ours, theirs in relation.elements.items())
    if draft.elements:
        names = sorted(e.name + ("" if e.core else " (not core)") for e in draft.elements)
        parts.append(f"with {', '.join(names)}")
    return " ".join(parts)
