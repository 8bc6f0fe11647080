"""A word's valence patterns beside those of a frame's own units.

Only core elements count, since a time or a place may come with any word, and whole patterns with
those are too many for a frame's sentences to attest.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from fnexpand.elements.parses import Parse
from fnexpand.elements.valences import Pattern, frame_patterns, word_patterns
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.records import Example
from fnexpand.review.elements.labels import Frame

#: So many of the frame's patterns that the word lacks are shown.
_OTHERS = 4


def compared(
    examples: Sequence[Example], parses: Sequence[Parse], pos: str, frame: Frame, lexicon: Lexicon
) -> dict[str, Any]:
    """With the units of the word's part of speech, or with all if those have no sentences.

    Then `pos` is None, and a pattern that they lack is no sign: a noun has none of a verb's.
    """
    core = [element.name for element in frame.elements if element.core]
    ours = _of_core(word_patterns(examples, parses), core)
    alike = _of_core(_stated(lexicon, frame.attested_by, pos), core)
    theirs = alike or _of_core(_stated(lexicon, frame.attested_by, None), core)
    attested = {realisation for pattern in theirs for realisation in pattern}

    def row(pattern: Pattern) -> dict[str, Any]:
        realisations = [
            {
                "element": r.element,
                "form": ".".join(filter(None, (r.phrase, r.function))),
                "attested": r in attested,
            }
            for r in sorted(pattern, key=_subject_first)
        ]
        return {"realisations": realisations, "ours": ours[pattern], "theirs": theirs[pattern]}

    others = [pattern for pattern, _ in theirs.most_common() if pattern not in ours]
    return {
        "frame": frame.attested_by,
        "pos": pos if alike else None,
        "total": theirs.total(),
        "own": [row(pattern) for pattern in sorted(ours, key=lambda p: (-ours[p], -theirs[p]))],
        "others": [row(pattern) for pattern in others[:_OTHERS]],
    }


@lru_cache(maxsize=512)
def _stated(lexicon: Lexicon, frame: str, pos: str | None) -> Counter[Pattern]:
    return frame_patterns(lexicon, frame, pos)


def _of_core(patterns: Counter[Pattern], core: Collection[str]) -> Counter[Pattern]:
    """An element that is expressed twice in one way, as *the man* and *who*, counts once."""
    counts: Counter[Pattern] = Counter()
    for pattern, count in patterns.items():
        if kept := tuple(sorted({r for r in pattern if r.element in core})):
            counts[kept] += count
    return counts


def _subject_first(realisation: tuple[str, str, str]) -> tuple[bool, bool]:
    *_, function = realisation
    return function not in ("Ext", "Gen"), function != "Obj"
