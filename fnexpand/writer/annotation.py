"""A sentence and its layers of annotation, as an LU's file and a full text both have them."""

from dataclasses import replace

from fnexpand.elements.parses import Parse
from fnexpand.elements.valences import Pattern, realisations
from fnexpand.records import Example
from fnexpand.writer.markup import CREATOR, Element, add, tag

#: The release's statuses for what a program marked, and for what a person did.
AUTOMATIC, MANUAL = "AUTO_APP", "MANUAL"


def add_tags(sentence: Element, number: int, parse: Parse | None) -> None:
    """The words' parts of speech, which NLTK expects first, even if there are none."""
    layer = add(
        add(sentence, "annotationSet", ID=number, status="UNANN"), "layer", rank=1, name="PENN"
    )
    if parse:
        for start, end, name in zip(parse.starts, parse.ends, parse.tags, strict=True):
            _add_label(layer, name, (start, end))


def add_annotation(
    sentence: Element,
    example: Example,
    parse: Parse | None,
    frame: Element,
    checker: str,
    /,
    **attributes: object,
) -> Pattern:
    """One target with its elements, which must be the `frame`'s. Return their pattern."""
    status, author = (MANUAL, checker or None) if example.checked else (AUTOMATIC, CREATOR)
    written = add(sentence, "annotationSet", **attributes, status=status)
    layers = {
        name: add(written, "layer", rank=1, name=name) for name in ("Target", "FE", "GF", "PT")
    }
    for span in example.offsets:
        _add_label(layers["Target"], "Target", span, cBy=CREATOR)
    if not parse:
        return ()
    # The release takes each part of a discontinuous element for a constituent of its own.
    parts = [replace(e, offsets=(span,)) for e in example.elements for span in e.offsets]
    parts.sort(key=lambda part: part.offsets)
    found = realisations(replace(example, elements=tuple(parts)), parse)
    defined = {element.get("name"): element for element in frame.iterfind(tag("FE"))}
    for part, realisation in zip(parts, found, strict=True):
        (span,), element = part.offsets, defined[part.name]
        colours = {key: element.get(key) for key in ("fgColor", "bgColor")}
        _add_label(layers["FE"], part.name, span, feID=element.get("ID"), cBy=author, **colours)
        if realisation.function:  # These two are a program's even in a checked sentence.
            _add_label(layers["GF"], realisation.function, span, cBy=CREATOR)
            _add_label(layers["PT"], realisation.bare_phrase, span, cBy=CREATOR)
    return tuple(sorted(found))


def _add_label(layer: Element, name: str, span: tuple[int, int], **attributes: object) -> None:
    add(layer, "label", name=name, start=span[0], end=span[1] - 1, **attributes)
