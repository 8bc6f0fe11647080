"""What the page is told of a word's sentences, and which labels to store after an edit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.errors import FnexpandError, InputError
from fnexpand.lexicon.names import part_of_speech
from fnexpand.proposals.decisions.edits import with_proposals
from fnexpand.proposals.decisions.sentences import bare, frame_in_view, key_of
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile
from fnexpand.records import Example
from fnexpand.review.elements.labels import Frame, Labels
from fnexpand.review.elements.patterns import compared
from fnexpand.review.history import Change

#: By a proposal's ID, the frame that it had, and new labels by the examples that it had.
Fresh = Mapping[str, tuple[str, Mapping[Example, Example]]]

_BLANK = "{} has no elements yet. Open that draft, and choose its parent or define them."


class Elements:
    """It is on if it is `wanted`, or once the file has labels. Until then no model is loaded."""

    def __init__(self, frames: FrameNames, labeller: ExampleLabeller, *, wanted: bool) -> None:
        self._frames, self._labels = frames, Labels(labeller)
        #: The frames and parts of speech whose units' files have been read.
        self._compared: set[tuple[str, str]] = set()
        self.on = wanted

    def notice(self, file: ProposalFile) -> None:
        self.on = self.on or any(e.frame for p in file.proposals for e in p.examples)

    def view(
        self, file: ProposalFile, word: Proposal, *, wait: bool, trying: str = ""
    ) -> dict[str, Any]:
        """In the word's own frame, or in one that the reviewer is `trying`.

        A reply is `partial` if to `wait` would add to it. A `problem` says what is missing.
        """
        on = self.on and bool(word.examples)
        reply: dict[str, Any] = {"on": on, "sentences": [_sentence(e, None) for e in word.examples]}
        if not (on and (name := trying or frame_in_view(file, word))):
            return reply
        try:
            frame = Frame.named(name, file, self._frames)
            if frame.is_blank:
                return reply | {"problem": _BLANK.format(frame.attested_by)}
            stored = [e if frame.fits(e) else None for e in word.examples]
            reply |= {"frame": name, "elements": frame.elements}
            reply["sentences"] = list(map(_sentence, word.examples, stored))
            fresh = self._labels.of(word.examples, frame, wait=wait)
            shown = [new or old for new, old in zip(fresh, stored, strict=True)]
            reply["sentences"] = list(map(_sentence, word.examples, shown))
            labelled = [example for example in fresh if example]
            parses = [p for p in self._labels.parses(labelled, wait=wait) if p is not None]
            if len(parses) < len(word.examples):
                return reply | {"partial": not wait}
            pos, lexicon = part_of_speech(word.lu), self._frames.lexicon
            if not wait and (frame.attested_by, pos) not in self._compared:
                return reply | {"partial": True}
            reply["valences"] = compared(labelled, parses, pos, frame, lexicon)
            self._compared.add((frame.attested_by, pos))
        except FnexpandError as error:
            reply["problem"] = f"Frame elements and valences cannot be worked out here. {error}"
        return reply

    def outdated(self, before: ProposalFile, after: ProposalFile, change: Change) -> list[str]:
        """The words whose stored labels an edit may have left behind, or that may have had none."""
        if not self.on:
            return []
        pairs, keys = change.drafts.values(), []
        members = (key for pair in pairs for draft in pair if draft for key in draft.members)
        for key in dict.fromkeys([*change.proposals, *members]):
            if (old := before.by_id.get(key)) and (new := after.by_id.get(key)):
                moved = frame_in_view(after, new) != frame_in_view(before, old)
                if moved or old.examples != new.examples or old.decision != new.decision:
                    keys.append(key)
        redefined = {new.name for old, new in pairs if new and _shape(old) != _shape(new)}
        for draft in after.frames if redefined else ():
            if redefined.intersection([draft.name, *(r.other for r in draft.all_relations)]):
                keys += [word.id for word in after.words_of(draft)]
        return keys

    def labelled(self, file: ProposalFile, keys: Iterable[str]) -> Fresh:
        """This takes time, so it is done apart from `stored`. No checked sentence is among them."""
        fresh = {}
        for word in filter(None, map(file.by_id.get, keys)):
            if word.decision != "reject" and (name := frame_in_view(file, word)):
                examples = [example for example in word.examples if not example.checked]
                try:
                    frame = Frame.named(name, file, self._frames)
                except InputError:  # As when the file's expansions are not given.
                    continue
                found = self._labels.of(examples, frame, wait=True)
                pairs = zip(examples, found, strict=True)
                if changed := {old: new for old, new in pairs if new and new != old}:
                    fresh[word.id] = name, changed
        return fresh


def stale(file: ProposalFile) -> list[str]:
    """The words that have automatic labels of another frame, as a spreadsheet leaves them."""
    return [
        word.id
        for word in file.proposals
        if {e.frame for e in word.examples if not e.checked} - {None, frame_in_view(file, word)}
    ]


def stored(fresh: Fresh, file: ProposalFile) -> ProposalFile:
    """The file with new labels, but for the words and sentences that have changed meanwhile."""
    words = (
        replace(word, examples=tuple(examples.get(e, e) for e in word.examples))
        for key, (frame, examples) in fresh.items()
        if (word := file.by_id.get(key)) and frame_in_view(file, word) == frame
    )
    return with_proposals(file, words)


def _sentence(example: Example, labelled: Example | None) -> dict[str, Any]:
    """`set_aside` names the frame of a person's labels that do not apply now."""
    shown = labelled or bare(example)
    return vars(shown) | {
        "key": key_of(example),
        "labelled": bool(labelled),
        "set_aside": example.frame if example.checked and not shown.checked else None,
    }


def _shape(draft: DraftFrame | None) -> object:
    return draft and (draft.name, draft.definition, draft.elements, draft.all_relations)
