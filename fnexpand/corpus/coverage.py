"""How much of a text's nouns, verbs, adjectives and adverbs a release and its expansions cover."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from fnexpand.corpus.runs import tag
from fnexpand.documents.passages import Passage
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import part_of_speech, plain_name
from fnexpand.records import PARTS_OF_SPEECH, Record

#: Each word is in one of these.
CLASSES = ("release", "expansion", "doubtful", "assigned", "anomalous")
_COVERED, _MISSED = CLASSES[:2], CLASSES[2:]
_GAPS = 20


def coverage(passages: Iterable[Passage], **options: Any) -> list[Record]:
    """The records of `fnexpand coverage`. `options` are those of `tag`."""
    lexicon = Lexicon(options.get("framenet"), options.get("expansion"))
    fixed = {"include_known": True, "new_senses": True, "elements": False}
    tagged = tag(passages, **options | fixed)
    return summarise(tagged, lexicon, options.get("pos", PARTS_OF_SPEECH))


def summarise(tagged: Iterable[Record], lexicon: Lexicon, pos: Sequence[str]) -> list[Record]:
    released = {(plain_name(u.name), u.frame) for u in lexicon.release.reviewed_units}
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for record in tagged:
        name, kind = plain_name(record["lu"]), record["status"]
        if kind == "known":
            kind = "release" if (name, record["frame"]) in released else "expansion"
        elif lexicon.knows(name):
            kind = "doubtful"
        words[name][kind] += 1
    parts = {p: {n: c for n, c in words.items() if part_of_speech(n) == p} for p in pos}
    return [r for part, some in {"all": words, **parts}.items() for r in _records(part, some)]


def _records(pos: str, words: Mapping[str, Counter[str]]) -> Iterator[Record]:
    tokens = {kind: sum(counts[kind] for counts in words.values()) for kind in CLASSES}
    types = Counter(map(_class_of_type, words.values()))
    missed = ((n, sum(c[kind] for kind in _MISSED)) for n, c in words.items())
    gaps = [
        {"lu": name, "count": count, "class": max(_MISSED, key=words[name].__getitem__)}
        for name, count in sorted(missed, key=lambda gap: (-gap[1], gap[0]))[:_GAPS]
        if count
    ]
    for unit, counts in (("token", tokens), ("type", types)):
        shown = {kind: counts[kind] for kind in CLASSES}
        yield {"pos": pos, "unit": unit, "total": sum(shown.values()), **shown, "gaps": gaps}


def _class_of_type(counts: Counter[str]) -> str:
    """One covered use covers a type. Any other goes with most of its uses."""
    return next((kind for kind in _COVERED if counts[kind]), max(CLASSES, key=counts.__getitem__))
