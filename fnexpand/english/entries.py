"""An entry from what a user typed: a checked name, and examples with their targets found."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from fnexpand.documents.limits import MAX_DEFINITION, MAX_NAME, MAX_SENTENCE, check_length
from fnexpand.english.lemmas import inflects_as, possible_lemmas
from fnexpand.english.spellings import normalise, spelling_key
from fnexpand.errors import InputError
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import Entry, Example, Offsets

_FRAMENET_POS = ("n", "v", "a", "adv", "prep", "num", "c", "scon", "intj", "art", "pron", "idio")
_SPELLED_OUT = {"noun": "n", "verb": "v", "adj": "a", "adjective": "a", "adverb": "adv", "r": "adv"}
#: A run of letters or digits, or one sign. Hyphens only separate.
_PART = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u00ad])+|[^\w\s\-‐‑]")
#: Brackets around words, other than an editor's.
_MARK = re.compile(r"\[(?!sic\]|citation needed\])([^\[\]]*[^\W\d_][^\[\]]*)\]")
_STANDS_FOR_ANY = re.compile(r"(?<= )(?:oneself|(?:some)?one's|someone|somebody|something)(?= |$)")
#: The most words that may split a target, as "the whole wedding" splits "call off".
_MAX_GAP = 8


def make_entry(lu: str, definition: str = "", examples: Iterable[str | Example] = ()) -> Entry:
    """Check an entry, and find the target of each example unless it is marked `[like this]`."""
    name = _name(lu)
    check_length(definition, MAX_DEFINITION, f"The definition of {name}")
    located = []
    for example in [examples] if isinstance(examples, str) else examples:
        text = example if isinstance(example, str) else example.text
        check_length(text, MAX_SENTENCE, f"An example of {name}")
        if not isinstance(example, str):
            located.append(_checked(name, example))
        elif text.strip():
            located.append(_example(name, text.strip()))
    return Entry(name, " ".join(definition.split()), tuple(located))


def _name(lu: str) -> str:
    if not isinstance(lu, str):
        raise InputError(f"{lu!r} is not the name of a lexical unit. Give one such as snarf.v.")
    check_length(lu, MAX_NAME, "The name of a lexical unit")
    lu = " ".join(normalise(lu).replace("_", " ").split())
    if not lu:
        raise InputError("The lexical unit is missing. Give a name such as snarf.v.")
    words, dot, pos = (part.strip() for part in lu.removesuffix(".").rpartition("."))
    pos = _SPELLED_OUT.get(pos.lower(), pos.lower())
    if not dot or pos not in _FRAMENET_POS:
        word = (words if words and len(pos) <= 4 else lu).rstrip(".")
        raise InputError(
            f"{lu!r} has no part of speech. End it in .n, .v, .a or .adv, as in '{word}.v'."
        )
    if not lu.isprintable() or not any(map(str.isalpha, lemma(f"{words}.{pos}"))):
        raise InputError(f"{lu!r} is not a word. Give a name such as snarf.v.")
    return f"{words}.{pos}"


def _checked(name: str, example: Example) -> Example:
    inside = [0 <= start < end <= len(example.text) for start, end in example.offsets]
    if not inside or not all(inside):
        raise InputError(
            f"An example of {name} has the offsets {example.offsets}. "
            "Give [start, end) pairs that lie inside its text."
        )
    return example


def _example(name: str, written: str) -> Example:
    """Brackets mark the target, unless they hold something else, as "[sic]" does."""
    marks = list(_MARK.finditer(written))
    marked_words = " ".join(mark[1] for mark in marks)
    found = find_target(name, written)
    if found:
        own = [m for m in marks if any(m.start() < end and start < m.end() for start, end in found)]
        # The first occurrence need not be the marked one.
        if inside := find_target(name, marked_words):
            starts = accumulate((len(mark[1]) + 1 for mark in marks), initial=0)
            own = [
                mark
                for mark, at in zip(marks, starts, strict=False)
                if any(at < end and start < at + len(mark[1]) for start, end in inside)
            ]
        if not own:
            return Example(written, found)
        marks = own
    if not marks:
        shown = written if len(written) <= 80 else f"{written[:77]}..."
        raise InputError(
            f"The example {shown!r} does not contain {lemma(name)!r}. "
            "Use the word in it, or mark the target [like this]."
        )
    text, spans, done = "", [], 0
    for mark in marks:
        text += written[done : mark.start()] + mark[1].rstrip()
        spans.append((len(text) - len(mark[1].strip()), len(text)))
        text += mark[1][len(mark[1].rstrip()) :]
        done = mark.end()
    text += written[done:]
    return Example(text, _unbroken(spans, text))


def find_target(name: str, text: str) -> Offsets:
    """Where a text has the unit, in any inflection or spelling and also split; () if nowhere."""
    pos = inflects_as(name)
    words = [
        "".join(spelling_key(part) for part in _PART.findall(word))
        for word in _STANDS_FOR_ANY.sub("", normalise(lemma(name))).split()
    ]
    parts = list(_PART.finditer(text))
    keys = [_keys(normalise(part[0]).lower(), pos) for part in parts]
    whole = "".join(words)
    may_split = set(accumulate(map(len, words))) if pos == "v" else set()

    # Each way to spell a beginning of the name, by its length and the words skipped so far.
    ways: dict[tuple[int, int], list[int]] = {}
    matches = []
    for at, part in enumerate(parts):
        longer = {}
        for (done, gap), used in [*ways.items(), ((0, 0), [])]:
            if gap < _MAX_GAP and done in may_split and part[0] not in ".;:!?":
                longer[done, gap + 1] = used
            for key in keys[at]:
                if key and whole.startswith(key, done):
                    longer[done + len(key), gap] = [*used, at]
        matches += [used for (done, _), used in longer.items() if done == len(whole)]
        ways = {way: used for way, used in longer.items() if way[0] < len(whole)}

    def rank(match: list[int]) -> tuple[int, bool]:
        after_article = match[0] > 0 and parts[match[0] - 1][0].lower() in ("a", "an", "the")
        return match[-1] - match[0], pos == "v" and after_article

    best = min(matches, key=rank, default=[])
    return _unbroken([parts[at].span() for at in best], text)


@lru_cache(maxsize=10_000)
def _keys(form: str, pos: str) -> tuple[str, ...]:
    lemmas = possible_lemmas(form, pos, load_wordnet()) if len(form) <= MAX_NAME else [form]
    return tuple(dict.fromkeys(map(spelling_key, lemmas)))


def _unbroken(spans: Sequence[tuple[int, int]], text: str) -> Offsets:
    """The spans, joined where only spaces or hyphens lie between them."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and not text[joined[-1][1] : start].strip().strip("-‐‑"):
            start = joined.pop()[0]
        joined.append((start, end))
    return tuple(joined)
