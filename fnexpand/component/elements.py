"""The frame elements of a Doc's targets: plain records for the labeller, and its answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from fnexpand.elements.labeller import Labeller, Question
from fnexpand.elements.parses import Parse
from fnexpand.english.finder.predicates import Predicate
from fnexpand.errors import InputError
from fnexpand.records import Offsets, Record

#: Relations of Universal Dependencies that spaCy's English pipelines never give.
_UNIVERSAL = frozenset({"root", "obj", "iobj", "obl", "cop", "nsubj:pass", "nmod:poss"})


class Target(NamedTuple):
    """`offsets` count in the sentence, which lies at `start` in its Doc."""

    sentence: Parse
    offsets: Offsets
    start: int


def targets(doc: Doc, predicates: Sequence[Predicate]) -> Iterator[Target]:
    """`doc._.fn_parse` stands in for the parse of a one-sentence Doc that came with its own."""
    if doc._.fn_parse is not None:
        yield from (Target(doc._.fn_parse, predicate.offsets, 0) for predicate in predicates)
        return
    _require_parse(doc)
    parses: dict[tuple[int, int], Parse] = {}
    for predicate in predicates:
        first, last = doc[min(predicate.tokens)].sent.start, doc[max(predicate.tokens)].sent.end
        if (first, last) not in parses:
            parses[first, last] = Parse.of(doc[first:last])
        start = doc[first].idx
        offsets = tuple((a - start, b - start) for a, b in predicate.offsets)
        yield Target(parses[first, last], offsets, start)


def labelled(
    labeller: Labeller, asked: Sequence[Target], frames: Sequence[str | None]
) -> list[list[Record]]:
    """Each target's elements, with offsets into its Doc. A target without a frame has none."""
    pairs = list(zip(asked, frames, strict=True))
    answers = iter(labeller.label([Question(t.sentence, t.offsets, f) for t, f in pairs if f]))
    return [
        [
            element.as_record(target.sentence.text)
            | {"offsets": [[a + target.start, b + target.start] for a, b in element.offsets]}
            for element in (next(answers) if frame else ())
        ]
        for target, frame in pairs
    ]


def _require_parse(doc: Doc) -> None:
    if not doc.has_annotation("DEP"):
        raise InputError(
            "The setting elements needs a dependency parse, which this pipeline has not set. "
            "Add fnexpand after a parser, such as that of en_core_web_sm."
        )
    if foreign := next((token.dep_ for token in doc if token.dep_ in _UNIVERSAL), None):
        raise InputError(
            "The setting elements needs the dependency labels of spaCy's English pipelines, and "
            f'this parse has "{foreign}", of Universal Dependencies. Parse with en_core_web_sm.'
        )
