"""What only looks like a new word: a cry, a numeral, a misspelling, a dash typed as a hyphen."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from spacy.lang.en.lex_attrs import like_num
from spacy.lang.en.stop_words import STOP_WORDS

from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.finder.neologisms import is_compound
from fnexpand.english.finder.particles import PARTICLES
from fnexpand.english.usage import usage
from fnexpand.records import PARTS_OF_SPEECH

_UNSPEAKABLE = re.compile(r"^[^aeiouy]+$|(.)\1\1|^(..)\2\2|^(h.)\3|[^aeiouy-]{6}")
_ROMAN = re.compile(r"m{0,3}(c[md]|d?c{0,3})(x[cl]|l?x{0,3})(i[xv]|v?i{0,3})")
#: The shortest misspelling with a letter lost, added or moved; with another vowel; with any other
#: letter. Shorter new words are too often a slip away from old ones: "hangry", "snarfed".
_SHORTEST_SLIP, _SHORTEST_VOWEL_SLIP, _SHORTEST_LETTER_SLIP = 6, 7, 10
#: A word is written at least e to this power times as often as a misspelling of it.
_COMMON_SLIP, _RARE_SLIP = 2, 4


def is_noise(lemma: str, pos: str, dictionary: Dictionary) -> bool:
    """Whether a short or unlisted lemma is no word."""
    if _UNSPEAKABLE.search(lemma) or (_ROMAN.fullmatch(lemma) and not dictionary.has(lemma, "v")):
        return True
    first, *others = lemma.split("-")
    if not others:
        return "'" in lemma and not dictionary.has_any(lemma)
    last = others[-1]
    if [first] == others or any(map(like_num, others)):
        return True
    if len(first) > 3 and dictionary.is_only_a_name(first, "n"):
        return True
    if any(usage(part).capitals > 1 and not dictionary.is_common(part) for part in (first, last)):
        return True
    # "Newly-formed" is a phrase, whoever wrote it with a hyphen.
    if first.endswith("ly") and dictionary.has(first, "adv"):
        return True
    dangles = last in STOP_WORDS and last not in PARTICLES and len(others) == 1
    return dangles and not any(dictionary.frequency(last, pos) > 1 for pos in ("n", "v", "a"))


def is_misspelling(form: str, lemma: str, dictionary: Dictionary) -> bool:
    """Whether a form that the dictionary lacks is a slip away from a far more frequent word."""
    if len(form) < _SHORTEST_SLIP or len(lemma) < _SHORTEST_SLIP - 1 or not form.isalpha():
        return False
    frequency = max(usage(form).frequency, 1)
    meant = any(
        dictionary.lemma(word, pos)
        for word, rarity in _slips(form, min(len(lemma), len(form)))
        if usage(word).frequency >= frequency + rarity
        for pos in PARTS_OF_SPEECH
    )
    return meant and not is_compound(form, dictionary, shortest_tail=4)


def _slips(form: str, length: int) -> Iterator[tuple[str, int]]:
    """The forms a slip away, with the slip's rarity. The lemma is the first `length` letters.

    A change of its first or last letter rather makes a new word: "vlog", "influencer".
    """
    for at in range(1, length):
        yield from ((form[:at] + lost + form[at:], _RARE_SLIP) for lost in ascii_lowercase)
    for at in range(1, length - 1):
        before, letter, after = form[:at], form[at], form[at + 1 :]
        yield before + after[0] + letter + after[1:], _COMMON_SLIP
        yield before + letter * 2 + after, _COMMON_SLIP
        yield before + after, _COMMON_SLIP if letter == after[0] else _RARE_SLIP
        if length >= _SHORTEST_VOWEL_SLIP and letter in "aeiou":
            yield from ((before + vowel + after, _COMMON_SLIP) for vowel in "aeiou")
        if length >= _SHORTEST_LETTER_SLIP:
            yield from ((before + other + after, _RARE_SLIP) for other in ascii_lowercase)
