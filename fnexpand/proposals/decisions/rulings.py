"""A decision as one value: what was decided, in which frame, by whom and when.

A proposal shows it as four fields, and only `ruled` changes them. It never reads the scorer's
answer or a draft to find the frame of an acceptance, so neither can alter one.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timezone

from fnexpand.proposals.records import Decision, Proposal


@dataclass(frozen=True)
class Ruling:
    """Only an acceptance has a frame, which may be a draft's name."""

    decision: Decision = ""
    frame: str | None = None
    by: str = ""
    at: str = ""


UNDECIDED = Ruling()


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


def moment(written: str) -> datetime:
    """A time in ISO 8601, in UTC. One without a zone is taken to be in UTC."""
    time = datetime.fromisoformat(written.upper().replace("Z", "+00:00"))
    return time.astimezone(timezone.utc) if time.tzinfo else time.replace(tzinfo=timezone.utc)


def ruling_of(proposal: Proposal) -> Ruling:
    if not proposal.decision:
        return UNDECIDED
    frame = proposal.frame if proposal.decision == "accept" else None
    return Ruling(proposal.decision, frame, proposal.decided_by, proposal.decided_at)


def ruled(proposal: Proposal, ruling: Ruling, *, in_draft: bool) -> Proposal:
    """The proposal under another ruling. Of the earlier one nothing is left."""
    untouched = None if in_draft else proposal.predicted_frame
    # A row that was typed in whole has no other frame to return to.
    typed_in = proposal.status == "assigned" and not proposal.predicted_frame and not in_draft
    resting = proposal.frame
    if proposal.decision == "accept":
        resting = proposal.frame_before or (proposal.frame if typed_in else untouched)
    accepts = ruling.decision == "accept"
    return replace(
        proposal,
        decision=ruling.decision,
        frame=ruling.frame if accepts else resting,
        decided_by=ruling.by,
        decided_at=ruling.at,
        frame_before=resting if accepts and resting != untouched else None,
    )
