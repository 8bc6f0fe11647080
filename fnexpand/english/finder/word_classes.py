"""The part of speech of a word on which the tagger and the dictionary may disagree."""

import re

from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.finder.neologisms import could_be, is_prefixed_verb
from fnexpand.english.finder.slots import Slot
from fnexpand.records import PARTS_OF_SPEECH

WORD_CLASS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "adv"}
#: A word that the tagger takes for a name is this many times likelier to be a noun.
_NOUN_BIAS = 10
_FREE = (Slot.OPEN, Slot.PREDICATE)
_ONLY_ADJECTIVE = re.compile(r"(?:less|ous|[ai]ble|ful)$|-\w+[^e]ed$")
#: The tagger is doubted where another part of speech is this many times as frequent.
_DOUBT = 6
#: What the tagger mistakes each part of speech for, and where that other one can stand.
_RIVALS = {"n": "v", "v": "n"}
_SLOTS = {"n": (Slot.NOUN, Slot.MODIFIER, Slot.UNIT, Slot.OPEN), "v": (Slot.PREDICATE,)}


def word_class(form: str, upos: str, tag: str, slot: Slot, dictionary: Dictionary) -> str:
    """`n`, `v`, `a` or `adv` for a lower-case form that the tagger gave `upos` and `tag`."""
    tagged = WORD_CLASS.get(upos, "n")
    lemmas = {pos: dictionary.lemma(form, pos) for pos in PARTS_OF_SPEECH}
    counts = {pos: dictionary.frequency(lemma, pos) for pos, lemma in lemmas.items() if lemma}
    participle = form.endswith(("ed", "ing")) or tag in ("VBN", "VBG")
    # "To" is as often a preposition: "journeys to remote places".
    if slot is Slot.AFTER_TO and ("v" in counts or not counts):
        slot = Slot.VERB
    if slot is Slot.VERB and tagged != "adv":
        if "adv" in counts and "v" not in counts and "n" not in counts:
            return "adv"
        return tagged if tagged in counts and upos in ("NOUN", "ADJ") else "v"
    if "-" in form and upos == "ADP" and not counts:
        return "a"
    if "-" in form and slot in (Slot.MODIFIER, Slot.NOUN):
        if slot is Slot.NOUN:
            describes = tagged == "a" or _ONLY_ADJECTIVE.search(form)
            return "a" if describes and "n" not in counts else "n"
        return "n" if list(counts) == ["n"] else "a"
    if tagged == "v" and participle and dictionary.has(form, "a"):
        return "a" if _is_adjectival(form, lemmas["v"], slot, dictionary) else "v"
    if tagged in counts and (upos != "PROPN" or slot is Slot.NOUN):
        # In capitals, "POSSIBLE SALE" is tagged as two nouns.
        adjective = lemmas["a"] == form and counts["a"] >= _DOUBT**2 * counts[tagged]
        if tagged == "n" and adjective and slot is not Slot.NOUN:
            return "a"
        rival = likelier_class(form, tagged, dictionary)
        return rival if slot in _SLOTS.get(rival, ()) else tagged
    if not counts:
        if participle and tagged == "n" and slot in _FREE and not form.endswith("eed"):
            return "v"
        if tagged == "v" and slot in (Slot.MODIFIER, Slot.NOUN):
            return "a" if participle and slot is Slot.MODIFIER else "n"
        if slot in _FREE and is_prefixed_verb(form, dictionary):
            return "v"
        if tagged == "n" and _ONLY_ADJECTIVE.search(form):
            return "a"
        return tagged if could_be(form, tagged, dictionary) else "n"
    # A word in a new part of speech, as in "was ghosted" and "the asks".
    if tagged == "v" and participle and not dictionary.has_any(form):
        return "v"
    if upos == "NOUN" and slot is Slot.NOUN and not participle and lemmas["a"] != form:
        return "n"
    if upos == "PROPN" and "n" in counts:
        counts["n"] *= 1 if lemmas["n"] != form else _NOUN_BIAS
    return max(counts, key=counts.__getitem__)


def likelier_class(form: str, pos: str, dictionary: Dictionary) -> str:
    """The part of speech that a form has far more often than this one, if the lexicon lacks it."""
    lemma, rival = dictionary.lemma(form, pos) or form, _RIVALS.get(pos)
    if not rival or dictionary.in_lexicon(lemma, pos) or form.endswith(("ed", "ing")):
        return ""
    frequency = dictionary.frequency(dictionary.lemma(form, rival) or form, rival)
    return rival if frequency >= _DOUBT * max(dictionary.frequency(lemma, pos), 1) else ""


def _is_adjectival(form: str, verb: str | None, slot: Slot, dictionary: Dictionary) -> bool:
    """A participle that is also an adjective is read as the one that the lexicon has."""
    adjective_known = dictionary.in_lexicon(form, "a")
    if verb is None:
        return True
    if slot is Slot.MODIFIER:
        return adjective_known or not dictionary.in_lexicon(verb, "v")
    return slot is Slot.STATE and adjective_known and not dictionary.in_lexicon(verb, "v")
