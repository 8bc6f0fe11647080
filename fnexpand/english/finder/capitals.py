"""Telling a name from a word that owes its capital to its place, a headline or emphasis."""

from collections.abc import Sequence

from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.finder.neologisms import COMMON_NOUN, is_compound
from fnexpand.english.finder.slots import Slot, opens
from fnexpand.english.finder.words import Word

_SHORTEST_HEADLINE = 4
_LONGEST_HEADLINE = 20
_NEARBY = 200
#: A headline leaves words up to this length in lower case.
_MINOR_WORD = 4


def may_be_no_name(words: Sequence[Word], at: int) -> bool:
    """A quick test that spares most names a look-up."""
    word = words[at]
    if word.pos != "PROPN" or opens(words, at) or word.text.isupper():
        return True
    return words[at - 1].text == "the" or _in_headline(words, at)


def is_name(
    words: Sequence[Word], at: int, lemma: str, pos: str, slot: Slot, dictionary: Dictionary
) -> bool:
    """Whether a capitalised word is a name, though it could be read as this lemma."""
    before, word, after = words[at - 1 : at + 2]
    form, opening = word.text.lower(), opens(words, at)
    if pos == "v" and slot is Slot.VERB:
        return not dictionary.has(lemma, pos) and word.text.isupper()
    if pos == "n" and dictionary.names_something(lemma):
        return True
    alone = not (_tagged_name(before) or _tagged_name(after))
    if not dictionary.has(lemma, pos):
        return not (opening and alone and _is_new_word(words, at, pos, dictionary))
    if word.pos != "PROPN":
        if pos == "v":
            return not opening and before.pos == "ADP" and word.text.istitle()  # "to Reading"
        return not (opening or alone or pos == "adv")
    if pos == "v" and lemma != form:
        return not (_in_headline(words, at) or (opening and form.endswith("ing") and alone))
    if pos == "v" and opening:
        # "Install Python", but not "Sue Smith" or "Pierce said".
        return len(form) <= _MINOR_WORD or dictionary.has(form, "n") or after.pos in ("VERB", "AUX")
    if not opening:
        # "the Government", but not "the Guardian".
        return not (alone and before.text == "the" and dictionary.in_lexicon(lemma, pos))
    plural = lemma != form and (word.tag == "NNPS" or after.tag == "VBP" or form.endswith("ers"))
    return _tagged_name(after) or not (plural or pos == "adv" or COMMON_NOUN.search(form))


def _is_new_word(words: Sequence[Word], at: int, pos: str, dictionary: Dictionary) -> bool:
    """Most unknown words that open a sentence are names, so this takes some evidence."""
    word = words[at]
    form = word.text.lower()
    if word.text.isupper():
        return False
    if COMMON_NOUN.search(form):
        return True
    if word.tag == "NNS" and (words[at + 1].tag == "VBP" or is_compound(form, dictionary)):
        return True
    inflected = form.endswith(("ed", "ing"))
    if pos != "n" and is_compound(form, dictionary) and (pos != "a" or inflected or "-" in form):
        return True
    if word.pos == "ADV" and form.endswith("ly"):
        return dictionary.has(form[:-2], "a")
    near = [other.text for other in words[max(at - _NEARBY, 0) : at + _NEARBY]]
    return near.count(form) >= near.count(word.text)


def _tagged_name(word: Word) -> bool:
    return word.pos == "PROPN" and word.text[0].isupper()


def _in_headline(words: Sequence[Word], at: int) -> bool:
    """Whether a sentence has a capital on each of its words, minor ones aside."""
    length = 0
    for step in (1, -1):
        place = at + (step > 0)
        while not words[place].opens_sentence:
            text = words[place].text
            length += 1
            if (len(text) > _MINOR_WORD and text.islower()) or length > _LONGEST_HEADLINE:
                return False
            if text.islower() and words[place].pos in ("VERB", "AUX", "NOUN"):
                return False
            place += step
    return length + 1 >= _SHORTEST_HEADLINE
