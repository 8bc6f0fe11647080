"""English inflection undone: the lemmas that a form could have, whether or not they exist."""

import re

from fnexpand.english.spellings import unaccented
from fnexpand.lexicon.names import part_of_speech
from fnexpand.lexicon.wordnet import WordNet

# Each ending, and what may stand in its place in the lemma.
_PLURAL = (("ies", ("y", "ie")), ("es", ("e", "")), ("s", ("",)))
_DEGREE = (("ier", ("y",)), ("iest", ("y",)), ("er", ("", "e")), ("est", ("", "e")))
_ENDINGS = {
    "n": (("men", ("man",)), ("ses", ("se", "s", "sis")), *_PLURAL),
    "v": (("ied", ("y", "ie", "i")), ("ed", ("", "e")), ("ing", ("", "e")), *_PLURAL),
    "a": _DEGREE,
    "adv": _DEGREE,
}
_ANY_ENDING = {pos: tuple(dict(endings)) for pos, endings in _ENDINGS.items()}
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
DOUBLED = re.compile(r"[aeiouy]([b-df-hj-np-tv-xz])\1$")
#: One syllable that would have doubled its last letter had there been no silent e: hop, hoped.
SHORT = re.compile(r"(?:^|-)(?:[^aeiou]*|s?qu)[aeiouy][^aeiouwxy]$")
_SYLLABLE = re.compile("[aeiouy]")


def inflects_as(name: str) -> str:
    """A unit's part of speech. FrameNet's idioms are nearly all verb phrases."""
    return "v" if part_of_speech(name) == "idio" else part_of_speech(name)


def regular_bases(form: str, pos: str) -> tuple[str, list[str]]:
    """The stem of a form that looks regularly inflected, and the lemmas that it could have."""
    stem, bases = _bases(form, pos)
    return stem, [base for base in bases if _SYLLABLE.search(unaccented(base))]


def _bases(form: str, pos: str) -> tuple[str, list[str]]:
    if not form.endswith(_ANY_ENDING.get(pos, ())):
        return form, []
    for ending, repairs in _ENDINGS[pos]:
        if not form.endswith(ending):
            continue
        stem = form.removesuffix(ending)
        if not stem or (ending == "s" and stem.endswith("s")):
            continue
        if ending == "es" and not stem.endswith(_TAKES_ES):
            continue
        found = [stem + repair for repair in repairs]
        if ending in ("ed", "ing", "er", "est"):
            if SHORT.search(stem):
                found.reverse()
            elif DOUBLED.search(stem) or stem.endswith("ick"):
                found.append(stem[:-1])
        return stem, found
    return form, []


def possible_lemmas(form: str, pos: str, wordnet: WordNet) -> list[str]:
    """Every lemma that a lower-case form could have, real or not, beginning with itself."""
    exceptions = wordnet.exceptions(pos)
    # These need no vowel, as a user's `LLM.n` and `pwn.v` have none.
    bases = (base for base in _bases(form, pos)[1] if len(base) > 1 or _SYLLABLE.search(base))
    lemmas = [form, *exceptions.get(form, ()), *bases]
    if len(lemmas) == 1 or "-" in form or form.endswith(("fed", "ves")):
        # It may end in an irregular form, as "gaslit" and "spoonfed" do.
        for cut in range(2, len(form) - 2):
            if form[cut:] in exceptions:
                lemmas += [form[:cut] + base for base in exceptions[form[cut:]]]
    return lemmas
