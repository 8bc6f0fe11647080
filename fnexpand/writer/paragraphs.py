"""Tagged text as plain records, which may wait on disk until the LUs are known."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from fnexpand.documents.sentences import Sentences
from fnexpand.elements.parses import Parse
from fnexpand.errors import InputError
from fnexpand.proposals.gathering.evidence import tagged_spans
from fnexpand.records import Element, Example, Offsets

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Occurrence(NamedTuple):
    """`likeliest` is the first candidate, which an anomalous word has too."""

    lu: str
    frame: str | None
    likeliest: str | None
    known: bool
    example: Example


class Sentence(NamedTuple):
    parse: Parse
    occurrences: list[Occurrence]


class Paragraph(NamedTuple):
    source: str
    sentences: list[Sentence]

    @classmethod
    def of(cls, doc: "Doc") -> "Paragraph":
        spans = tagged_spans(doc, None)
        if (own := doc._.fn_parse) is not None:  # The Doc's parse may follow another scheme.
            whole = Sentence(own, [_occurrence(span, own.text, 0) for span in spans])
            return cls(doc._.fn_source or "", [whole] if own else [])
        # A split target keeps its two sentences together.
        inside = {at for s in spans for at in range(s.fn_offsets[0][0] + 1, s.fn_offsets[-1][1])}
        bounds = {at for at in Sentences(doc).bounds if at not in inside}
        firsts = [token.i for token in doc if token.idx in bounds]
        sentences = []
        for first, after in pairwise([*firsts, len(doc)]):
            if words := [token.i for token in doc[first:after] if not token.is_space]:
                sentence = doc[words[0] : words[-1] + 1]
                parse, start, end = Parse.of(sentence), sentence.start_char, sentence.end_char
                within = (span for span in spans if start <= span.fn_offsets[0][0] < end)
                sentences.append(
                    Sentence(parse, [_occurrence(s, parse.text, start) for s in within])
                )
        return cls(doc._.fn_source or "", sentences)


def paragraphs(docs: "Iterable[Doc | Paragraph] | Doc") -> Iterator[Paragraph]:
    from spacy.tokens import Doc

    for doc in docs if isinstance(docs, Iterable) and not isinstance(docs, Doc) else [docs]:
        if not isinstance(doc, Doc | Paragraph):
            raise InputError(
                f"fulltext takes tagged spaCy Docs, not {type(doc).__name__}. "
                "Pass list(nlp.pipe(texts)), with the component fnexpand in nlp."
            )
        yield doc if isinstance(doc, Paragraph) else Paragraph.of(doc)


def _occurrence(span: Any, text: str, origin: int) -> Occurrence:
    def moved(offsets: Iterable[Iterable[int]]) -> Offsets:
        return tuple((start - origin, end - origin) for start, end in offsets)

    example = Example(text, moved(span.fn_offsets))
    if (labelled := getattr(span, "fn_elements", None)) is not None:
        elements = tuple(Element(e["name"], moved(e["offsets"]), e["confidence"]) for e in labelled)
        example = Example(text, example.offsets, "", elements, span.fn_frame)
    likeliest = next((candidate["frame"] for candidate in span.fn_candidates), None)
    return Occurrence(span.fn_lu, span.fn_frame, likeliest, span.fn_status == "known", example)
