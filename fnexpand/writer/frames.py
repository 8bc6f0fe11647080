"""New frames: their elements, their own or a parent's, and their relations."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import cycle

from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import (
    INHERITANCE,
    PLACEHOLDER,
    NewElement,
    NewFrame,
    NewRelation,
)
from fnexpand.records import NO_DEFINITION
from fnexpand.writer.identifiers import Numbering
from fnexpand.writer.markup import CREATOR, Element, add, document, plain_text, tag, timestamp

#: The headings under which a relation's child lists its parent, and the parent its child.
_HEADINGS = {
    INHERITANCE: ("Inherits from", "Is Inherited by"),
    "Perspective_on": ("Perspective on", "Is Perspectivized in"),
    "Using": ("Uses", "Is Used by"),
    "Subframe": ("Subframe of", "Has Subframe(s)"),
    "Precedes": ("Is Preceded by", "Precedes"),
    "Inchoative_of": (None, "Is Inchoative of"),
    "Causative_of": (None, "Is Causative of"),
    "See_also": ("See also", None),
}
#: Backgrounds on which white letters can be read.
_COLOURS = ("B22222", "0000FF", "008000", "800080", "008080", "A0522D", "4B0082", "696969")
_NO_ROLES = NewElement(
    PLACEHOLDER, True, "Provisional: the frame has no parent to take its roles from."
)


class FrameWriter:
    """Adds frames to `frames`, to a frame index and to a file of relations."""

    def __init__(self, frames: dict[str, Element], index: Element, relations: Element) -> None:
        self._frames = frames
        self._index = index
        self._relations = relations
        self._ids = Numbering()
        self._created = timestamp()

    def write(self, frames: Sequence[NewFrame], credits: Mapping[str, tuple[str, str]]) -> None:
        """A frame follows its lender. `credits` says who accepted each, and when."""
        for new in frames:
            self._frames[new.name] = self._frame(new, *credits.get(new.name, ()))
        for new in frames:
            for relation in new.relations:
                self._relate(new, relation)

    def _frame(self, new: NewFrame, by: str = "", at: str = "") -> Element:
        add(self._index, "frame", ID=new.id, name=new.name, mDate=self._created)
        credit = {"cBy": by or CREATOR, "cDate": timestamp(at)}
        frame = document("frame", ID=new.id, name=new.name, **credit)
        add(frame, "definition", new.definition)
        if new.lender:
            self._borrow(frame, self._frames[new.lender])
        else:
            for element, colour in zip(new.elements or [_NO_ROLES], cycle(_COLOURS)):
                written = add(
                    frame,
                    "FE",
                    name=element.name,
                    abbrev=element.name[:4],
                    coreType="Core" if element.core else "Peripheral",
                    fgColor="FFFFFF",
                    bgColor=colour,
                    **credit,
                )
                add(written, "definition", plain_text(element.definition) or NO_DEFINITION)
        for part in frame.iter(*map(tag, ("FE", "requiresFE", "excludesFE", "memberFE"))):
            part.set("ID", str(self._ids[f"{new.id} {part.get('name')}"]))
        for headings in _HEADINGS.values():
            for heading in filter(None, headings):
                add(frame, "frameRelation", type=heading)
        return frame

    def _borrow(self, frame: Element, parent: Element) -> None:
        for element in map(deepcopy, parent.iterfind(tag("FE"))):
            element.attrib.update({"cBy": CREATOR, "cDate": self._created})
            for definition in element.iterfind(tag("definition")):
                definition.text = f"Provisional, from {parent.get('name')}: {definition.text or ''}"
            frame.append(element)
        frame.extend(map(deepcopy, parent.iterfind(tag("FEcoreSet"))))

    def _relate(self, new: NewFrame, relation: NewRelation) -> None:
        kind = self._relations.find(f"{tag('frameRelationType')}[@name='{relation.type}']")
        if kind is None:
            raise InputError(f"frRelation.xml has no {relation.type}. Give a whole release.")
        parent, child = (self._frames[name] for name in relation.ends(new.name))
        above, below = _element_ids(parent), _element_ids(child)
        pairs = relation.elements.items()
        key = f"relation {new.id}"
        if (relation.type, relation.parent) == (INHERITANCE, new.lender):
            pairs = ({name: name for name in above} | relation.elements).items()
        else:
            key += f" {relation.type} {parent.get('ID')} {child.get('ID')}"
        written = add(
            kind,
            "frameRelation",
            ID=self._ids[key],
            superFrameName=parent.get("name"),
            subFrameName=child.get("name"),
            supID=parent.get("ID"),
            subID=child.get("ID"),
        )
        for ours, theirs in pairs:
            upper, lower = (theirs, ours) if relation.parent else (ours, theirs)
            add(
                written,
                "FERelation",
                ID=self._ids[f"{key} {ours}"],
                superFEName=upper,
                subFEName=lower,
                supID=above[upper],
                subID=below[lower],
            )
        ends = ((child, parent), (parent, child))
        for heading, (frame, other) in zip(_HEADINGS.get(relation.type, ()), ends, strict=False):
            for listed in frame.iterfind(f"{tag('frameRelation')}[@type='{heading}']"):
                add(listed, "relatedFrame", other.get("name"), ID=other.get("ID"))


def _element_ids(frame: Element) -> dict[str, str]:
    return {fe.get("name", ""): fe.get("ID", "") for fe in frame.iterfind(tag("FE"))}
