"""Whose frame elements a merged proposal's examples have."""

from collections.abc import Sequence
from dataclasses import replace

from fnexpand.proposals.records import Proposal
from fnexpand.records import Example


def with_best_labels(proposal: Proposal, copies: Sequence[Proposal]) -> tuple[Proposal, list[str]]:
    """A person's beat automatic ones, unless they are of a frame that was decided against.

    Also gives a note for each correction that had to give way.
    """

    def merit(example: Example) -> tuple[bool, ...]:
        current = example.frame == proposal.frame
        stands = example.checked and (current or proposal.decision != "accept")
        return stands, current, example.checked

    labelled = [example for copy in copies for example in copy.examples if example.frame]
    examples = tuple(
        max((e for e in labelled if e.text == example.text), key=merit, default=example)
        for example in proposal.examples
    )
    kept = {(example.frame, _bracketed(example)) for example in examples}
    checked = dict.fromkeys((e.frame, _bracketed(e)) for e in labelled if e.checked)
    notes = [
        f"{proposal.lu} was also labelled, for {frame}: {sentence}"
        for frame, sentence in checked
        if (frame, sentence) not in kept
    ]
    return replace(proposal, examples=examples), notes


def _bracketed(example: Example) -> str:
    text = example.text
    for (start, end), name in sorted(
        ((part, element.name) for element in example.elements for part in element.offsets),
        reverse=True,
    ):
        text = f"{text[:start]}[{name} {text[start:end]}]{text[end:]}"
    return text
