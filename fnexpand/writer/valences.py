"""An LU's `valences`: its annotation sets by each element's realisation, and by whole patterns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from fnexpand.elements.valences import Pattern
from fnexpand.writer.markup import Element, add


def fill_valences(valences: Element, patterns: Mapping[int, Pattern]) -> None:
    """`patterns` has the pattern of each annotation set under the set's ID."""
    singly = [((part,), n) for n, pattern in patterns.items() for part in dict.fromkeys(pattern)]
    _add_realisations(valences, "FERealization", singly)
    _add_realisations(valences, "FEGroupRealization", [(p, n) for n, p in patterns.items() if p])


def _add_realisations(valences: Element, kind: str, found: Iterable[tuple[Pattern, int]]) -> None:
    groups: dict[tuple[str, ...], dict[Pattern, list[int]]] = defaultdict(dict)
    for pattern, number in sorted(found):
        groups[tuple(part.element for part in pattern)].setdefault(pattern, []).append(number)
    for names, patterns in sorted(groups.items()):
        group = add(valences, kind, total=len(set().union(*patterns.values())))
        for name in names:
            add(group, "FE", name=name)
        for pattern, numbers in patterns.items():
            written = add(group, "pattern", total=len(numbers))
            for part in pattern:
                add(written, "valenceUnit", GF=part.function, PT=part.phrase, FE=part.element)
            for number in numbers:
                add(written, "annoSet", ID=number)
