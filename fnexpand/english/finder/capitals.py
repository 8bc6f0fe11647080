"""Telling names from words where capitals mislead: in openings, headlines and lower-case text."""

from collections.abc import Callable, Sequence

from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.finder.neologisms import COMMON_NOUN, is_compound
from fnexpand.english.finder.slots import Slot, opens
from fnexpand.english.finder.words import Word
from fnexpand.english.usage import usage

_SHORTEST_HEADLINE = 4
_LONGEST_HEADLINE = 20
_NEARBY = 200
#: A headline leaves words up to this length in lower case.
_MINOR_WORD = 4
#: The log odds of a capital from which a word is mostly a name, and nearly always one.
_MOSTLY, _NEARLY_ALWAYS = 1.0, 2.0
#: A form of this frequency in lower case is a word, as "kimchi" is, whatever the tagger says.
_EVERYDAY = 4
_COMPANIES = frozenset({"inc", "inc.", "corp", "corp.", "co", "co.", "ltd", "ltd.", "plc"})
_TITLES = frozenset({"mr", "mrs", "ms", "dr"})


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
    if pos == "v" and slot in (Slot.VERB, Slot.AFTER_TO):
        return not dictionary.has(lemma, pos) and (word.text.isupper() or _has_capital(word))
    if pos == "n" and dictionary.names_something(lemma):
        return True
    if (
        word.text.istitle()
        and _in_headline(words, at)
        and _is_ordinary(words, at, lemma, dictionary)
    ):
        return False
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


def is_name_in_lower_case(
    words: Sequence[Word], at: int, lemma: str, pos: str, dictionary: Dictionary
) -> bool:
    """Whether a word is a name that the writer gave no capital, as in "with peter weir"."""
    before, word, after = words[at - 1 : at + 2]
    form = word.text
    if not form.islower() or (pos == "v" and lemma != form and form.endswith(("ed", "ing"))):
        return False
    if (words[at - 2] if before.text == "." else before).text.rstrip(".") in _TITLES:
        return True
    used, tagged = usage(form), word.pos == "PROPN"
    if dictionary.has(lemma, pos):
        if not used.capitals or pos == "adv":
            return False
        if _beside(words, at, _is_bare_name, dictionary):
            return True
        suspect = used.capitals >= _NEARLY_ALWAYS and tagged
        return not _is_determined(words, at) and (suspect or _lacks_capitals(words, at, dictionary))
    if used.capitals:
        return True
    if pos == "adv" or used.frequency >= _EVERYDAY:
        return False
    # A title stands beside a name too: "co-director peter lord".
    if _beside(words, at, _is_bare_name, dictionary):
        return not is_compound(form, dictionary, shortest_tail=5)
    strange = _is_strange(word, dictionary)
    if strange and _beside(words, at, _is_strange, dictionary):
        return True
    suspect = tagged or after.tag == "POS" or (strange and pos != "v" and lemma == form)
    return suspect and not _is_determined(words, at) and _lacks_capitals(words, at, dictionary)


def _beside(
    words: Sequence[Word], at: int, test: Callable[[Word, Dictionary], bool], dictionary: Dictionary
) -> bool:
    return test(words[at - 1], dictionary) or test(words[at + 1], dictionary)


def _is_ordinary(words: Sequence[Word], at: int, lemma: str, dictionary: Dictionary) -> bool:
    """Whether a word would have no capital outside a headline, so far as can be told."""
    before, form, after = (word.text.lower() for word in words[at - 1 : at + 2])
    used = usage(form)
    if (used.capitals and usage(lemma).capitals) or after in _COMPANIES:
        return False
    pairs = (
        dictionary.is_only_a_name(pair, "n") for pair in (f"{before} {form}", f"{form} {after}")
    )
    if any(pairs) or before.rstrip(".") in _TITLES:
        return False
    if dictionary.has_any(lemma):
        return dictionary.is_common(lemma)
    return used.frequency >= _EVERYDAY or (
        lemma != form and is_compound(form, dictionary, shortest_tail=4)
    )


def _has_capital(word: Word) -> bool:
    return usage(word.text.lower()).capitals >= _MOSTLY


def _is_bare_name(word: Word, dictionary: Dictionary) -> bool:
    """Whether a word in lower case is above all a name. An adjective such as "french" is not."""
    capitals = usage(word.text).capitals
    if capitals < _MOSTLY or word.pos not in ("NOUN", "PROPN", "ADJ", "X"):
        return False
    if dictionary.has(word.text, "a"):
        return False
    return word.pos == "PROPN" or not dictionary.is_common(word.text)


def _is_strange(word: Word, dictionary: Dictionary) -> bool:
    """Two such words in a row are a name or another language."""
    form = word.text
    if not (form.isalpha() and form.islower() and len(form) > 3) or usage(form).frequency:
        return False
    return not (dictionary.has_any(form) or is_compound(form, dictionary))


def _is_determined(words: Sequence[Word], at: int) -> bool:
    before = words[at - 2] if words[at - 1].pos == "ADJ" else words[at - 1]
    return before.pos in ("DET", "NUM") or before.tag == "PRP$"


def _lacks_capitals(words: Sequence[Word], at: int, dictionary: Dictionary) -> bool:
    """Whether the sentence has no capital inside it, and lacks one where it is due."""
    start, end = at, at + 1
    while not words[start].opens_sentence and at - start < _NEARBY:
        start -= 1
    while not words[end].opens_sentence and end - at < _NEARBY:
        end += 1
    first, *others = (word for word in words[start:end] if word.text[0].isalpha())
    if any(word.text[0].isupper() for word in others):
        return False
    return first.text.islower() or any(
        _is_bare_name(word, dictionary) for word in others if word is not words[at]
    )


def _is_new_word(words: Sequence[Word], at: int, pos: str, dictionary: Dictionary) -> bool:
    """Most unknown words that open a sentence are names, so this takes some evidence."""
    word = words[at]
    form = word.text.lower()
    if word.text.isupper() or _has_capital(word):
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
