"""What a scorer learns from: labelled entries, and the frames that they belong to."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from fnexpand.files import progress
from fnexpand.lexicon.names import lemma, plain_name
from fnexpand.lexicon.release import Relation, Release, Target, Unit
from fnexpand.records import NO_DEFINITION, Entry, Example

#: Words kept on each side of an exemplar's target. The rest costs time and adds little.
_MARGIN = 7


@dataclass(frozen=True)
class Labelled:
    """A lexical unit of a known frame. `entry.lu` is its plain name.

    `uses` are its targets in the full text. An example from there has the document as its source.
    """

    id: int
    name: str
    frame: str
    entry: Entry
    uses: tuple[Example, ...] = ()

    @property
    def lemma(self) -> str:
        return lemma(self.name)


@dataclass(frozen=True)
class TrainingSet:
    """All that training may see of FrameNet."""

    units: tuple[Labelled, ...]
    definitions: dict[str, str]
    relations: tuple[Relation, ...]
    #: Frames that have units, though FrameNet marks them as taking none.
    non_lexical: frozenset[str] = frozenset()

    def keep(self, units: Iterable[Labelled]) -> "TrainingSet":
        """These units, and nothing of a frame that has none of them."""
        kept = tuple(units)
        frames = {unit.frame for unit in kept}
        return TrainingSet(
            kept,
            {frame: text for frame, text in self.definitions.items() if frame in frames},
            tuple(r for r in self.relations if r.parent in frames and r.child in frames),
            self.non_lexical & frames,
        )


def read_training_set(
    release: Release,
    *,
    exemplars: int,
    units: Sequence[Unit] | None = None,
    targets: Sequence[Target] = (),
    withheld: Sequence[Target] = (),
) -> TrainingSet:
    """The reviewed units, each with at most `exemplars` sentences and its uses in `targets`.

    No sentence of the `withheld` targets is read, under its own ID or under another.
    """
    barred = {key for t in withheld for key in (t.sentence_id, bare_text(t.example))}
    documents: dict[int | str, str] = {}
    uses = defaultdict(list)
    for target in targets:
        documents[target.sentence_id] = documents[bare_text(target.example)] = target.document
        if barred.isdisjoint((target.sentence_id, bare_text(target.example))):
            uses[target.lu, target.frame].append(replace(target.example, source=target.document))

    chosen = release.reviewed_units if units is None else units
    frames = {name: release.frame(name) for name in sorted({unit.frame for unit in chosen})}
    labelled = []
    for unit in progress(chosen, "Reading FrameNet"):
        sentences = [
            replace(e.example, source=documents.get(e.sentence_id) or documents.get(letters, ""))
            for e in release.exemplars(unit.id)
            if barred.isdisjoint((e.sentence_id, letters := bare_text(e.example)))
        ]
        examples = tuple(crop(example) for example in spread(sentences, exemplars))
        definition = frames[unit.frame].unit_definitions.get(unit.id, "")
        entry = Entry(plain_name(unit.name), definition.removeprefix(NO_DEFINITION), examples)
        labelled.append(
            Labelled(unit.id, unit.name, unit.frame, entry, tuple(uses[unit.name, unit.frame]))
        )
    return TrainingSet(
        tuple(labelled),
        {name: frame.definition.removeprefix(NO_DEFINITION) for name, frame in frames.items()},
        release.relations,
        frozenset(name for name, frame in frames.items() if not frame.lexical),
    ).keep(labelled)


def bare_text(example: Example) -> str:
    """A sentence's text, whatever its tokenisation."""
    return "".join(example.text.lower().split())


def crop(example: Example) -> Example:
    """The example cut to the words around its target."""
    words = [match.span() for match in re.finditer(r"\S+", example.text)]
    first, last = example.offsets[0][0], example.offsets[-1][1]
    start = min([first, *[s for s, e in words if e <= first][-_MARGIN:]])
    end = max([last, *[e for s, e in words if s >= last][:_MARGIN]])
    return Example(
        example.text[start:end],
        tuple((s - start, e - start) for s, e in example.offsets),
        example.source,
    )


def spread(examples: Iterable[Example], count: int) -> list[Example]:
    """A fixed random sample. Neighbouring exemplars share a construction, by FrameNet's design."""
    return sorted(examples, key=lambda e: hashlib.sha256(e.text.encode()).digest())[:count]
