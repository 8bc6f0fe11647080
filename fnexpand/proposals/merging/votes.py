"""One proposal's decision and edits, from its copies. Where reviewers differ, nobody wins."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fnexpand.proposals.decisions.opinions import of_people, with_opinion
from fnexpand.proposals.decisions.rulings import UNDECIDED, moment, ruled, ruling_of
from fnexpand.proposals.fingerprints import fingerprint
from fnexpand.proposals.records import Opinion, Proposal, gathered_name
from fnexpand.records import NO_DEFINITION


def settled(
    proposal: Proposal, copies: Mapping[str, Proposal], *, in_draft: bool
) -> tuple[Proposal, list[str]]:
    """`copies` are by their files' names. Also gives a note for each edit that had to give way."""
    votes = [(copy, _opinion(copy, name)) for name, copy in copies.items() if copy.decision]
    recorded = [opinion for copy in copies.values() for opinion in of_people(copy)]
    weighed = [o for copy in copies.values() if copy.decision for o in of_people(copy)]
    # A decision that another copy lists as an opinion has been through a merge already.
    new = [(copy, vote) for copy, vote in votes if not _among(vote, recorded)]
    open_views = [
        opinion
        for opinion in recorded
        if not _among(opinion, weighed) and not any(_revises(vote, opinion) for _, vote in new)
    ]
    standing = new or ([] if open_views else votes)
    views = {(o["decision"], o["frame"]) for o in (*open_views, *(vote for _, vote in standing))}
    deciders = [copy for copy, _ in standing] if len(views) == 1 else []

    opinions: list[Opinion] = []
    for opinion in (*recorded, *(vote for _, vote in votes)):
        if not _among(opinion, opinions) and not (deciders and _among(opinion, [standing[0][1]])):
            opinions.append(opinion)
    edits, notes = _edits(proposal, deciders, list(copies.values()))
    resting = [ruled(copy, UNDECIDED, in_draft=in_draft) for copy in copies.values()]
    typed = (copy.frame for copy in resting if copy.frame not in (None, copy.predicted_frame))
    frame = next(typed, None if in_draft else proposal.predicted_frame)
    proposal = replace(proposal, decision="", frame=frame, opinions=tuple(opinions), **edits)
    for opinion in (o for copy in copies.values() for o in copy.opinions if o.get("model")):
        proposal = with_opinion(proposal, opinion)
    ruling = ruling_of(deciders[0]) if deciders else UNDECIDED
    return ruled(proposal, ruling, in_draft=in_draft), notes


def _opinion(copy: Proposal, file: str) -> Opinion:
    """A decision that nobody signed goes under its file's name."""
    ruling = ruling_of(copy)
    opinion: Opinion = {
        "by": ruling.by or file,
        "decision": ruling.decision,
        "frame": ruling.frame,
        "reason": f"Named it {copy.lu}." if copy.lu != gathered_name(copy) else "",
    }
    if ruling.at:
        opinion["at"] = ruling.at
    if copy.evidence and _is_redefined(copy):
        opinion["definition"] = copy.definition
    return opinion


def _among(opinion: Opinion, others: Iterable[Opinion]) -> bool:
    names = ("by", "decision", "frame", "at")
    return any(all(opinion.get(name) == other.get(name) for name in names) for other in others)


def _revises(vote: Opinion, opinion: Opinion) -> bool:
    dated = "at" in vote and "at" in opinion
    return dated and vote["by"] == opinion["by"] and moment(vote["at"]) > moment(opinion["at"])


def _is_redefined(copy: Proposal) -> bool:
    proposed = copy.evidence.get("definition") == fingerprint(copy.definition)
    return not proposed and copy.definition != NO_DEFINITION


def _edits(
    proposal: Proposal, deciders: Sequence[Proposal], copies: Sequence[Proposal]
) -> tuple[dict[str, Any], list[str]]:
    """An edit beats what was proposed, but an accepted word keeps a name it was accepted under."""
    ordered = [*deciders, *copies]
    names = [copy.lu for copy in ordered if copy.lu != gathered_name(copy) or not copy.evidence]
    definitions = [copy.definition for copy in ordered if _is_redefined(copy)]
    accepted = [copy.lu for copy in deciders if copy.decision == "accept"]
    lu = next((name for name in names if not accepted or name in accepted), ordered[0].lu)
    definition = next(iter(definitions), ordered[0].definition)
    notes = [f"{lu} was also named {name}." for name in dict.fromkeys(names) if name != lu]
    notes += [f"{lu} was also defined: {d}" for d in dict.fromkeys(definitions) if d != definition]
    extra: dict[str, Any] = {}
    for column, value in (item for copy in ordered for item in copy.extra.items()):
        if extra.get(column) in (None, ""):
            extra[column] = value
        elif value not in (None, "", extra[column]):
            notes.append(f"{lu} also had, under {column}: {value}")
    evidence = proposal.evidence
    if not definitions and "definition" in evidence:
        evidence = {**evidence, "definition": fingerprint(definition)}
    return {"lu": lu, "definition": definition, "extra": extra, "evidence": evidence}, notes
