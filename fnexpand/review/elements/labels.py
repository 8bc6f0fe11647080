"""A word's sentences, labelled for the frame that it has now.

The file says which frame each sentence was labelled for. So stale labels are known by looking,
however the frame came to change, and a person's labels can stay there for when it changes back.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.elements.parses import Parse
from fnexpand.lexicon.new_frames import NewElement, NewFrame
from fnexpand.proposals.decisions.sentences import bare, drafts_in_use, elements_in
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import ProposalFile
from fnexpand.records import Example

T = TypeVar("T")

#: So many labelled sentences are remembered, and so many parses.
_REMEMBERED = 5000


@dataclass(frozen=True)
class Frame:
    """What sentences are labelled for. A draft comes with all the `drafts` that it may draw on."""

    name: str
    elements: Sequence[NewElement]
    drafts: tuple[NewFrame, ...] = ()

    @classmethod
    def named(cls, name: str, file: ProposalFile, frames: FrameNames) -> "Frame":
        drafts = drafts_in_use(file, name, frames)
        new = (NewFrame(0, d.name, d.definition, d.elements, d.relations) for d in drafts)
        return cls(name, elements_in(name, drafts, frames), tuple(new))

    def fits(self, example: Example) -> bool:
        names = {element.name for element in self.elements}
        return example.frame == self.name and all(e.name in names for e in example.elements)

    def settles(self, example: Example) -> bool:
        """Whether the stored labels stand. A draft may have been defined otherwise back then."""
        return self.fits(example) and (example.checked or not self.drafts)

    @property
    def is_blank(self) -> bool:
        """Whether it is a draft that has no elements yet, of its own or of a parent."""
        return any(d.name == self.attested_by and not d.elements for d in self.drafts)

    @property
    def attested_by(self) -> str:
        """The frame whose units to compare with: for a draft, the one that lends its elements."""
        lenders, name = {draft.name: draft.lender for draft in self.drafts}, self.name
        while lender := lenders.get(name):
            name = lender
        return name


class Labels:
    """Remembers what the models said. Without `wait`, no method loads or waits for a model."""

    def __init__(self, labeller: ExampleLabeller) -> None:
        self._labeller = self._for_drafts = labeller
        self._labelled: OrderedDict[Hashable, Example] = OrderedDict()
        self._parses: OrderedDict[Hashable, Parse] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, examples: Sequence[Example], frame: Frame, *, wait: bool) -> list[Example | None]:
        """None stands for a sentence that is not labelled yet."""
        keys = {e: (bare(e), frame.name, frame.drafts) for e in examples if not frame.settles(e)}
        if wait:
            with self._lock:
                missing = [e for e, key in keys.items() if key not in self._labelled]
                fresh = self._labeller_for(frame).label([(e, frame.name) for e in missing])
                _remember(self._labelled, [keys[e] for e in missing], fresh)
        return [self._labelled.get(keys[e]) if e in keys else e for e in examples]

    def parses(self, examples: Sequence[Example], *, wait: bool) -> list[Parse | None]:
        if wait:
            with self._lock:
                missing = [e.text for e in examples if e.text not in self._parses]
                _remember(self._parses, missing, self._labeller.parse(missing))
        return [self._parses.get(example.text) for example in examples]

    def _labeller_for(self, frame: Frame) -> ExampleLabeller:
        if frame.drafts and frame.drafts != self._for_drafts.new_frames:
            self._for_drafts = replace(self._labeller, new_frames=frame.drafts)
        return self._for_drafts if frame.drafts else self._labeller


def _remember(known: OrderedDict[Hashable, T], keys: Sequence[Any], values: Sequence[T]) -> None:
    known.update(zip(keys, values, strict=True))
    while len(known) > max(_REMEMBERED, len(keys)):
        known.popitem(last=False)
