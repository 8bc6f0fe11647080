"""A proposed lexical unit, a frame drafted for anomalous ones, and a file's worth of both."""

import hashlib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypedDict

from fnexpand.lexicon.new_frames import INHERITANCE, NewElement, NewRelation
from fnexpand.records import Candidate, Example, Neighbour, Status

Decision = Literal["", "accept", "reject"]

DEFAULT_MAX_EXAMPLES = 5
#: The fields of a proposal that show its decision, and change together.
RULING_FIELDS = ("decision", "frame", "decided_by", "decided_at", "frame_before")


class _Details(TypedDict, total=False):
    #: A definition that it suggests.
    definition: str
    #: When a person decided so.
    at: str
    #: True for a language model's.
    model: bool


class Opinion(_Details):
    """What another reviewer or a model holds. To accept with no frame is to say that none fits."""

    by: str
    decision: Decision
    frame: str | None
    reason: str


@dataclass(frozen=True)
class Proposal:
    """One sense of a word. Users edit `lu`, `frame`, `definition` and `decision`.

    `evidence` holds the sums that a later run adds to, and `extra` the user's own columns.
    `frame_before` is a frame that the user had typed, to which a withdrawn acceptance returns.
    """

    id: str
    lu: str
    status: Status
    frame: str | None
    predicted_frame: str | None
    confidence: float
    anomaly_score: float
    count: int
    definition: str
    candidates: list[Candidate] = field(default_factory=list)
    neighbours: list[Neighbour] = field(default_factory=list)
    examples: tuple[Example, ...] = ()
    decision: Decision = ""
    evidence: Mapping[str, Any] = field(default_factory=dict, repr=False)
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)
    decided_by: str = ""
    decided_at: str = ""
    opinions: tuple[Opinion, ...] = ()
    frame_before: str | None = field(default=None, repr=False)
    keyness: float | None = None


@dataclass(frozen=True)
class DraftFrame:
    """A candidate new frame. `members` are proposal IDs, and it inherits from `parents[0]`.

    Without `elements` it copies those of the first frame that it inherits from.
    A draft that the user has `edited` is never drawn again.
    """

    id: str
    name: str
    definition: str = ""
    members: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    decision: Decision = ""
    edited: bool = False
    decided_by: str = ""
    decided_at: str = ""
    elements: tuple[NewElement, ...] = ()
    relations: tuple[NewRelation, ...] = ()

    @property
    def all_relations(self) -> tuple[NewRelation, ...]:
        """Its `relations`, after the Inheritance from `parents[0]` where they lack that."""
        related = {r.parent for r in self.relations if r.type == INHERITANCE}
        first = (NewRelation(INHERITANCE, name) for name in self.parents[:1] if name not in related)
        return (*first, *self.relations)


@dataclass(frozen=True)
class ProposalFile:
    """Proposals and their draft frames. A proposal is a member of at most one draft."""

    proposals: Sequence[Proposal] = ()
    frames: Sequence[DraftFrame] = ()

    @cached_property
    def by_id(self) -> Mapping[str, Proposal]:
        return {proposal.id: proposal for proposal in self.proposals}

    @cached_property
    def draft_of(self) -> Mapping[str, DraftFrame]:
        """The draft of each proposal that has one, by the proposal's ID."""
        return {member: frame for frame in self.frames for member in frame.members}

    @cached_property
    def unaccepted_drafts(self) -> frozenset[str]:
        accepted = {draft.name for draft in self.frames if draft.decision == "accept"}
        return frozenset(draft.name for draft in self.frames) - accepted

    @property
    def multiword_terms(self) -> list[str]:
        """The nouns of several words, which a later run over more text looks for too."""
        return [p.lu for p in self.proposals if p.lu.endswith(".n") and " " in p.lu]

    def words_of(self, draft: DraftFrame) -> list[Proposal]:
        """A draft's members, and the other words that name it as their frame."""
        members = set(draft.members)
        return [p for p in self.proposals if p.id in members or p.frame == draft.name]

    def final_frame(self, proposal: Proposal) -> str | None:
        """The frame that a proposal exports to, if any."""
        if proposal.decision == "reject" or proposal.frame in self.unaccepted_drafts:
            return None
        draft = self.draft_of.get(proposal.id)
        if draft and proposal.frame in (None, draft.name):
            return draft.name if draft.decision == "accept" else None
        return proposal.frame if proposal.status != "anomalous" or proposal.decision else None


def gathered_name(proposal: Proposal) -> str:
    """The name under which the proposal's word was found, whatever the user has made of it."""
    return str(proposal.evidence.get("lu", proposal.lu))


def worth(proposal: Proposal) -> float:
    """How many occurrences the proposal's first candidate is expected to explain."""
    return proposal.count * proposal.confidence


def by_worth(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda p: (-worth(p), p.lu, p.id))


def proposal_id(
    lu: str, frame: str | None, taken: Container[str] = (), *, after: str | None = None
) -> str:
    """An ID that the same word and frame get in every run, unless it is taken.

    `after` is the last one that they got, which spares trying those before it again.
    """
    return _identifier("p", after or f"{lu}\t{frame or ''}", taken)


def draft_id(name: str, taken: Container[str] = ()) -> str:
    return _identifier("f", name, taken)


def _identifier(letter: str, key: str, taken: Container[str]) -> str:
    # With a letter in front, no spreadsheet takes it for a number or a date.
    while True:
        key = letter + hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]
        if key not in taken:
            return key
