"""Words that are only a piece of something: a contraction, a measure, an idiom, a Latin name."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.finder.neologisms import is_compound
from fnexpand.english.finder.particles import ADVERBIAL
from fnexpand.english.finder.words import Word
from fnexpand.english.stems import stems
from fnexpand.english.usage import usage

_DOMAINS = ("com", "org", "edu", "gov")
_FIGURE = re.compile(r"\d+[.,]\d")
_LONGEST_LABEL = 4
_APOSTROPHES = ("'", "’")
#: A compound is literal if it is of the same kind as one of this many senses of its head.
_USUAL_SENSES = 3


def is_fragment(words: Sequence[Word], at: int, pos: str, dictionary: Dictionary) -> bool:
    """Whether a word that is read as this part of speech has no meaning of its own here."""
    before, word, after = words[at - 1 : at + 2]
    if after.text.isalpha() and after.start == word.end:
        return True
    if after.text in _APOSTROPHES and words[at + 2].text == "t":
        return True
    # An address in a text that was cut into tokens: "example . com".
    if (after.text == "." and words[at + 2].text in _DOMAINS) or (
        before.text == "." and word.text in _DOMAINS
    ):
        return True
    # The label of a figure in a table: "Revs 1.1 billion".
    if word.text.istitle() and len(word.text) <= _LONGEST_LABEL and _FIGURE.match(after.text):
        return dictionary.frequency(word.text.lower().removesuffix("s"), "n") <= 1
    previous, form = before.text.lower(), word.text.lower()
    # A measure that is also written solid, as "per cent" is.
    measure = words[at - 2].pos == "NUM" and (before.pos == "ADP" or previous == "per")
    if measure and dictionary.has(previous + form, "n"):
        return True
    if (before.pos == "ADP" or pos == "adv") and dictionary.has(f"{previous} {form}", "adv"):
        return True
    if pos == "v":
        return False
    # "A sell off".
    if pos == "n" and after.text in ADVERBIAL and dictionary.has(f"{form} {after.text}", "v"):
        return dictionary.has(f"{form}-{after.text}", "n") or dictionary.has(form + after.text, "n")
    modifies = pos == "n" and after.pos in ("NOUN", "PROPN", "VERB")
    return _in_idiom(words, at, dictionary) or (
        modifies and _is_opaque(form, after.text.lower(), dictionary)
    )


def is_unlisted_fragment(words: Sequence[Word], at: int, dictionary: Dictionary) -> bool:
    """For a word that no dictionary has: "wanna go", "ad hoc", "Lactobacillus casei"."""
    before, word, after = words[at - 1 : at + 2]
    if word.pos == "VERB" and after.tag == "VB":
        return True
    if dictionary.has_any(f"{before.text} {word.text}".lower()):
        return True
    if not before.text.istitle():
        return False
    if len(before.text) == 2 and before.text[1] == ".":
        return True
    if before.pos != "PROPN" or word.dep == "dobj" or word.tag == "NNS":
        return False
    strange = word.pos == "NOUN" and word.text.isalpha() and not usage(word.text).frequency
    return word.pos == "PROPN" or (strange and not is_compound(word.text, dictionary))


def _in_idiom(words: Sequence[Word], at: int, dictionary: Dictionary) -> bool:
    """WordNet's verbs and adverbs of several words: "take advantage", "back and forth"."""
    before, form = words[at - 1], words[at].text.lower()
    verb = words[at - 2] if before.pos == "ADJ" else before
    if verb.pos == "VERB" and words[at].pos != "ADV":
        lemma = dictionary.lemma(verb.text.lower(), "v")
        if dictionary.has(f"{lemma} {form}", "v"):
            return True
    if before.pos in ("DET", "CCONJ", "ADP"):
        three = f"{words[at - 2].text} {before.text} {form}".lower()
        return dictionary.has(three, "adv")
    return words[at + 1].pos in ("ADP", "ADV") and _is_fixed(form, words[at + 1].text, dictionary)


def _is_fixed(form: str, following: str, dictionary: Dictionary) -> bool:
    pair = f"{form} {following}"
    return dictionary.has(pair, "adv") or dictionary.has(pair.replace(" ", "-"), "a")


@lru_cache(maxsize=10_000)
def _is_opaque(modifier: str, form: str, dictionary: Dictionary) -> bool:
    """Whether WordNet has a compound that is no kind of its head, as "couch potato" is not."""
    wordnet = dictionary.wordnet
    head = (form.endswith("s") and dictionary.lemma(form, "n")) or form
    senses = wordnet.senses(f"{modifier} {head}.n") or wordnet.senses(f"{modifier} {form}.n")
    if not senses:
        return False
    kinds = {wordnet.fields[sense.id] for sense in wordnet.senses(f"{head}.n")[:_USUAL_SENSES]}
    return not any(
        sense.proper
        or wordnet.fields[sense.id] in kinds
        or set(stems(head)) & set(stems(sense.gloss))
        for sense in senses
    )
