"""Seeing to it that a sentence has the elements of the frame that it is exported to, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.records import Example
from fnexpand.writer.markup import Element, tag


@dataclass
class Labelling:
    """With `everything`, the labeller fills in what is missing or stale. Else it never runs."""

    labeller: ExampleLabeller
    everything: bool
    #: How many sentences have lost elements that were not their frame's.
    dropped: int = 0

    def fitted(self, asked: Sequence[tuple[Example, Element]]) -> list[Example]:
        """Each example for its frame. One that is left unlabelled has no `frame`."""
        examples = [example for example, _ in asked]
        stale = {n: f.get("name", "") for n, (e, f) in enumerate(asked) if not _fits(e, f)}
        if self.everything:
            fresh = self.labeller.label([(examples[n], frame) for n, frame in stale.items()])
        else:
            self.dropped += sum(bool(examples[n].elements) for n in stale)
            fresh = [replace(examples[n], elements=(), frame=None, checked=False) for n in stale]
        for number, example in zip(stale, fresh, strict=True):
            examples[number] = example
        return examples

    @property
    def warnings(self) -> list[str]:
        if not self.dropped:
            return []
        sentences = "1 sentence" if self.dropped == 1 else f"{self.dropped:,} sentences"
        return [
            f"The elements of {sentences} are left out, since the word's frame has changed. "
            "Give --elements to label them afresh."
        ]


def _fits(example: Example, frame: Element) -> bool:
    """A draft frame keeps its name when its elements are changed."""
    names = {element.get("name") for element in frame.iterfind(tag("FE"))}
    return example.frame == frame.get("name") and all(e.name in names for e in example.elements)
