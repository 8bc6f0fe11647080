"""Where an export will hold less than the reviewer accepted, and why."""

from collections import defaultdict
from functools import cache, lru_cache

from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import plain_name
from fnexpand.proposals.records import Proposal, ProposalFile

_plain = lru_cache(1 << 16)(plain_name)


def caveats(file: ProposalFile, lexicon: Lexicon) -> dict[str, str]:
    """By ID, each accepted word that is no LU of its own, and each accepted draft with no word."""
    found: dict[str, str] = {}
    existing = _units(lexicon)
    units: dict[tuple[str, str], list[Proposal]] = defaultdict(list)
    for proposal in (p for p in file.proposals if p.decision == "accept"):
        if frame := file.final_frame(proposal):
            units[_plain(proposal.lu), frame].append(proposal)
        elif proposal.frame:
            found[proposal.id] = f"Not exported until the draft {proposal.frame} is accepted."
        else:
            found[proposal.id] = "Not exported until it has a frame."
    for (name, frame), same in units.items():
        if (name, frame) in existing:
            found |= {p.id: f"Not exported: {frame} already has {name}." for p in same}
        elif len(same) > 1:
            note = f"Exported as one LU: {name} is accepted {len(same)} times in {frame}."
            found |= {p.id: note for p in same}
    used = {frame for _, frame in units}
    for draft in file.frames:
        if draft.decision == "accept" and draft.name not in used:
            found[draft.id] = f"No word is accepted in {draft.name}, so it may be exported empty."
    return found


@cache
def _units(lexicon: Lexicon) -> frozenset[tuple[str, str]]:
    return frozenset((plain_name(unit.name), unit.frame) for unit in lexicon.release.units)
