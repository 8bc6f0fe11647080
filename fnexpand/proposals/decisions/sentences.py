"""A reviewer's corrections to the frame elements of a proposal's sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import NewElement
from fnexpand.proposals.decisions.edits import proposal_in, with_proposals
from fnexpand.proposals.decisions.structure import checked, elements_of, spelled_as
from fnexpand.proposals.fingerprints import fingerprint
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile
from fnexpand.records import Element, Example


def key_of(example: Example) -> str:
    """Names a sentence among a proposal's, wherever a later run puts it."""
    return f"{fingerprint(example.text, *(n for pair in example.offsets for n in pair)):08x}"


def bare(example: Example) -> Example:
    return Example(example.text, example.offsets, example.source)


def frame_in_view(file: ProposalFile, proposal: Proposal) -> str | None:
    """The frame that a word has, or else the one that it would be accepted in."""
    draft = file.draft_of.get(proposal.id)
    if proposal.frame:
        return proposal.frame
    if draft and draft.decision != "reject" and (draft.edited or draft.decision):
        return draft.name
    return proposal.candidates[0]["frame"] if proposal.candidates else None


def drafts_in_use(file: ProposalFile, frame: str, frames: FrameNames) -> list[DraftFrame]:
    """For a draft, it and the others that its elements may come from, checked. Else none."""
    if not any(draft.name == frame for draft in file.frames):
        return []
    used = {frame, *(r.other for draft in file.frames for r in draft.all_relations)}
    return checked([d for d in file.frames if d.name in used or d.all_relations], frames)


def elements_in(
    frame: str, drafts: Sequence[DraftFrame], frames: FrameNames
) -> Sequence[NewElement]:
    by_name = {draft.name: draft for draft in drafts}
    return elements_of(frames.find(frame, by_name), by_name, frames)


def correct(
    file: ProposalFile,
    proposal: str,
    sentence: str,
    frame: str,
    elements: Iterable[Element],
    frames: FrameNames,
) -> ProposalFile:
    """Give a sentence these elements of the word's frame, and no others. It is then checked."""
    word = proposal_in(file, proposal)
    example = sentence_in(word, sentence)
    if frame != frame_in_view(file, word):
        raise InputError(f"{word.lu} is no longer in {frame[:100]}. Look at its sentences again.")
    names = [e.name for e in elements_in(frame, drafts_in_use(file, frame, frames), frames)]
    named = [
        Element(spelled_as(e.name, names, f"{frame} has no element"), tuple(sorted(e.offsets)))
        for e in elements
    ]
    _check_spans(named, example.text)
    in_order = tuple(sorted(named, key=lambda element: element.offsets))
    return _with(
        file, word, example, replace(example, elements=in_order, frame=frame, checked=True)
    )


def uncheck(file: ProposalFile, proposal: str, sentence: str) -> ProposalFile:
    """Withdraw a person's labels, so that the labeller's take their place."""
    word = proposal_in(file, proposal)
    example = sentence_in(word, sentence)
    return _with(file, word, example, bare(example))


def _check_spans(elements: Sequence[Element], text: str) -> None:
    for element in elements:
        inside = all(0 <= start < end <= len(text) for start, end in element.offsets)
        if not inside or not any(text[start:end].strip() for start, end in element.offsets):
            raise InputError(
                f"{element.name} must cover some words of the sentence, whose characters count "
                f"from 0 to {len(text)}. Select them again."
            )
    spans = sorted((*pair, element.name) for element in elements for pair in element.offsets)
    for (_, end, first), (start, _, second) in pairwise(spans):
        if start < end:
            raise InputError(f"{first} and {second} overlap. Shorten one, or remove it.")


def sentence_in(word: Proposal, key: str) -> Example:
    for example in word.examples:
        if key_of(example) == key:
            return example
    raise InputError(f"{word.lu} no longer has that sentence. Look at its sentences again.")


def _with(file: ProposalFile, word: Proposal, old: Example, new: Example) -> ProposalFile:
    examples = tuple(new if key_of(e) == key_of(old) else e for e in word.examples)
    return with_proposals(file, [replace(word, examples=examples)])
