"""Valence patterns: which elements a word's sentences express, and how."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from fnexpand.elements.grammar import classify, preposition
from fnexpand.elements.parses import Parse
from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import part_of_speech
from fnexpand.lexicon.release import NAMESPACE
from fnexpand.records import Example

#: The release's PT for an element that is the target itself: a noun, or any other word.
DENOTED, INCORPORATED = "DEN", "--"
_ON_TARGET = (DENOTED, INCORPORATED)


class Realisation(NamedTuple):
    """An element's name, its phrase type (PT) as `PP[to]`, and its grammatical function (GF)."""

    element: str
    phrase: str
    function: str

    @property
    def bare_phrase(self) -> str:
        """Without the preposition, as the `PT` layer has it."""
        return self.phrase.partition("[")[0]

    def __str__(self) -> str:
        return ".".join(filter(None, self))


#: One sentence's realisations, sorted, as in the release.
Pattern = tuple[Realisation, ...]


def realisations(example: Example, parse: Parse) -> tuple[Realisation, ...]:
    """One for each of the example's elements, in their order. `parse` is of its text."""
    target = parse.covering(example.offsets)
    found = []
    for element in example.elements:
        words = parse.covering(element.offsets)
        if not target or set(words) <= set(target):
            is_noun = any(parse.tags[word].startswith("NN") for word in target)
            phrase, function = DENOTED if is_noun else INCORPORATED, ""
        else:
            phrase, function = classify(parse, words, target)
            if phrase.startswith("PP"):
                phrase += f"[{preposition(parse, words)}]"
        found.append(Realisation(element.name, phrase, function))
    return tuple(found)


def word_patterns(examples: Iterable[Example], parses: Iterable[Parse]) -> Counter[Pattern]:
    """How many of the examples have each pattern. One with no elements has none."""
    found = (realisations(*pair) for pair in zip(examples, parses, strict=True))
    return Counter(tuple(sorted(pattern)) for pattern in found if pattern)


def frame_patterns(lexicon: Lexicon, frame: str, pos: str | None = None) -> Counter[Pattern]:
    """How many sentences of a frame's known units, or of those of one `pos`, have each pattern.

    Elements that are understood and not expressed are left out, since no labeller marks them.
    """
    counts: Counter[Pattern] = Counter()
    for source, units in lexicon.units_by_source.items():
        for unit in units:
            if unit.frame == frame and pos in (None, part_of_speech(unit.name)):
                for pattern, total in _stated(source.root / "lu" / f"lu{unit.id}.xml"):
                    expressed = sorted(r for r in pattern if r.function or r.phrase in _ON_TARGET)
                    if expressed:
                        counts[tuple(expressed)] += total
    return counts


def _stated(file: Path) -> Iterator[tuple[Pattern, int]]:
    """The patterns of an LU's file, which is read only as far as its `valences`."""
    if not file.is_file():
        return
    try:
        with file.open("rb") as stream:
            parts = etree.iterparse(stream, tag=f"{{{NAMESPACE}}}valences")
            valences = next((part for _, part in parts), None)
    except (OSError, etree.XMLSyntaxError) as error:
        raise InputError(f"{file} is damaged ({error}). Restore it from its source.") from None
    if valences is not None:
        for pattern in valences.iterfind("{*}FEGroupRealization/{*}pattern"):
            units = pattern.iterfind("{*}valenceUnit")
            stated = (Realisation(*(u.get(key, "") for key in ("FE", "PT", "GF"))) for u in units)
            yield tuple(stated), int(pattern.get("total", 0))
