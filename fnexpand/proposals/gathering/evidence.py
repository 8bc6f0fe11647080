"""What tagged text says about each word, in a form that merges in any order.

Its size follows the vocabulary and not the text: a group keeps sums, and the best few of the rest.
"""

import base64
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from fnexpand.documents.sentences import Sentences
from fnexpand.errors import InputError
from fnexpand.proposals import fingerprints
from fnexpand.proposals.records import DEFAULT_MAX_EXAMPLES
from fnexpand.proposals.vectors import Vector, scorer_tag, total, vector_in
from fnexpand.records import Element, Example, Neighbour, Pooling
from fnexpand.scoring.pooling import Tally

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NEIGHBOURS = 5
_IDEAL_WORDS = range(7, 31)
# What a file keeps of a proposal's sums, so that they fit in a spreadsheet's cell.
_STORED_GROUPS = 16
_STORED_FRAMES = 20

#: An example after its quality.
Rated = tuple[float, Example]


@dataclass(frozen=True, slots=True)
class Group:
    """The occurrences of a word that have the same first candidate.

    `synsets` counts them by the sense of WordNet that the scorer chose.
    """

    tally: Tally = field(default_factory=Tally)
    seen: Sequence[int] = ()
    examples: Sequence[Rated] = ()
    neighbours: Sequence[Neighbour] = ()
    vector: Vector | None = None
    synsets: Counter[str] = field(default_factory=Counter)

    def merged(self, other: "Group", max_examples: int) -> "Group":
        """Of two scorers' vectors, the other's is kept."""
        return Group(
            self.tally + other.tally,
            fingerprints.union(self.seen, other.seen),
            best([*self.examples, *other.examples], max_examples),
            nearest([*self.neighbours, *other.neighbours]),
            total([self.vector, other.vector]),
            self.synsets + other.synsets,
        )


@dataclass(slots=True)
class Word:
    """A word's groups by their first candidate, and the user's definition if it is a term."""

    groups: dict[str, Group] = field(default_factory=dict)
    definition: str = ""

    def merge(self, other: "Word", max_examples: int) -> None:
        self.definition = max(self.definition, other.definition)
        for frame, group in other.groups.items():
            self.groups[frame] = self.groups.get(frame, Group()).merged(group, max_examples)

    @property
    def seen(self) -> Sequence[int]:
        return fingerprints.union(*(group.seen for group in self.groups.values()))

    def synsets(self, sense: Sequence[str]) -> Counter[str]:
        return sum((self.groups[frame].synsets for frame in sense), Counter())

    def stored(self, sense: Sequence[str], scorer: int) -> dict[str, Any]:
        """The sums of one sense's groups as JSON, and the fingerprints of the whole word.

        The vector is of one scorer alone: the given one, if it has met the sense.
        """
        tallies = {frame: self.groups[frame].tally for frame in sense}
        for frame in sense[_STORED_GROUPS:]:
            tallies[sense[0]] += tallies.pop(frame)
        groups = []
        for frame, tally in tallies.items():
            kept = dict.fromkeys([frame, *tally.mean()][: _STORED_FRAMES + 1])
            groups.append([frame, tally.count, tally.anomaly, {f: tally.frames[f] for f in kept}])
        vectors = (vector for frame in sense if (vector := self.groups[frame].vector))
        summed = total(sorted(vectors, key=lambda vector: vector.scorer == scorer))
        return {
            "groups": groups,
            "seen": fingerprints.encode(self.seen),
            "vector": summed.stored() if summed else None,
            **({"synsets": dict(sorted(met.items()))} if (met := self.synsets(sense)) else {}),
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> "Word":
        """The groups of `stored`, in its order. They share the vector by their sizes.

        The first takes all the fingerprints and synsets.
        """
        word, seen = cls(), fingerprints.decode(stored.get("seen", ""))
        met = Counter({name: int(count) for name, count in stored.get("synsets", {}).items()})
        for frame, count, anomaly, frames in stored.get("groups", ()):
            if count < 1 or frame not in frames:
                raise ValueError(frame)
            tally = Tally(int(count), int(anomaly), {f: int(n) for f, n in frames.items()})
            word.groups[frame] = Group(tally) if word.groups else Group(tally, seen, synsets=met)
        if vector := vector_in(stored):
            parts = vector.split([group.tally.count for group in word.groups.values()])
            for frame, part in zip(word.groups, parts, strict=True):
                word.groups[frame] = replace(word.groups[frame], vector=part)
        return word

    @property
    def count(self) -> int:
        return sum(group.tally.count for group in self.groups.values())


@dataclass
class Evidence:
    """The unseen predicates of some Docs. However they are divided and ordered, it is the same.

    `size` is the Docs' number of words. `accepted` holds words that an expansion has made known.
    """

    max_examples: int = DEFAULT_MAX_EXAMPLES
    words: dict[str, Word] = field(default_factory=dict, repr=False)
    pooling: Pooling | None = None
    size: int = 0
    accepted: dict[str, Word] = field(default_factory=dict, repr=False)
    has_elements: bool = False

    def __post_init__(self) -> None:
        if self.max_examples < 0:
            raise InputError(f"max_examples is {self.max_examples}. Give 0 or more.")

    def __len__(self) -> int:
        return len(self.words)

    def add(
        self, doc: "Doc", *, spans_key: str | None = None, followed: Container[str] = ()
    ) -> None:
        """Count the spans that the component left in a Doc; of known ones, those `followed`."""
        spans = [
            s for s in tagged_spans(doc, spans_key) if s.fn_status != "known" or s.fn_lu in followed
        ]
        self.size += int((doc.to_array(["IS_PUNCT", "IS_SPACE"]).sum(1) == 0).sum()) if doc else 0
        if not spans:
            return
        # Another component may have left its own calibration in the same Doc.
        pooling = spans[0].fn_pooling or doc._.fn_pooling
        self._calibrate(pooling)
        scorer = scorer_tag(pooling)
        sentences = Sentences(doc, doc._.fn_source or "")
        for span in spans:
            example = sentences.around(span.fn_offsets)
            if span.fn_elements is not None:
                example, self.has_elements = _with_elements(example, span), True
            self.add_occurrence(
                span.fn_lu,
                Tally.of(span.fn_candidates, span.fn_anomaly_score),
                example,
                span.fn_neighbours or (),
                span.fn_definition or "",
                Vector(scorer, base64.b64decode(span.fn_vector)) if span.fn_vector else None,
                span.fn_sense,
                known=span.fn_status == "known",
            )

    def add_occurrence(
        self,
        lu: str,
        tally: Tally,
        example: Example,
        neighbours: Sequence[Neighbour] = (),
        definition: str = "",
        vector: Vector | None = None,
        synset: str | None = None,
        *,
        known: bool = False,
    ) -> None:
        frame, probability = next(iter(tally.mean().items()))
        quality = round(readability(example.text) * (1 + probability) / 2, 4)
        # Without its folder, a file is the same one from any working directory.
        file = example.source.replace("\\", "/").rpartition("/")[2]
        seen = fingerprints.fingerprint(file, example.text, example.offsets[0][0])
        synsets = Counter([synset] if synset else [])
        group = Group(tally, [seen], [(quality, example)], neighbours, vector, synsets)
        words = self.accepted if known else self.words
        words.setdefault(lu, Word()).merge(Word({frame: group}, definition), self.max_examples)

    def merge(self, other: "Evidence") -> "Evidence":
        """Add the other's occurrences to these, and return these."""
        if other.pooling:
            self._calibrate(other.pooling)
        self.size += other.size
        self.has_elements |= other.has_elements
        for ours, theirs in ((self.words, other.words), (self.accepted, other.accepted)):
            for lu, word in theirs.items():
                ours.setdefault(lu, Word()).merge(word, self.max_examples)
        return self

    def _calibrate(self, given: Pooling) -> None:
        # DocBin gives tuples for lists.
        pooling: Pooling = {**given, "confidence": list(given["confidence"])}
        earlier = self.pooling or pooling
        if {**earlier, **pooling} != {**pooling, **earlier}:
            raise InputError(
                "These texts were tagged with different models or values of anomaly_recall. "
                "Tag them all with the same settings."
            )
        self.pooling = {**earlier, **pooling}


def best(examples: Iterable[Rated], limit: int) -> list[Rated]:
    """The best few, with no sentence twice."""
    distinct: dict[str, Rated] = {}
    for rated in sorted(examples, key=lambda r: (-r[0], r[1].text, r[1].source, r[1].offsets)):
        distinct.setdefault(rated[1].text, rated)
    return list(distinct.values())[:limit]


def nearest(neighbours: Iterable[Neighbour]) -> list[Neighbour]:
    """The few that came nearest to any occurrence."""
    distinct: dict[tuple[str, str], Neighbour] = {}
    for neighbour in sorted(neighbours, key=lambda n: (-n["similarity"], n["lu"], n["frame"])):
        distinct.setdefault((neighbour["lu"], neighbour["frame"]), neighbour)
    return list(distinct.values())[:_NEIGHBOURS]


def _with_elements(example: Example, span: Any) -> Example:
    """A sentence that was cut through one of its elements stays unlabelled."""
    start = span.fn_offsets[0][0] - example.offsets[0][0]
    elements = tuple(
        Element(e["name"], tuple((a - start, b - start) for a, b in e["offsets"]), e["confidence"])
        for e in span.fn_elements
    )
    if any(e.offsets[0][0] < 0 or e.offsets[-1][1] > len(example.text) for e in elements):
        return example
    return replace(example, elements=elements, frame=span.fn_frame)


def tagged_spans(doc: "Doc", spans_key: str | None) -> list[Any]:
    """The extensions of each span."""
    import spacy
    from spacy.tokens import Doc

    from fnexpand.documents.spans import AnchoredSpans

    if not isinstance(doc, Doc):
        raise InputError(
            f"Proposals are made from spaCy Docs, not from {type(doc).__name__}. "
            "Pass nlp.pipe(texts), with the component fnexpand in nlp."
        )
    if not Doc.has_extension("fn_pooling"):
        spacy.blank("xx")  # Making any pipeline registers the extensions, by our entry point.
    spans_key = spans_key or doc._.fn_spans_key
    if spans_key not in doc.spans:
        raise InputError(
            f'A Doc has no spans under "{spans_key}". Run nlp.add_pipe("fnexpand") before tagging.'
        )
    if doc.spans[spans_key] and not doc._.fn_pooling:
        raise InputError("A Doc has lost its scores. Save it with DocBin(store_user_data=True).")
    return [span._ for span in AnchoredSpans.of(doc.spans[spans_key], doc)]


def readability(sentence: str) -> float:
    """From 0 to 1: high for a whole sentence of ordinary words, neither short nor long."""
    words = sentence.split()
    length = min(1, len(words) / _IDEAL_WORDS[0], _IDEAL_WORDS[-1] / len(words))
    ordinary = _mean(word.strip(".,;:!?\"'“”‘’").isalpha() and not word.isupper() for word in words)
    bare = sentence.strip("\"'“”‘’)")
    whole = _mean([True, bare[:1].isupper(), bare.endswith((".", "!", "?"))])
    return length * whole * (0.2 + 0.8 * ordinary)


def _mean(values: Iterable[bool]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)
