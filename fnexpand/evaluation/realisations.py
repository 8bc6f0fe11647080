"""How often an element's grammatical function (GF) and phrase type (PT) are the annotators'."""

from collections.abc import Iterable
from typing import NamedTuple

from fnexpand.elements.parses import Parse
from fnexpand.elements.valences import realisations
from fnexpand.lexicon.annotations import Annotation


class Accuracy(NamedTuple):
    """The shares that are right, of so many elements."""

    function: float
    phrase: float
    elements: int


def accuracy(annotations: Iterable[Annotation], parses: Iterable[Parse]) -> Accuracy:
    """On gold spans, given a parse for each annotation.

    An element counts if it has both labels, which one that is the target itself mostly lacks. A
    phrase type is compared without its preposition, as the release's layers have it.
    """
    functions = phrases = count = 0
    for gold, parse in zip(annotations, parses, strict=True):
        found = realisations(gold.example, parse)
        for ours, function, phrase in zip(found, gold.functions, gold.phrases, strict=True):
            if function and phrase:
                functions += ours.function == function
                phrases += ours.bare_phrase == phrase
                count += 1
    return Accuracy(functions / max(count, 1), phrases / max(count, 1), count)
