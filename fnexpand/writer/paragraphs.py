"""Tagged text as plain records, which may wait on disk until the LUs are known."""

from collections import deque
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
        # A target that is split, or whose elements lie beyond it, keeps its sentences together.
        bounds = set(Sentences(doc).bounds).difference(*map(_inside, spans))
        firsts = [token.i for token in doc if token.idx in bounds]
        waiting = deque(sorted(spans, key=lambda span: span.fn_offsets))
        sentences = []
        for first, after in pairwise([*firsts, len(doc)]):
            if words := [token.i for token in doc[first:after] if not token.is_space]:
                sentence = doc[words[0] : words[-1] + 1]
                parse, found = Parse.of(sentence), []
                while waiting and waiting[0].fn_offsets[0][0] < sentence.end_char:
                    found.append(_occurrence(waiting.popleft(), parse.text, sentence.start_char))
                sentences.append(Sentence(parse, found))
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


def _inside(span: Any) -> range:
    parts = [*span.fn_offsets, *(part for e in span.fn_elements or () for part in e["offsets"])]
    return range(min(start for start, _ in parts) + 1, max(end for _, end in parts))


def _occurrence(span: Any, text: str, origin: int) -> Occurrence:
    def moved(offsets: Iterable[Iterable[int]]) -> Offsets:
        return tuple((start - origin, end - origin) for start, end in offsets)

    example = Example(text, moved(span.fn_offsets))
    if (labelled := span.fn_elements) is not None:
        elements = tuple(Element(e["name"], moved(e["offsets"]), e["confidence"]) for e in labelled)
        example = Example(text, example.offsets, "", elements, span.fn_frame)
    likeliest = next((candidate["frame"] for candidate in span.fn_candidates), None)
    return Occurrence(span.fn_lu, span.fn_frame, likeliest, span.fn_status == "known", example)
