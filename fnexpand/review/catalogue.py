"""A lexicon's frames as a reviewer reads them."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import islice
from typing import Any

from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.release import Relation, Release, Unit

_SENTENCES = 5
#: So many of a frame's units are opened in the search for those.
_UNITS_TRIED = 25
#: What the child is to the parent, and the parent to the child, in FrameNet's words.
_RELATIONS = {
    "Inheritance": ("Inherits from", "Is inherited by"),
    "Using": ("Uses", "Is used by"),
    "Subframe": ("Subframe of", "Has subframes"),
    "Perspective_on": ("Perspective on", "Is perspectivized in"),
    "Precedes": ("Is preceded by", "Precedes"),
    "Causative_of": ("Has the causative", "Is causative of"),
    "Inchoative_of": ("Has the inchoative", "Is inchoative of"),
    "See_also": ("See also", "See also"),
}


class Catalogue:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._sources = (lexicon.release, *lexicon.expansions)

    @cached_property
    def briefs(self) -> dict[str, dict[str, Any]]:
        """Every frame with what it can be searched by."""
        return {
            frame.name: {
                "name": frame.name,
                "definition": frame.definition,
                "lexical": frame.lexical,
                "units": list(dict.fromkeys(unit.name for unit, _ in self._units[frame.name])),
            }
            for frame in map(self.lexicon.frame, self.lexicon.frame_names)
        }

    @cached_property
    def relations(self) -> list[Relation]:
        """Without the release's notes on which frames were once one."""
        relations = dict.fromkeys(r for source in self._sources for r in source.relations)
        return [relation for relation in relations if relation.kind != "ReFraming_Mapping"]

    def in_full(self, name: str) -> dict[str, Any]:
        """A frame with its elements, its relations, and a sentence each for a few of its units."""
        if name not in self.briefs:
            raise InputError(f"There is no frame {name[:100]!r}.")
        related = defaultdict(list)
        for relation in self.relations:
            upwards, downwards = _RELATIONS.get(relation.kind, (relation.kind, relation.kind))
            if relation.child == name:
                related[upwards].append(relation.parent)
            elif relation.parent == name:
                related[downwards].append(relation.child)
        units = self._units[name][:_UNITS_TRIED]
        sentences = filter(None, (_sentence(unit, source) for unit, source in units))
        return self.briefs[name] | {
            "elements": self.lexicon.frame(name).elements,
            "relations": list(related.items()),
            "sentences": list(islice(sentences, _SENTENCES)),
        }

    @cached_property
    def _units(self) -> dict[str, list[tuple[Unit, Release]]]:
        units = defaultdict(list)
        for source in self._sources:
            for unit in source.units:
                units[unit.frame].append((unit, source))
        return units


@cache
def catalogue_of(lexicon: Lexicon) -> Catalogue:
    return Catalogue(lexicon)


def _sentence(unit: Unit, source: Release) -> dict[str, Any] | None:
    """The unit's shortest sentence among those with the most frame elements, up to three."""
    if not (exemplars := source.exemplars(unit.id)):
        return None
    elements = {
        int(sentence.attrib["ID"]): [
            {"name": label.get("name"), "offsets": [int(start), int(label.attrib["end"]) + 1]}
            for label in sentence.iterfind(".//{*}layer[@name='FE'][@rank='1']/{*}label")
            if (start := label.get("start"))
        ]
        for sentence in source.parse(f"lu/lu{unit.id}.xml").iter("{*}sentence")
    }
    best = min(exemplars, key=lambda e: (-len(elements[e.sentence_id][:3]), len(e.example.text)))
    return vars(best.example) | {"lu": unit.name, "elements": elements[best.sentence_id]}
