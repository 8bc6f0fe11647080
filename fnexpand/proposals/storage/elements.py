"""An example's frame elements in a proposal file, where a user may have edited them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from fnexpand.proposals.decisions.structure import spelled_as
from fnexpand.proposals.names import FrameNames, fold
from fnexpand.proposals.records import Proposal
from fnexpand.records import Element, Example, Offsets, Record

_KEYS = ("frame", "checked", "elements")


class ElementError(ValueError):
    """Its message has the example, the fault and the repair."""


def example_record(example: Example) -> Record:
    record: Record = {"text": example.text, "offsets": example.offsets, "source": example.source}
    if example.frame or example.elements:
        elements = [element.as_record(example.text) for element in example.elements]
        record |= {"frame": example.frame, "checked": example.checked, "elements": elements}
    return record


def without_elements(record: Mapping[str, Any]) -> Record:
    return {key: value for key, value in record.items() if key not in _KEYS}


def with_elements(
    example: Example, stored: Mapping[str, Any], frame: str | None, place: str
) -> Example:
    """Elements that name no frame were typed in, for the proposal's `frame`."""
    if (listed := stored.get("elements")) is None:
        return example
    frame, checked = stored.get("frame") or frame, stored.get("checked") or False
    if not isinstance(listed, list | tuple):
        raise ElementError(f"{place} has elements that are no list. Put them between [ and ].")
    if not isinstance(frame, str | None):
        raise ElementError(f"{place} has a frame that is no name. Write it between quotes.")
    if not isinstance(checked, bool):
        raise ElementError(f"{place} has checked: {str(checked)[:40]!r}. Write true or false.")
    elements = sorted((_element(e, example.text, place) for e in listed), key=lambda e: e.offsets)
    parts = sorted((part, element.name) for element in elements for part in element.offsets)
    for ((_, end), one), ((start, _), other) in pairwise(parts):
        if start < end:
            raise ElementError(f"{place}: {one} and {other} overlap. Shorten or delete one.")
    return replace(example, elements=tuple(elements), frame=frame, checked=checked)


class ElementNames:
    """Spells the names in examples as the release does, and refuses an element that it lacks.

    Other frames' elements are let be, since they may have changed after the labelling.
    """

    def __init__(self, frames: FrameNames, drafts: Iterable[str]) -> None:
        self._frames, self._drafts = frames, list(drafts)
        self._find = cache(self._frame)

    def spelled(self, proposal: Proposal) -> Proposal:
        if not any(example.frame for example in proposal.examples):
            return proposal
        numbered = enumerate(proposal.examples, 1)
        return replace(proposal, examples=tuple(self._example(e, n) for n, e in numbered))

    def _example(self, example: Example, number: int) -> Example:
        if not example.frame:
            return example
        frame, names = self._find(example.frame)
        lack = f"Example {number}: {frame} has no element"
        elements = (
            e if not names or e.name in names else replace(e, name=spelled_as(e.name, names, lack))
            for e in example.elements
        )
        return replace(example, elements=tuple(elements), frame=frame)

    def _frame(self, typed: str) -> tuple[str, list[str]]:
        if typed not in self._frames and fold(typed) not in map(fold, self._drafts):
            return typed, []
        frame, release = self._frames.find(typed, self._drafts), self._frames.lexicon.release
        if frame in self._drafts or frame not in release.frame_names:
            return frame, []
        return frame, [element.name for element in release.frame(frame).elements]


def _element(stored: Any, sentence: str, place: str) -> Element:
    name = stored.get("name") if isinstance(stored, Mapping) else None
    if not isinstance(name, str) or not name.strip():
        raise ElementError(
            f"{place} has an element without a name: {str(stored)[:60]!r}. "
            'Write it as {"name": "Buyer", "text": "the bank"}.'
        )
    place = f"{place}, element {name[:40]}"
    words, confidence = stored.get("text"), stored.get("confidence")
    if confidence is None:
        confidence = 1.0
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise ElementError(f"{place}: the confidence is not from 0 to 1. Correct or delete it.")
    given = stored.get("offsets")
    offsets = _offsets(given, sentence, place) if given else _found(words, sentence, place)
    element = Element(name.strip(), offsets, float(confidence))
    if given and words not in (None, there := element.as_record(sentence)["text"]):
        raise ElementError(
            f"{place}: its text is {str(words)[:60]!r}, but its offsets hold {there[:60]!r}. "
            "Delete the one that is wrong."
        )
    return element


def _offsets(given: Any, sentence: str, place: str) -> Offsets:
    try:
        offsets = tuple((start, end) for start, end in given)
        bounds = [0, *(bound for part in offsets for bound in part), len(sentence)]
        in_order = {*map(type, bounds)} == {int} and bounds == sorted(bounds)
        if in_order and all(start < end for start, end in offsets):
            return offsets
    except (TypeError, ValueError):
        pass
    raise ElementError(
        f"{place}: the offsets {str(given)[:40]} are no part of the sentence. Write "
        f"[[start, end]], from 0 to {len(sentence)}, or delete them and give its text."
    )


def _found(words: Any, sentence: str, place: str) -> Offsets:
    """An element may be given by its words alone, if the sentence has them once."""
    if not isinstance(words, str) or not words.strip():
        raise ElementError(f"{place} has neither text nor offsets. Give one, or delete it.")
    found = [m.span() for m in re.finditer(rf"(?<!\w){re.escape(words.strip())}(?!\w)", sentence)]
    if not found:
        raise ElementError(f"{place}: the sentence lacks {words[:60]!r}. Copy the words from it.")
    if len(found) > 1:
        choices = " or ".join(f"[[{start}, {end}]]" for start, end in found[:5])
        raise ElementError(
            f"{place}: the sentence has {words[:60]!r} more than once. Give the offsets {choices}."
        )
    return (found[0],)
