"""Checking the elements and relations of users' frames against each other and the lexicon."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from fnexpand.documents.limits import MAX_DEFINITION, check_length
from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import INHERITANCE, PLACEHOLDER, NewElement, NewRelation
from fnexpand.proposals.names import FrameNames, fold
from fnexpand.proposals.records import DraftFrame

#: Where a part was written, by its frame's name, "element" or "relation", and its number from 1.
Places = Mapping[tuple[str, str, int], str]

#: These together are FrameNet's hierarchy. Any other type is checked for a cycle on its own.
_HIERARCHY = (INHERITANCE, "Using", "Subframe", "Perspective_on")
#: Waking precedes sleep, which precedes waking; and two entries may refer to each other.
_MAY_LOOP = ("Precedes", "See_also", "ReFraming_Mapping")
_ELEMENT_NAME = re.compile(r"[^\W\d_][\w'-]{0,99}")


def checked(
    drafts: Sequence[DraftFrame], frames: FrameNames, places: Places | None = None
) -> list[DraftFrame]:
    """The drafts with each name spelled as it is where it is defined. A fault is refused."""

    @contextmanager
    def at(draft: DraftFrame, part: str, number: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            place = (places or {}).get((draft.name, part, number))
            where = f"{place}, in {draft.name}" if place else f"{draft.name}, {part} {number}"
            raise InputError(f"{where}: {error}") from None

    links = _Links(frames, [draft.name for draft in drafts])
    spelled = {}
    for draft in drafts:
        elements: list[NewElement] = []
        for number, element in enumerate(draft.elements, 1):
            with at(draft, "element", number):
                elements.append(_element(element, elements))
        relations = []
        for number, relation in enumerate(draft.all_relations, 1):
            with at(draft, "relation", number):
                relations.append(links.add(draft.name, relation))
        spelled[draft.name] = replace(
            draft, parents=(), elements=tuple(elements), relations=tuple(relations)
        )
    for draft in list(spelled.values()):
        relations = []
        for number, relation in enumerate(draft.relations, 1):
            with at(draft, "relation", number):
                relations.append(_mapped(draft.name, relation, spelled, frames))
        spelled[draft.name] = replace(draft, relations=tuple(relations))
    return list(spelled.values())


def unmapped(drafts: Sequence[DraftFrame], frames: FrameNames) -> Iterator[tuple[str, str]]:
    """A name and a warning for each checked draft's Inheritance that leaves out a core element."""
    by_name = {draft.name: draft for draft in drafts}
    for draft in drafts:
        for relation in draft.relations:
            if relation.type != INHERITANCE or relation.other == _lender(draft):
                continue
            parent, child = relation.ends(draft.name)
            mapped = relation.elements.values() if relation.parent else relation.elements.keys()
            core = (e.name for e in elements_of(parent, by_name, frames) if e.core)
            if missing := ", ".join(name for name in core if name not in mapped):
                yield (
                    draft.name,
                    f"{child} inherits from {parent}, but leaves its core {missing} unmapped. "
                    "Map an element to each, or make the relation Using.",
                )


def elements_of(
    name: str, drafts: Mapping[str, DraftFrame], frames: FrameNames
) -> Sequence[NewElement]:
    """Those that a frame has, or that a checked draft will have once it is exported."""
    if name not in drafts:
        defined = frames.lexicon.frame(name).elements
        return [NewElement(e.name, e.core_type.startswith("Core"), e.definition) for e in defined]
    if lender := _lender(drafts[name]):
        return elements_of(lender, drafts, frames)
    return drafts[name].elements or [NewElement(PLACEHOLDER)]


class _Links:
    """The relations so far, starting from the lexicon's. A draft replaces a frame of its name."""

    def __init__(self, frames: FrameNames, drafts: Sequence[str]) -> None:
        self._frames, self._drafts = frames, drafts
        self._parents: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for known in frames.lexicon.release.relations:
            self._parents[known.child].append((known.kind, known.parent))
        for frame in frames.lexicon.new_frames:
            for relation in () if frame.name in drafts else frame.relations:
                parent, child = relation.ends(frame.name)
                self._parents[child].append((relation.type, parent))

    def add(self, own: str, relation: NewRelation) -> NewRelation:
        types = self._frames.lexicon.release.relation_types
        kind = spelled_as(relation.type, types, "FrameNet has no relation")
        if bool(relation.parent) == bool(relation.child):
            raise InputError("A relation has one other frame. Name its parent or its child.")
        role = "parent" if relation.parent else "child"
        other = self._frames.find(relation.other, self._drafts)
        relation = replace(relation, type=kind, **{role: other})  # type: ignore[arg-type]
        parent, child = relation.ends(own)
        if (kind, parent) in self._parents[child]:
            raise InputError(f"The {kind} relation with {other} is given twice. Remove one.")
        followed = _HIERARCHY if kind in _HIERARCHY else () if kind in _MAY_LOOP else (kind,)
        if way := self._way_up(parent, child, followed):
            raise InputError(
                f"This {kind} makes a cycle: {' > '.join([child, *way])}. "
                f"Choose another {role}, or remove one of those relations."
            )
        self._parents[child].append((kind, parent))
        return relation

    def _way_up(self, start: str, goal: str, kinds: Sequence[str]) -> list[str] | None:
        ways, waiting = {start: [start]}, [start]
        for frame in waiting:
            for kind, parent in self._parents[frame]:
                if kind in kinds and parent not in ways:
                    ways[parent] = [*ways[frame], parent]
                    waiting.append(parent)
        return ways.get(goal)


def _lender(draft: DraftFrame) -> str | None:
    parents = (r.parent for r in draft.relations if r.type == INHERITANCE and r.parent)
    return None if draft.elements else next(parents, None)


def _element(element: NewElement, earlier: Iterable[NewElement]) -> NewElement:
    name = "_".join(element.name.split())
    if not _ELEMENT_NAME.fullmatch(name):
        raise InputError(
            f"{element.name[:100]!r} cannot name an element. Start with a letter, and use at most "
            "100 letters, digits, hyphens and underscores."
        )
    if any(fold(other.name) == fold(name) for other in earlier):
        raise InputError(f"There is already an element {name}. Rename or remove one.")
    check_length(element.definition, MAX_DEFINITION, "The definition")
    return NewElement(
        name[0].upper() + name[1:], element.core, " ".join(element.definition.split())
    )


def _mapped(
    own: str, relation: NewRelation, drafts: Mapping[str, DraftFrame], frames: FrameNames
) -> NewRelation:
    def find(typed: str, frame: str) -> str:
        names = [element.name for element in elements_of(frame, drafts, frames)]
        return spelled_as(typed, names, f"{frame} has no element")

    pairs = {find(a, own): find(b, relation.other) for a, b in relation.elements.items()}
    if len(pairs) < len(relation.elements):
        raise InputError("An element is mapped twice. Map each to one of the other frame's.")
    return replace(relation, elements=pairs)


def spelled_as(typed: str, names: Sequence[str], lack: str) -> str:
    folded = {fold(name): name for name in names}
    if fold(typed) in folded:
        return folded[fold(typed)]
    near = difflib.get_close_matches(fold(typed)[:100], folded, n=1)
    repair = f"The nearest is {folded[near[0]]}" if near else f"Give one of {', '.join(names)}"
    raise InputError(f"{lack} {typed[:100]!r}. {repair}.")
