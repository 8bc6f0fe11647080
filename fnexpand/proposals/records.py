"""A proposed lexical unit, and a frame drafted for anomalous ones."""

from dataclasses import dataclass, field
from typing import Literal

from fnexpand.records import Candidate, Example, Neighbour, Status

Decision = Literal["", "accept", "reject"]


@dataclass(frozen=True)
class Proposal:
    """One sense of a word. Users edit `lu`, `frame`, `definition` and `decision`."""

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


@dataclass(frozen=True)
class DraftFrame:
    """A candidate new frame. `members` are proposal IDs, and `parents` the likeliest first."""

    id: str
    name: str
    definition: str = ""
    members: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    decision: Decision = ""
