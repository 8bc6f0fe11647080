"""Taking an edit back without touching what other tabs and programs have done since."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from fnexpand.errors import InputError
from fnexpand.proposals.names import fold
from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile


@dataclass(frozen=True)
class Change:
    """The records that one edit touched, by ID, as pairs of before and after.

    A draft is None before it is created and after it is deleted.
    """

    proposals: Mapping[str, tuple[Proposal, Proposal]]
    drafts: Mapping[str, tuple[DraftFrame | None, DraftFrame | None]]

    @classmethod
    def between(cls, before: ProposalFile, after: ProposalFile) -> "Change":
        proposals = zip(before.proposals, after.proposals, strict=True)
        old, new = _drafts(before), _drafts(after)
        return cls(
            {was.id: (was, now) for was, now in proposals if was is not now},
            {k: (old.get(k), new.get(k)) for k in old | new if old.get(k) is not new.get(k)},
        )

    def undo(self, file: ProposalFile) -> ProposalFile:
        """Restore what the edit changed, unless that would overwrite a later edit."""
        restored = {key: _restored(file, *pair) for key, pair in self.proposals.items()}
        proposals = [restored.get(proposal.id, proposal) for proposal in file.proposals]
        return ProposalFile(proposals, self._restored_drafts(file))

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


def _restored(file: ProposalFile, old: Proposal, new: Proposal) -> Proposal:
    """Field by field, since the proposal may have gained evidence or a definition meanwhile."""
    now = file.by_id.get(old.id)
    changed = {name: value for name, value in vars(old).items() if value != getattr(new, name)}
    if now is None or any(getattr(now, name) != getattr(new, name) for name in changed):
        raise _conflict(new.lu)
    return replace(now, **changed)


def _drafts(file: ProposalFile) -> dict[str, DraftFrame]:
    return {draft.id: draft for draft in file.frames}


def _content(draft: DraftFrame | None) -> dict[str, Any] | None:
    """A file does not keep the order of a draft's members."""
    return vars(draft) | {"members": set(draft.members)} if draft else None


def _conflict(what: str) -> InputError:
    return InputError(f"Nothing was undone, because {what} has since been changed elsewhere.")
