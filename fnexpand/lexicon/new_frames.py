"""A frame that an expansion adds, with its elements and its relations to other frames."""

from dataclasses import dataclass, field

INHERITANCE = "Inheritance"
#: The one element of a frame that defines none and has no parent, since the schema wants one.
PLACEHOLDER = "Participant"


@dataclass(frozen=True)
class NewElement:
    name: str
    core: bool = True
    definition: str = ""


@dataclass(frozen=True)
class NewRelation:
    """The other frame is the `parent` or else the `child`. `elements` maps ours to the other's."""

    type: str
    parent: str = ""
    child: str = ""
    elements: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def other(self) -> str:
        return self.parent or self.child

    def ends(self, own: str) -> tuple[str, str]:
        """The parent and the child."""
        return self.parent or own, self.child or own


@dataclass(frozen=True)
class NewFrame:
    id: int
    name: str
    definition: str
    elements: tuple[NewElement, ...] = ()
    relations: tuple[NewRelation, ...] = ()

    @property
    def parents(self) -> list[str]:
        return [r.parent for r in self.relations if r.type == INHERITANCE and r.parent]

    @property
    def lender(self) -> str | None:
        """The parent whose elements it copies, if it has none of its own."""
        return None if self.elements else next(iter(self.parents), None)
