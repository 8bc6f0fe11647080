"""What a lexicon says of a frame's elements: all that the labeller knows them by."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import INHERITANCE, NewFrame
from fnexpand.lexicon.release import FrameElement

#: An element by its frame and its name.
_Key = tuple[str, str]

_UNRELATED = ("See_also", "ReFraming_Mapping", "Metaphor", "Precedes")
_ARTICLES = frozenset({"a", "an", "the", "some", "their", "its", "his", "her"})
_LAST_RANK = 4


@dataclass(frozen=True)
class Role:
    """An element of one frame. An encoder reads its `texts`, and its `traits` are looked up."""

    name: str
    core: bool
    #: Its name, its name with its definition, and its frame's name with that one's definition.
    #: A text is empty where there is no definition.
    texts: tuple[str, str, str]
    traits: tuple[str, ...]


class Roles:
    """`new_frames` are in no expansion yet, and come before any frame of the same name."""

    def __init__(self, lexicon: Lexicon, new_frames: Sequence[NewFrame] = ()) -> None:
        self._lexicon = lexicon
        self._new = {frame.name: frame for frame in new_frames}

    def of(self, frame: str) -> tuple[Role, ...]:
        """None for a frame that nobody defines."""
        definition, elements = self._defined(frame)
        mentions = _mentions(definition, elements)
        cores = [element.name for element in elements if element.core]
        roles = []
        for element in elements:
            name = element.name
            traits = [
                f"core:{element.core_type}",
                f"name:{name}",
                *(f"word:{word}" for word in _spaced(name).split()),
                *(f"type:{kind}" for kind in element.semantic_types),
                *([f"rank:{min(cores.index(name), _LAST_RANK)}"] if element.core else ()),
                *mentions.get(name, ()),
                *self._lineage((frame, name), set()),
            ]
            texts = _spaced(name), _entry(name, element.definition), _entry(frame, definition)
            roles.append(Role(name, element.core, texts, tuple(dict.fromkeys(traits))))
        return tuple(roles)

    def _defined(self, frame: str, borrowers: Sequence[str] = ()) -> tuple[str, list[FrameElement]]:
        if new := self._new.get(frame):
            if new.lender and new.lender not in borrowers:
                return new.definition, self._defined(new.lender, [*borrowers, frame])[1]
            return new.definition, [
                FrameElement(e.name, "Core" if e.core else "Peripheral", e.definition)
                for e in new.elements
            ]
        if frame not in self._frame_names:
            return "", []
        found = self._lexicon.frame(frame)
        return found.definition, list(found.elements)

    def _lineage(self, key: _Key, met: set[_Key]) -> Iterator[str]:
        """An element is all that it inherits from. A looser relation is followed one step."""
        met.add(key)
        yield "is:{}.{}".format(*key)
        for kind, parent in self._parents.get(key, ()):
            yield f"{kind}:{parent[1]}"
            if kind != INHERITANCE:
                yield "{}:{}.{}".format(kind, *parent)
            elif parent not in met:
                yield from self._lineage(parent, met)

    @cached_property
    def _frame_names(self) -> frozenset[str]:
        return frozenset(self._lexicon.frame_names)

    @cached_property
    def _parents(self) -> dict[_Key, list[tuple[str, _Key]]]:
        sources = (self._lexicon.release, *self._lexicon.expansions)
        links = [link for source in sources for link in source.element_relations()]
        for new in self._new.values():
            for relation in new.relations:
                pairs = relation.elements
                if (relation.type, relation.parent) == (INHERITANCE, new.lender):
                    pairs = {e.name: e.name for e in self._defined(new.name)[1]} | pairs
                for ours, theirs in pairs.items():
                    own, other = (new.name, ours), (relation.other, theirs)
                    above, below = (other, own) if relation.parent else (own, other)
                    links.append((relation.type, above, below))
        parents = defaultdict(list)
        for kind, parent, child in links:
            if kind not in _UNRELATED:
                parents[child].append((kind, parent))
        return parents


def _spaced(name: str) -> str:
    return name.replace("_", " ").lower()


def _entry(name: str, definition: str) -> str:
    return f"{_spaced(name)}: {definition.replace('_', ' ')}" if definition.strip() else ""


def _mentions(definition: str, elements: Sequence[FrameElement]) -> dict[str, list[str]]:
    """A definition is often a model sentence: "A Debtor owes an Amount to a Creditor"."""
    names = {element.name for element in elements}
    words = [word for word in re.findall(r"\w+", definition) if word.lower() not in _ARTICLES]
    found: dict[str, list[str]] = {}
    for before, word in zip(["", *words], words, strict=False):
        if word in names and word not in found:
            found[word] = [f"mention:{min(len(found), _LAST_RANK)}", f"after:{before.lower()}"]
    return found
