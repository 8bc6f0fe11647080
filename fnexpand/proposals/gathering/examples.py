"""Choosing a proposal's examples, in its first run and in later ones.

A proposal's evidence rates each example that it was given, by the example's fingerprint. So one
without a rating is the user's own, and a rating without its example was deleted by the user.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fnexpand.proposals.fingerprints import fingerprint
from fnexpand.proposals.gathering.evidence import Rated, Word, best
from fnexpand.proposals.records import Proposal
from fnexpand.records import Example

#: So many ratings fit in a spreadsheet's cell. Any further examples pass for the user's own.
_RATINGS = 100


def ratings(evidence: Mapping[str, Any]) -> dict[int, tuple[str, float]]:
    """The group and the quality of each example."""
    return {int(key): (str(group), float(q)) for key, group, q in evidence.get("examples", ())}


def is_deleted(proposal: Proposal, sentence: str) -> bool:
    rated = fingerprint(sentence) in ratings(proposal.evidence)
    return rated and all(example.text != sentence for example in proposal.examples)


def of_group(proposal: Proposal, frame: str) -> list[Rated]:
    rated = ratings(proposal.evidence)
    found = ((rated.get(fingerprint(e.text), ("", 0)), e) for e in proposal.examples)
    return [(quality, example) for (group, quality), example in found if group == frame]


def choose(
    word: Word, sense: Sequence[str], earlier: Proposal | None, limit: int
) -> tuple[tuple[Example, ...], list[list[Any]]]:
    """A sense's examples, those of its largest group first, and their ratings to store.

    The user's own stay, as do those that the user checked or decided on. Deleted ones stay out.
    """
    had = {fingerprint(e.text): e for e in earlier.examples} if earlier else {}
    rated = ratings(earlier.evidence) if earlier else {}
    deleted = [key for key in rated if key not in had]
    chosen = {
        key: example
        for key, example in had.items()
        if key not in rated
        or example.checked
        or (earlier and earlier.decision and rated[key][0] in sense)
    }
    room = max(limit, len(chosen)) if limit else 0
    for frame in sense:
        for quality, example in best(word.groups[frame].examples, limit):
            if (key := fingerprint(example.text)) not in chosen and key not in deleted:
                chosen[key], rated[key] = had.get(key, example), (frame, quality)
    kept = list(chosen)[:room]
    stored = [[key, *rated[key]] for key in kept + deleted if key in rated]
    return tuple(chosen[key] for key in kept), stored[:_RATINGS]


def without_example(proposal: Proposal, example: Example) -> Proposal:
    """It keeps a rating, or gets one, by which later runs and merges know to leave it out."""
    key, rated = fingerprint(example.text), ratings(proposal.evidence)
    stored = [[other, *rating] for other, rating in {key: ("", 0.0), **rated}.items()]
    examples = tuple(e for e in proposal.examples if e != example)
    return replace(proposal, examples=examples, evidence={**proposal.evidence, "examples": stored})


def without_examples(proposal: Proposal) -> Proposal:
    if not proposal.examples:
        return proposal
    return replace(proposal, examples=(), evidence={**proposal.evidence, "examples": []})
