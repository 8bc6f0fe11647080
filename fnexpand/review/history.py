"""Taking an edit back without touching what other tabs and programs have done since."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fnexpand.errors import InputError
from fnexpand.proposals.decisions.sentences import bare
from fnexpand.proposals.names import fold
from fnexpand.proposals.records import RULING_FIELDS, DraftFrame, Proposal, ProposalFile

T = TypeVar("T")


class ConflictError(InputError):
    """An edit can never be taken back, unlike one that only could not be saved just now."""


@dataclass(frozen=True)
class Change:
    """The records that one edit touched, by ID, as pairs of before and after.

    A record is None before it is created and after it is deleted.
    """

    proposals: Mapping[str, tuple[Proposal | None, Proposal | None]]
    drafts: Mapping[str, tuple[DraftFrame | None, DraftFrame | None]]
    #: The names that all drafts had before it.
    draft_names: frozenset[str]

    @classmethod
    def between(cls, before: ProposalFile, after: ProposalFile) -> "Change":
        return cls(
            _touched(before.by_id, after.by_id),
            _touched(_drafts(before), _drafts(after)),
            frozenset(draft.name for draft in before.frames),
        )

    def undo(self, file: ProposalFile) -> ProposalFile:
        """Restore what the edit changed, unless that would overwrite a later edit."""
        restored = {key: _restored(file, key, *pair) for key, pair in self.proposals.items()}
        proposals = filter(None, (restored.get(p.id, p) for p in file.proposals))
        undone = ProposalFile(list(proposals), self._restored_drafts(file))
        # No word may be left in a draft whose name is gone, and no draft with a word that is.
        names = {d.name for d in undone.frames}
        gone = {d.name for d in file.frames} - names
        if any(p.frame in gone for p in undone.proposals) or undone.draft_of.keys() - undone.by_id:
            raise _conflict("the draft frame")
        if any(
            p and p.frame in self.draft_names and p.frame not in names for p in restored.values()
        ):
            raise _conflict("the draft frame")
        return undone

    def _restored_drafts(self, file: ProposalFile) -> list[DraftFrame]:
        drafts = _drafts(file)
        others = [draft for draft in file.frames if draft.id not in self.drafts]
        names = {fold(draft.name) for draft in others}
        free = file.by_id.keys() - {member for draft in others for member in draft.members}
        for key, (old, new) in self.drafts.items():
            clashes = old and (fold(old.name) in names or not free.issuperset(old.members))
            if clashes or _content(drafts.get(key)) != _content(new):
                raise _conflict("the draft frame")
            if old:
                drafts[key] = old
            else:
                del drafts[key]
        return list(drafts.values())


def _touched(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, tuple[T | None, T | None]]:
    return {k: (old.get(k), new.get(k)) for k in {**old, **new} if old.get(k) is not new.get(k)}


def _restored(
    file: ProposalFile, key: str, old: Proposal | None, new: Proposal | None
) -> Proposal | None:
    """Field by field, since the proposal may have gained evidence or a definition meanwhile."""
    now = file.by_id.get(key)
    if not (old and new and now):
        if not new or not now or _by_hand(replace(now, opinions=())) != _by_hand(new):
            raise _conflict(new.lu if new else "the word")
        return None
    changed = {name for name, value in vars(old).items() if value != getattr(new, name)}
    if changed.intersection(RULING_FIELDS):
        changed.update(RULING_FIELDS)
    present, left = _by_hand(now), _by_hand(new)
    if any(getattr(present, name) != getattr(left, name) for name in changed):
        raise _conflict(new.lu)
    return replace(now, **{name: getattr(old, name) for name in changed})


def _by_hand(proposal: Proposal) -> Proposal:
    """Without automatic labels, which are renewed after an edit and are nobody's work."""
    return replace(proposal, examples=tuple(e if e.checked else bare(e) for e in proposal.examples))


def _drafts(file: ProposalFile) -> dict[str, DraftFrame]:
    return {draft.id: draft for draft in file.frames}


def _content(draft: DraftFrame | None) -> dict[str, Any] | None:
    """A file does not keep the order of a draft's members."""
    return vars(draft) | {"members": set(draft.members)} if draft else None


def _conflict(what: str) -> ConflictError:
    return ConflictError(f"Nothing was undone, because {what} has since been changed elsewhere.")
