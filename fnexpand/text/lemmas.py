"""Lemmas from a dictionary where it has the word, and by analogy with its words where not.

spaCy's lemmatiser takes the first rule that applies when it lacks a word, which turns "phished"
into "phishe". Those are the very words that matter here.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache

from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.text.spellings import unaccented

PARTS_OF_SPEECH = ("n", "v", "a", "adv")

# Each ending, and what may stand in its place in the lemma.
_PLURAL = (("ies", ("y", "ie")), ("es", ("e", "")), ("s", ("",)))
_DEGREE = (("ier", ("y",)), ("iest", ("y",)), ("er", ("", "e")), ("est", ("", "e")))
_ENDINGS = {
    "n": (("men", ("man",)), ("ses", ("se", "s", "sis")), *_PLURAL),
    "v": (("ied", ("y", "ie", "i")), ("ed", ("", "e")), ("ing", ("", "e")), *_PLURAL),
    "a": _DEGREE,
    "adv": _DEGREE,
}
_PREFIXES = frozenset({"co", "de", "dis", "mis", "pre", "re", "un"})
_DERIVED = re.compile(
    r"\w{3}(?:ing|ed|tion|ment|ness|ity|ism|ist|i[sz]er?|ify|able|ful|less|ish|ous|ally|logy)s?$"
)
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_DOUBLED = re.compile(r"[aeiouy]([b-df-hj-np-tv-xz])\1$")
#: One syllable that would have doubled its last letter had there been no silent e: hop, hoped.
_SHORT = re.compile(r"(?:^|-)(?:[^aeiou]*|s?qu)[aeiouy][^aeiouwxy]$")
_SYLLABLE = re.compile("[aeiouy]")


def _regular_bases(form: str, pos: str) -> tuple[str, list[str]]:
    """The stem of a form that looks regularly inflected, and the lemmas that it could have."""
    for ending, repairs in _ENDINGS.get(pos, ()):
        stem = form.removesuffix(ending)
        if stem == form or not stem or (ending == "s" and stem.endswith("s")):
            continue
        if ending == "es" and not stem.endswith(_TAKES_ES):
            continue
        found = [stem + repair for repair in repairs]
        if ending in ("ed", "ing", "er", "est"):
            if _SHORT.search(stem):
                found.reverse()
            elif _DOUBLED.search(stem) or stem.endswith("ick"):
                found.append(stem[:-1])
        return stem, [base for base in found if _SYLLABLE.search(unaccented(base))]
    return form, []


def _irregular_compounds(form: str, pos: str) -> list[tuple[str, str]]:
    """The ways to end in an irregular form: "gas" and "light" for "gaslit"."""
    exceptions = load_wordnet().exceptions(pos)
    return [
        (form[:cut], base)
        for cut in range(2, len(form) - 2)
        for base in exceptions.get(form[cut:], ())
        if not form[cut:].startswith(base[:-1]) or not form.endswith(("ed", "ing", "s"))
    ]


def possible_lemmas(form: str, pos: str) -> list[str]:
    """Every lemma that a lower-case form could have, real or not, beginning with itself."""
    irregular = load_wordnet().exceptions(pos).get(form, ())
    compounds = (head + base for head, base in _irregular_compounds(form, pos))
    return [form, *irregular, *_regular_bases(form, pos)[1], *compounds]


class Dictionary:
    """WordNet's words together with a lexicon's own."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)
        self._wordnet = load_wordnet()

    def has(self, lemma: str, pos: str) -> bool:
        name = f"{lemma}.{pos}"
        return name in self._names or unaccented(name) in self._wordnet

    def has_any(self, lemma: str) -> bool:
        return any(self.has(lemma, pos) for pos in PARTS_OF_SPEECH)

    def frequency(self, lemma: str, pos: str) -> int:
        """How often WordNet's corpus has the word, plus one; 0 if it is absent or only a name."""
        name = f"{lemma}.{pos}"
        return _frequencies(unaccented(name))[0] or int(name in self._names)

    def names_something(self, lemma: str) -> bool:
        """Whether the noun is above all a name, as "japan" and "china" are."""
        common, proper = _frequencies(f"{unaccented(lemma)}.n")
        return proper > common

    def is_only_a_name(self, lemma: str, pos: str) -> bool:
        """Whether WordNet always gives the word a capital, as it does "london" and "french"."""
        places = [pos] if self.has(lemma, pos) else PARTS_OF_SPEECH
        counts = [_frequencies(f"{unaccented(lemma)}.{place}") for place in places]
        return any(proper for _, proper in counts) and not any(common for common, _ in counts)

    def builds(self, form: str) -> bool:
        """Whether a new word is made like English ones: "chatbot", "tokenization"."""
        if _DERIVED.search(form):
            return True
        cuts = ((form[:cut].rstrip("-"), form[cut:]) for cut in range(2, len(form) - 2))
        return any(
            (head in _PREFIXES or (len(head) > 3 and self._is_common(head)))
            and any(map(self._is_common, possible_lemmas(tail, "n")))
            for head, tail in cuts
        )

    def _is_common(self, word: str) -> bool:
        return any(self.frequency(word, pos) for pos in PARTS_OF_SPEECH)

    def lemma(self, form: str, pos: str, *, inflected: bool) -> str | None:
        """The form's lemma if the dictionary has one. `inflected` is the tagger's opinion."""
        listed = self.has(form, pos)
        if listed and not inflected:
            return form
        irregular = self._wordnet.exceptions(pos).get(form, [])
        stem, regular = _regular_bases(form, pos)
        bases = [base for base in irregular if self.has(base, pos)]
        if not bases:
            bases = [base for base in regular if self.has(base, pos)]
            if len(bases) > 1 and not _SHORT.search(stem):
                bases.sort(key=lambda base: -self.frequency(base, pos))
        if not bases:
            return form if listed else None
        # "Data" and "earnings" are entries of their own, and "seed" is not the past of "see".
        if listed and pos == "n" and self.frequency(form, pos) > self.frequency(bases[0], pos):
            return form
        return form if listed and form.endswith("eed") and not irregular else bases[0]

    def guess(self, form: str, pos: str, *, inflected: bool) -> str:
        """The likeliest lemma of a form that the dictionary lacks as this part of speech."""
        if inflected or not self.has_any(form):
            for head, base in _irregular_compounds(form, pos):
                plausible = head in _PREFIXES or (len(head) > 2 and self.has_any(head.rstrip("-")))
                if plausible and (inflected or self.has_any(head + base)):
                    return head + base
        stem, bases = _regular_bases(form, pos)
        if pos == "v" and form.endswith(("ed", "ing")) and not form.endswith("eed"):
            inflected = inflected or not self.has_any(form)
        if not (inflected and bases):
            return form
        if _SHORT.search(stem) and form.endswith(("ed", "ing")):
            return bases[0]
        # A word in a new part of speech: "friended", "ghosting", "the installs".
        if converted := [base for base in bases if self.has_any(base)]:
            return converted[0]
        if _DOUBLED.search(stem) and stem[-1] not in "lsfz" and stem[:-1] in bases:
            return stem[:-1]
        if form.endswith("ies") and self.has_any(stem) and _shared(stem, "y", pos) < 4:
            return f"{stem}ie"
        return max(bases, key=lambda base: _likeness(base, stem, pos))


@lru_cache(maxsize=50_000)
def _frequencies(name: str) -> tuple[int, int]:
    """The counts, plus one, of a name's common senses and of its proper ones."""
    senses = load_wordnet().senses(name)
    common = [sense.count for sense in senses if not sense.proper]
    proper = [sense.count for sense in senses if sense.proper]
    return sum(common) + bool(common), sum(proper) + bool(proper)


@cache
def _backwards(pos: str) -> list[str]:
    """WordNet's single words spelled backwards and sorted, so that endings can be counted."""
    cut = -len(pos) - 2
    return sorted(name[cut::-1] for name in load_wordnet().names(pos) if " " not in name)


def _ending_in(ending: str, pos: str) -> int:
    words, start = _backwards(pos), ending[::-1]
    return bisect_left(words, start + "\uffff") - bisect_left(words, start)


def _shared(stem: str, repair: str, pos: str) -> int:
    """How many of the stem's last letters some word has before the same repair."""
    return sum(_ending_in(stem[-k:] + repair, pos) > 0 for k in range(1, len(stem) + 1))


def _likeness(base: str, stem: str, pos: str) -> float:
    """How much a lemma ends like the dictionary's words. A longer shared ending counts more."""
    added = len(base) - len(stem)
    return sum(
        3.0**k * _ending_in(base[-(k + added) :], pos) ** 0.5
        for k in range(2, min(len(stem), 8) + 1)
    )
