"""Giving proposals' examples the elements of the frames that the proposals end in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.files import progress
from fnexpand.lexicon.new_frames import NewFrame
from fnexpand.proposals.records import Proposal, ProposalFile
from fnexpand.records import Example
from fnexpand.workers import map_in_order

#: The examples of one unit of work, which are the same however many processes share it.
_BLOCK = 1_000


def labelled(
    file: ProposalFile, labeller: ExampleLabeller, *, jobs: int = 1, scheduler: str | None = None
) -> ProposalFile:
    return with_labels(file, fresh_labels(file, labeller, jobs=jobs, scheduler=scheduler))


def fresh_labels(
    file: ProposalFile, labeller: ExampleLabeller, *, jobs: int = 1, scheduler: str | None = None
) -> list[Example]:
    """The examples that were never labelled, or for another frame, with their new elements.

    A frame of the user's may have been defined otherwise, so all its unchecked ones are among them.
    """
    drafts = [
        NewFrame(0, d.name, d.definition, d.elements, d.all_relations)
        for d in file.frames
        if d.decision == "accept"
    ]
    defined = {*labeller.lexicon.frame_names, *(draft.name for draft in drafts)}
    own = {frame.name for frame in (*labeller.lexicon.new_frames, *drafts)}
    wanted = {
        (example.text, example.offsets, frame)
        for proposal in file.proposals
        if (frame := file.final_frame(proposal)) and frame in defined
        for example in proposal.examples
        if example.frame != frame or (frame in own and not example.checked)
    }
    # In the order of their texts, so that the targets of one sentence share its parse.
    asked = [(Example(text, offsets), frame) for text, offsets, frame in sorted(wanted)]
    blocks = [asked[at : at + _BLOCK] for at in range(0, len(asked), _BLOCK)]
    label = replace(labeller, new_frames=drafts).label
    if len(blocks) < 2:
        jobs, scheduler = 1, None
    done = map_in_order(label, blocks, jobs=jobs, scheduler=scheduler)
    return [e for block in progress(done, "Labelling elements", len(blocks)) for e in block]


def with_labels(file: ProposalFile, labels: Iterable[Example]) -> ProposalFile:
    """The file may have changed since the labels were made. Only those that still fit are taken."""
    fresh = {(e.text, e.offsets, e.frame): e for e in labels}

    def examples(proposal: Proposal) -> Iterator[Example]:
        frame, draft = file.final_frame(proposal), file.draft_of.get(proposal.id)
        for old in proposal.examples:
            new = fresh.get((old.text, old.offsets, frame))
            if new and not (old.checked and old.frame == frame):
                yield replace(new, source=old.source)
            elif old.checked or old.frame in (proposal.frame, draft and draft.name):
                yield old
            else:
                yield Example(old.text, old.offsets, old.source)

    return replace(
        file, proposals=[replace(p, examples=tuple(examples(p))) for p in file.proposals]
    )
