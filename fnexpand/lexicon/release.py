"""A FrameNet release, or an export, read straight from its XML.

NLTK's reader builds every annotation layer, which makes a pass over the release many times slower.
"""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lxml import etree

from fnexpand.errors import InputError
from fnexpand.records import Example, Offsets

#: The statuses of an export's own units.
ACCEPTED, PROPOSED = "Accepted", "Proposed"
#: The corpus of an export's own documents.
OWN_CORPUS = "fnexpand"
NAMESPACE = "http://framenet.icsi.berkeley.edu"
_NS = f"{{{NAMESPACE}}}"
_PREFIXES = {"fn": NAMESPACE}
_TARGETS = etree.XPath("fn:layer[@name='Target']/fn:label[@start]", namespaces=_PREFIXES)
_FRAME_EXAMPLE = re.compile(r"<ex>.*?</ex>", re.DOTALL)
_MARKUP = re.compile(r"<[^>]*>")
_SOURCE_OF_DEFINITION = re.compile(r"^\s*(COD|FN)\s*[:;]\s*")


@dataclass(frozen=True)
class Unit:
    """A lexical unit as the index lists it."""

    id: int
    name: str
    frame: str
    status: str


@dataclass(frozen=True)
class FrameElement:
    """`core_type` is Core, Core-Unexpressed, Peripheral or Extra-Thematic."""

    name: str
    core_type: str
    definition: str
    semantic_types: tuple[str, ...] = ()

    @property
    def core(self) -> bool:
        return self.core_type.startswith("Core")


@dataclass(frozen=True)
class Frame:
    """A frame, with its definition as plain text and its units' definitions by their IDs."""

    id: int
    name: str
    definition: str
    lexical: bool
    unit_definitions: dict[int, str]
    elements: tuple[FrameElement, ...]


@dataclass(frozen=True)
class Relation:
    kind: str
    parent: str
    child: str


@dataclass(frozen=True)
class Exemplar:
    sentence_id: int
    example: Example


@dataclass(frozen=True)
class Target:
    """One annotated target of the full text."""

    document: str
    corpus: str
    sentence_id: int
    lu: str
    frame: str
    example: Example


class Release:
    """The lexicon under one root. Each part is read when it is first asked for."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def version(self) -> str:
        """The release's number where its README states one, and else its folder's name."""
        readme = self.root / "README.txt"
        text = readme.read_text(encoding="latin-1") if readme.is_file() else ""
        stated = re.search(r"Release (\d+\.\d+)", text, re.IGNORECASE)
        return stated[1] if stated else self.root.name

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """Every unit but those of status `Problem`, which NLTK hides too, in order of ID."""
        units = []
        with self._reading("luIndex.xml") as path:
            # The whole tree would take 20 MB.
            for _, lu in etree.iterparse(path, tag=f"{_NS}lu"):
                name, frame = lu.get("name", ""), lu.get("frameName", "")
                units.append(Unit(int(lu.attrib["ID"]), name, frame, lu.get("status", "")))
                lu.clear()
        return tuple(sorted((u for u in units if u.status != "Problem"), key=lambda u: u.id))

    @property
    def reviewed_units(self) -> tuple[Unit, ...]:
        """Its units, less those that a program proposed and nobody accepted."""
        return tuple(unit for unit in self.units if unit.status != PROPOSED)

    @cached_property
    def frame_names(self) -> tuple[str, ...]:
        frames = self.parse("frameIndex.xml").iter(f"{_NS}frame")
        return tuple(sorted(frame.get("name", "") for frame in frames))

    @cached_property
    def frames(self) -> dict[str, Frame]:
        return {name: self.frame(name) for name in self.frame_names}

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(
            Relation(kind.get("name", ""), r.get("superFrameName", ""), r.get("subFrameName", ""))
            for kind in self.parse("frRelation.xml").iterfind(f"{_NS}frameRelationType")
            for r in kind.iterfind(f"{_NS}frameRelation")
        )

    def element_relations(self) -> Iterator[tuple[str, tuple[str, str], tuple[str, str]]]:
        """The kind of each relation, then the frame and name of its parent and of its child."""
        for kind in self.parse("frRelation.xml").iterfind(f"{_NS}frameRelationType"):
            for relation in kind.iterfind(f"{_NS}frameRelation"):
                above, below = relation.get("superFrameName", ""), relation.get("subFrameName", "")
                for pair in relation.iterfind(f"{_NS}FERelation"):
                    parent, child = pair.get("superFEName", ""), pair.get("subFEName", "")
                    yield kind.get("name", ""), (above, parent), (below, child)

    @cached_property
    def relation_types(self) -> tuple[str, ...]:
        kinds = self.parse("frRelation.xml").iterfind(f"{_NS}frameRelationType")
        return tuple(kind.get("name", "") for kind in kinds)

    def frame(self, name: str) -> Frame:
        root = self.parse(f"frame/{name}.xml")
        types = {kind.get("name") for kind in root.iterfind(f"{_NS}semType")}
        return Frame(
            id=int(root.attrib["ID"]),
            name=name,
            definition=_definition(root),
            lexical="Non-Lexical Frame" not in types,
            unit_definitions={
                int(lu.attrib["ID"]): _SOURCE_OF_DEFINITION.sub(
                    "", lu.findtext(f"{_NS}definition", "")
                ).strip()
                for lu in root.iterfind(f"{_NS}lexUnit")
            },
            elements=tuple(
                FrameElement(
                    fe.get("name", ""),
                    fe.get("coreType", ""),
                    _definition(fe),
                    tuple(kind.get("name", "") for kind in fe.iterfind(f"{_NS}semType")),
                )
                for fe in root.iterfind(f"{_NS}FE")
            ),
        )

    def exemplars(self, unit_id: int) -> list[Exemplar]:
        """A unit's sentences that have a target, in order of ID."""
        file = f"lu/lu{unit_id}.xml"
        if not (self.root / file).is_file():
            return []
        found = []
        for sentence in self.parse(file).iter(f"{_NS}sentence"):
            text = sentence.findtext(f"{_NS}text", "")
            targets = (target_offsets(s, text) for s in sentence.iterfind(f"{_NS}annotationSet"))
            if offsets := next(filter(None, targets), None):
                found.append(Exemplar(int(sentence.attrib["ID"]), Example(text, offsets)))
        return sorted(found, key=lambda exemplar: exemplar.sentence_id)

    @property
    def documents(self) -> list[str]:
        """The files of the full text, less an export's own, which a program annotated."""
        names = (path.name for path in (self.root / "fulltext").glob("*.xml"))
        return sorted(name for name in names if not name.startswith(f"{OWN_CORPUS}__"))

    def targets(self) -> Iterator[Target]:
        """The frame-annotated targets of the full text, document by document."""
        for name in self.documents:
            root = self.parse(f"fulltext/{name}")
            corpus = name.partition("__")[0]
            for sentence in root.iter(f"{_NS}sentence"):
                text, number = sentence.findtext(f"{_NS}text", ""), int(sentence.attrib["ID"])
                for annotation in sentence.iterfind(f"{_NS}annotationSet[@frameName]"):
                    if offsets := target_offsets(annotation, text):
                        lu, frame = annotation.get("luName", ""), annotation.get("frameName", "")
                        yield Target(name, corpus, number, lu, frame, Example(text, offsets))

    def parse(self, file: str) -> etree._Element:
        with self._reading(file) as path:
            return etree.parse(path).getroot()

    @contextmanager
    def _reading(self, file: str) -> Iterator[str]:
        try:
            yield str(self.root / file)
        except (OSError, etree.XMLSyntaxError) as error:
            raise InputError(
                f"{self.root / file} is missing or damaged ({error}). Restore it from its source."
            ) from None


def _definition(defined: etree._Element) -> str:
    marked_up = _FRAME_EXAMPLE.sub(" ", defined.findtext(f"{_NS}definition", ""))
    return " ".join(html.unescape(_MARKUP.sub("", marked_up)).split())


def target_offsets(annotation: etree._Element, text: str) -> Offsets:
    """The annotation's target. FrameNet's ends are inclusive, and a few lie past the text."""
    labels: list[etree._Element] = _TARGETS(annotation)  # type: ignore[assignment]
    parts = {(int(label.attrib["start"]), int(label.attrib["end"]) + 1) for label in labels}
    return tuple(sorted(part for part in parts if text[part[0] : part[1]].strip()))
