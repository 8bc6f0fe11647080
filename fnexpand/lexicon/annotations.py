"""The frame elements that a release marks in its sentences."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from fnexpand.lexicon.release import NAMESPACE, Release, Unit, target_offsets
from fnexpand.records import Element, Example

_NS = f"{{{NAMESPACE}}}"


@dataclass(frozen=True)
class Annotation:
    """One target, whose `example` has its frame and its expressed elements, in the text's order.

    `functions` and `phrases` give the GF and the PT of each element, or "". `document` is the
    file of the full text, and is empty for an exemplar.
    """

    document: str
    sentence_id: int
    lu: str
    example: Example
    functions: tuple[str, ...]
    phrases: tuple[str, ...]
    #: Whether anyone looked for elements. A target with none at all may only have its frame.
    finished: bool


def of_unit(release: Release, unit: Unit) -> Iterator[Annotation]:
    file = f"lu/lu{unit.id}.xml"
    if (release.root / file).is_file():
        yield from _annotations(release.parse(file), "", unit.name, unit.frame)


def of_document(release: Release, name: str) -> Iterator[Annotation]:
    return _annotations(release.parse(f"fulltext/{name}"), name, "", "")


def sentence_keys(annotations: Iterable[Annotation]) -> set[int | str]:
    """A sentence is known by its ID, and by its letters and digits: copies differ in the rest."""
    return {
        key
        for a in annotations
        for key in (a.sentence_id, re.sub(r"\W", "", a.example.text.lower()))
    }


def _annotations(root: etree._Element, document: str, lu: str, frame: str) -> Iterator[Annotation]:
    for sentence in root.iter(f"{_NS}sentence"):
        text, number = sentence.findtext(f"{_NS}text", ""), int(sentence.attrib["ID"])
        for marks in sentence.iterfind(f"{_NS}annotationSet"):
            evoked = marks.get("frameName", frame)
            if not evoked or not (target := target_offsets(marks, text)):
                continue
            names, functions, phrases = (_layer(marks, name, text) for name in ("FE", "GF", "PT"))
            spans = sorted(names)
            elements = tuple(Element(names[span], (span,)) for span in spans)
            yield Annotation(
                document,
                number,
                marks.get("luName", lu),
                Example(text, target, "", elements, evoked, checked=True),
                tuple(functions.get(span, "") for span in spans),
                tuple(phrases.get(span, "") for span in spans),
                marks.find(f"{_NS}layer[@name='FE']/{_NS}label") is not None,
            )


def _layer(marks: etree._Element, name: str, text: str) -> dict[tuple[int, int], str]:
    """The first rank's labels by their spans. Later ranks name parts of these a second time."""
    labels = marks.iterfind(f"{_NS}layer[@name='{name}'][@rank='1']/{_NS}label[@start][@end]")
    spans = {(int(x.attrib["start"]), int(x.attrib["end"]) + 1): x.get("name", "") for x in labels}
    return {span: label for span, label in spans.items() if text[span[0] : span[1]].strip()}
