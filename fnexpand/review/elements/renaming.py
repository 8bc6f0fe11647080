"""Carrying sentences' labels through an edit of a draft's own elements."""

from collections.abc import Sequence
from dataclasses import replace

from fnexpand.proposals.decisions.edits import with_proposals
from fnexpand.proposals.decisions.sentences import bare
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import ProposalFile
from fnexpand.records import Example
from fnexpand.review.elements.labels import Frame


def carried_over(
    before: ProposalFile, after: ProposalFile, draft: str, former: Sequence[str], frames: FrameNames
) -> ProposalFile:
    """`former` has the name that each of the draft's elements had before, or "" for a new one.

    A removed element is unmarked, and a sentence that is left with none goes back to the labeller.
    """
    old, new = (next(d for d in file.frames if d.id == draft) for file in (before, after))
    if not (old.elements and new.elements):
        return after
    pairs = zip(former, new.elements, strict=False)
    renamed = {was: element.name for was, element in pairs if was}
    unclaimed = {element.name for element in new.elements} - set(renamed.values())
    renamed = {name: name for name in unclaimed} | renamed
    removed = {element.name for element in old.elements} - renamed.keys()
    labelled = {example.frame for word in after.proposals for example in word.examples}
    sharing = {
        other.name
        for other in after.frames
        if other.name in labelled and Frame.named(other.name, after, frames).attested_by == new.name
    }

    def carried(example: Example) -> Example:
        if example.frame not in sharing or not example.elements:
            return example
        kept = (e for e in example.elements if e.name not in removed)
        elements = tuple(replace(e, name=renamed.get(e.name, e.name)) for e in kept)
        return replace(example, elements=elements) if elements else bare(example)

    words = ((word, tuple(map(carried, word.examples))) for word in after.proposals)
    return with_proposals(after, (replace(w, examples=es) for w, es in words if es != w.examples))
