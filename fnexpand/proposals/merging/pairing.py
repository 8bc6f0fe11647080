"""Finding the same proposal in several files."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from fnexpand.proposals.merging.occurrences import joined, overlap
from fnexpand.proposals.records import Proposal, ProposalFile, gathered_name, proposal_id

_OUR_ID = re.compile(r"p[0-9a-f]{12}")


@dataclass
class Row:
    """A proposal with the occurrences of all files, and its copies by their files' numbers."""

    proposal: Proposal
    copies: dict[int, Proposal]


def rows_of(files: Sequence[ProposalFile]) -> list[Row]:
    rows: dict[str, Row] = {}
    for number, file in enumerate(files):
        earlier = [row.proposal for row in rows.values()]
        pairs = _pairs(earlier, file.proposals)
        words: dict[str, list[tuple[Row, Proposal | None, Proposal | None]]] = defaultdict(list)
        for ours in earlier:
            words[gathered_name(ours)].append((rows[ours.id], ours, pairs.get(ours.id)))
        paired = {theirs.id for theirs in pairs.values()}
        for theirs in (p for p in file.proposals if p.id not in paired):
            key = proposal_id(theirs.lu, theirs.frame, rows) if theirs.id in rows else theirs.id
            rows[key] = Row(replace(theirs, id=key), {})
            words[gathered_name(theirs)].append((rows[key], None, theirs))
        for senses in words.values():
            counted = joined([(ours, theirs) for _, ours, theirs in senses])
            for (row, _, copy), proposal in zip(senses, counted, strict=True):
                row.proposal = replace(proposal, id=row.proposal.id)
                row.copies |= {number: copy} if copy else {}
    return list(rows.values())


def _pairs(ours: Sequence[Proposal], theirs: Sequence[Proposal]) -> dict[str, Proposal]:
    """Their proposal for each of our IDs. Two scorers may give one sense two frames and two IDs."""
    pairs: dict[str, Proposal] = {}

    def pair(
        key: Callable[[Proposal], Hashable], fits: Callable[[Proposal, Proposal], object]
    ) -> None:
        free = _grouped((p for p in ours if p.id not in pairs), key)
        taken = {proposal.id for proposal in pairs.values()}
        for their in (p for p in theirs if p.id not in taken):
            found = (p for p in free[key(their)] if p.id not in pairs and fits(p, their))
            if our := next(found, None):
                pairs[our.id] = their

    # An ID that a user typed, such as 1, may stand for other words in other files.
    pair(lambda p: p.id, lambda a, b: _OUR_ID.fullmatch(a.id) or _same_word(a, b))
    pair(lambda p: (gathered_name(p), p.predicted_frame), _both_gathered)
    pair(gathered_name, lambda a, b: overlap(a, b) >= 0.5)
    return pairs


def _same_word(one: Proposal, other: Proposal) -> bool:
    return gathered_name(one) == gathered_name(other)


def _both_gathered(one: Proposal, other: Proposal) -> bool:
    """Neither is a row that a user copied, nor one of a sweep's several senses without a frame."""
    return all("groups" in p.evidence or (p.evidence and p.predicted_frame) for p in (one, other))


def _grouped(
    proposals: Iterable[Proposal], key: Callable[[Proposal], Hashable]
) -> dict[Hashable, list[Proposal]]:
    groups = defaultdict(list)
    for proposal in proposals:
        groups[key(proposal)].append(proposal)
    return groups
