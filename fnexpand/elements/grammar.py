"""The phrase type (PT) and grammatical function (GF) of a span, in FrameNet's labels.

A sparse linear model over the parse chooses the two together. `benchmarks/fit_grammar.py` makes it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from fnexpand.elements.parses import ROOT, Parse
from fnexpand.files import resource

_QUOTES = ("``", "''")
_PUNCTUATION = (*_QUOTES, ",", ".", ":", "-LRB-", "-RRB-", "HYPH", "NFP")
_PREPOSITIONS = ("IN", "TO", "RP")
#: The tags of words that are told apart by their form too.
_CLOSED = (*_PREPOSITIONS, "CC", "DT", "MD", "WDT", "WP", "WRB", "EX")
_LONGEST_PATH = 4


def classify(parse: Parse, words: Sequence[int], target: Sequence[int]) -> tuple[str, str]:
    """The PT and the GF of some words towards a target. Both are given by their places."""
    scores: Counter[str] = Counter()
    for feature in features(parse, words, target):
        scores.update(_weights().get(feature, {}))
    phrase, _, function = max(sorted(scores), key=scores.__getitem__).partition(".")
    return phrase, function


def preposition(parse: Parse, words: Sequence[int]) -> str:
    """What a prepositional phrase is named for: `to` in *right to the door*, or `ago`."""
    head = _head(parse, words)
    first = next((word for word in words if parse.tags[word] in _PREPOSITIONS), head)
    return parse.words[min(first, head) if parse.tags[head] == "RB" else first].lower()


def features(parse: Parse, words: Sequence[int], target: Sequence[int]) -> set[str]:
    tags, relations = parse.tags, parse.relations
    bare = [word for word in words if tags[word] not in _PUNCTUATION] or list(words)
    head, anchor = _head(parse, bare), _head(parse, target)

    def form(word: int) -> str:
        if not 0 <= word < len(parse):
            return "-"
        return parse.words[word].lower() if tags[word] in _CLOSED else tags[word]

    def children(word: int) -> Iterator[int]:
        return (child for child, above in enumerate(parse.heads) if above == word)

    side = "before" if words[-1] < target[0] else "after" if words[0] > target[-1] else "among"
    gap = max(target[0] - words[-1], words[0] - target[-1], 0)
    place = f"{tags[anchor][:2]} {side}"
    first, second = bare[0], bare[1] if bare[1:] else ROOT
    start = f"{form(first)} {form(second)}"
    inner = [child for child in children(head) if child in words]
    subject = any("subj" in relations[child] or relations[child] == "expl" for child in inner)
    verb = next((word for word in bare if tags[word][:2] in ("VB", "MD", "TO")), None)
    clause = f"{'-' if verb is None else tags[verb]} {subject}"
    passive = any(relations[child] == "auxpass" for child in children(anchor))
    of_span = {
        "always",
        f"head {tags[head]}",
        f"word {parse.words[head].lower()}",
        f"relation {relations[head]}",
        f"first {form(first)}",
        f"first tag {tags[first]}",
        f"last {form(bare[-1])}",
        f"kind {tags[head][:2]} {min(len(bare), 3)}",
        f"clause {tags[head][:2]} {clause}",
        f"after {form(words[-1] + 1)}",
        f"before {form(words[0] - 1)}",
        f"quoted {tags[words[0]] in _QUOTES} {tags[words[-1]] in _QUOTES}",
        f"gap {min(gap, 4)}",
    }
    path = _path(parse, head, anchor)
    return {
        *of_span,
        *(f"{place} {feature}" for feature in of_span),
        *(f"has {relations[child]} {tags[head][:2]}" for child in inner),
        *(f"holds {tags[word]}" for word in words),
        *(f"{place} target has {relations[child]}" for child in children(anchor)),
        f"start {start}",
        f"start {parse.words[first].lower() == 'to'} {form(second)} {relations[first]}",
        f"start tags {' '.join(tags[word] for word in bare[:2])}",
        f"opening {form(first)} {clause}",
        f"opening tag {tags[first]} {clause}",
        f"path {path}",
        f"path {path} {place}",
        f"path {path} {tags[head][:2]}",
        f"target {tags[anchor]} {side} {passive}",
        f"target {tags[anchor]} {side} {gap == 1} {tags[head][:2]}",
        f"target {relations[anchor]} {place}",
        f"target {relations[anchor]} {side} {tags[head][:2]}",
        f"target before {form(target[0] - 1)} {place}",
        f"target after {form(target[-1] + 1)} {place}",
    }


def _head(parse: Parse, words: Sequence[int]) -> int:
    """The word on which most of the others depend, since a span need not be the parser's phrase."""
    inside = set(words)
    tops = Counter([*takewhile(inside.__contains__, parse.upwards(word))][-1] for word in words)
    return max(tops, key=lambda top: (tops[top], -len(parse.upwards(top))))


def _path(parse: Parse, word: int, target: int) -> str:
    """The relations from a word up to where it meets the target, and down from there."""
    up, down = parse.upwards(word), parse.upwards(target)
    steps = [f"{parse.relations[w]}^" for w in up if w not in down]
    steps += [f"^{parse.relations[w]}" for w in reversed(down) if w not in up]
    return " ".join(steps) if len(steps) <= _LONGEST_PATH and up[-1] == down[-1] else "far"


@cache
def _weights() -> dict[str, dict[str, int]]:
    """For each feature, its weight for some labels, such as `NP.Ext`."""
    lines = resource("grammar.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {row[0]: dict(zip(row[1::2], map(int, row[2::2]), strict=True)) for row in rows}
