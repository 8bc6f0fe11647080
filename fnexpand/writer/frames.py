"""A new frame, which inherits from its parent and borrows the parent's frame elements."""

from copy import deepcopy

from fnexpand.errors import InputError
from fnexpand.lexicon.manifest import NewFrame
from fnexpand.writer.identifiers import Numbering
from fnexpand.writer.markup import CREATOR, Element, add, document, tag, timestamp


class FrameWriter:
    """Makes frames, and adds them to a frame index and a file of relations."""

    def __init__(self, index: Element, relations: Element) -> None:
        self._index = index
        self._relations = relations
        self._ids = Numbering()
        self._created = timestamp()

    def make(self, new: NewFrame, parent: Element | None, by: str = "", at: str = "") -> Element:
        """`by` and `at` say who accepted the frame, and when."""
        add(self._index, "frame", ID=new.id, name=new.name, mDate=self._created)
        frame = document("frame", ID=new.id, name=new.name, cBy=by or CREATOR, cDate=timestamp(at))
        add(frame, "definition", new.definition)
        if parent is None:
            self._add_placeholder(frame, new)
        else:
            self._inherit(frame, new, parent)
        inherits = add(frame, "frameRelation", type="Inherits from")
        add(frame, "frameRelation", type="Is Inherited by")
        if parent is not None:
            add(inherits, "relatedFrame", new.parent, ID=parent.get("ID"))
            for heirs in parent.iterfind(f"{tag('frameRelation')}[@type='Is Inherited by']"):
                add(heirs, "relatedFrame", new.name, ID=new.id)
        return frame

    def _inherit(self, frame: Element, new: NewFrame, parent: Element) -> None:
        inheritance = self._relations.find(f"{tag('frameRelationType')}[@name='Inheritance']")
        if inheritance is None:
            raise InputError("frRelation.xml has no Inheritance. Give a whole FrameNet release.")
        relation = add(
            inheritance,
            "frameRelation",
            ID=self._ids[f"relation {new.id}"],
            superFrameName=new.parent,
            subFrameName=new.name,
            supID=parent.get("ID"),
            subID=new.id,
        )
        for original in parent.iterfind(tag("FE")):
            name = original.get("name")
            add(
                relation,
                "FERelation",
                ID=self._ids[f"relation {new.id} {name}"],
                superFEName=name,
                subFEName=name,
                supID=original.get("ID"),
                subID=self._ids[f"{new.id} {name}"],
            )
            element = deepcopy(original)
            element.attrib.update({"cBy": CREATOR, "cDate": self._created})
            for definition in element.iterfind(tag("definition")):
                definition.text = f"Provisional, from {new.parent}: {definition.text or ''}"
            frame.append(element)
        frame.extend(map(deepcopy, parent.iterfind(tag("FEcoreSet"))))
        for element in frame.iter(*map(tag, ("FE", "requiresFE", "excludesFE", "memberFE"))):
            element.set("ID", str(self._ids[f"{new.id} {element.get('name')}"]))

    def _add_placeholder(self, frame: Element, new: NewFrame) -> None:
        """The schema wants at least one frame element."""
        element = add(
            frame,
            "FE",
            ID=self._ids[f"{new.id} Participant"],
            name="Participant",
            abbrev="Part",
            coreType="Core",
            fgColor="FFFFFF",
            bgColor="808080",
            cBy=CREATOR,
            cDate=self._created,
        )
        add(element, "definition", "Provisional: the frame has no parent to take its roles from.")
