"""A word's occurrences in two files, with none counted twice.

Fingerprints are kept for a word and not for each sense. So where the files overlap in part, the
word's count is right, and its senses share the overlap by their sizes.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise, zip_longest
from typing import Any

from fnexpand.proposals import fingerprints
from fnexpand.proposals.gathering.accumulate import scaled
from fnexpand.proposals.gathering.evidence import Group, Word, nearest
from fnexpand.proposals.gathering.examples import ratings
from fnexpand.proposals.records import DEFAULT_MAX_EXAMPLES, Proposal
from fnexpand.records import Example

#: One sense in our file and in theirs. One of the two may lack it.
Pair = tuple[Proposal | None, Proposal | None]


def overlap(one: Proposal, other: Proposal) -> float:
    """How much of the rarer word's occurrences the other's file has seen too."""
    a, b = _seen([one]), _seen([other])
    return 1 - min(fingerprints.unseen(a, b)[1], fingerprints.unseen(b, a)[1])


def joined(senses: Sequence[Pair]) -> list[Proposal]:
    """One proposal for each sense of a word: ours where we have it, with the figures of both."""
    ours, theirs = ([pair[side] for pair in senses] for side in (0, 1))
    present = [[p for p in pair if p] for pair in senses]
    our_seen, their_seen = _seen(ours), _seen(theirs)
    fresh, share = fingerprints.unseen(their_seen, our_seen)
    if not our_seen or not their_seen or (not share and all(ours)):
        return [_with_examples(_fullest(copies), copies) for copies in present]
    # Where their file has all of our occurrences and more, its division into senses is better.
    shares = (
        (0.0, 1.0) if share and not fingerprints.unseen(our_seen, their_seen)[1] else (1, share)
    )
    seen = fingerprints.encode(fingerprints.union(our_seen, fresh))
    parts = zip(_parts(ours, shares[0]), _parts(theirs, shares[1]), strict=True)
    return [
        _with_examples(_summed(pair, words, seen) or _fullest(copies), copies)
        for pair, words, copies in zip(senses, parts, present, strict=True)
    ]


def _seen(senses: Sequence[Proposal | None]) -> Sequence[int]:
    return fingerprints.decode(
        max((p.evidence.get("seen", "") for p in senses if p), key=len, default="")
    )


def _fullest(copies: Sequence[Proposal]) -> Proposal:
    """The first, with the count of another where it has no occurrences of its own to go by."""
    first, last = copies[0], copies[-1]
    if first.evidence.get("groups"):
        return first
    if last.evidence.get("groups"):
        return replace(last, id=first.id)
    return replace(first, count=max(first.count, last.count))


def _parts(senses: Sequence[Proposal | None], share: float) -> list[Word]:
    """That share of each sense's groups, rounded so that the whole is that share too."""
    words = [Word.restore(proposal.evidence) if proposal else Word() for proposal in senses]
    groups = [(word, frame) for word in words for frame in word.groups]
    totals = accumulate((word.groups[frame].tally.count for word, frame in groups), initial=0)
    marks = [round(share * total) for total in totals]
    for (word, frame), (start, end) in zip(groups, pairwise(marks), strict=True):
        group = word.groups.pop(frame)
        if count := end - start:
            vector = group.vector and group.vector.scaled(count / group.tally.count)
            word.groups[frame] = Group(scaled(group.tally, count), vector=vector)
    return words


def _summed(pair: Pair, parts: tuple[Word, Word], seen: str) -> Proposal | None:
    """None if neither copy was gathered from a text."""
    if not (gathered := [p for p in pair if p and p.evidence.get("groups")]):
        return None
    first, word = gathered[0], Word()
    for part in parts:
        word.merge(part, 0)
    stored = word.stored(list(word.groups), (first.evidence.get("vector") or {}).get("scorer", 0))
    alike = [
        (proposal, part.count)
        for proposal, part in zip(pair, parts, strict=True)
        if proposal and part.count and proposal.predicted_frame == first.predicted_frame
    ]
    evidence = {**first.evidence, **stored, "seen": seen}
    return replace(first, count=word.count, evidence=evidence, **_mean_scores(alike))


def _mean_scores(counted: Sequence[tuple[Proposal, int]]) -> dict[str, Any]:
    """A file lacks the scorer's calibration, so its scores are averaged and not judged afresh."""
    if not (total := sum(count for _, count in counted)):
        return {}
    shares: dict[str, float] = defaultdict(float)
    for proposal, count in counted:
        for candidate in proposal.candidates:
            shares[candidate["frame"]] += candidate["probability"] * count / total
    ranked = sorted(shares, key=lambda frame: -shares[frame])[:5]
    return {
        "confidence": round(sum(p.confidence * n for p, n in counted) / total, 4),
        "anomaly_score": round(sum(p.anomaly_score * n for p, n in counted) / total, 4),
        "candidates": [{"frame": f, "probability": round(shares[f], 4)} for f in ranked],
        "neighbours": nearest(n for proposal, _ in counted for n in proposal.neighbours),
    }


def _with_examples(proposal: Proposal, copies: Sequence[Proposal]) -> Proposal:
    """The copies' sentences in turn. What a user added or checked stays, and the deleted go."""
    if len(copies) == 1 or copies[0].examples == copies[1].examples:
        return proposal
    rated: dict[int, tuple[str, float]] = {}
    deleted: set[int] = set()
    for copy in copies:
        own = ratings(copy.evidence)
        rated |= own
        deleted |= own.keys() - {fingerprints.fingerprint(e.text) for e in copy.examples}
    checked = {fingerprints.fingerprint(e.text) for c in copies for e in c.examples if e.checked}
    room = max(DEFAULT_MAX_EXAMPLES, *(len(copy.examples) for copy in copies))
    kept: dict[int, Example] = {}
    for example in filter(None, chain(*zip_longest(*(copy.examples for copy in copies)))):
        key = fingerprints.fingerprint(example.text)
        if key not in deleted and (len(kept) < room or key not in rated or key in checked):
            kept.setdefault(key, example)
    stored = [[key, *rated[key]] for key in (*kept, *sorted(deleted)) if key in rated]
    evidence = {**proposal.evidence, "examples": stored} if rated else proposal.evidence
    return replace(proposal, examples=tuple(kept.values()), evidence=evidence)
