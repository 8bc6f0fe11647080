"""What a word's neighbours say about it, for the words on which the tagger cannot be trusted."""

from collections.abc import Sequence
from enum import Enum, auto

from fnexpand.text.lemmas import Dictionary
from fnexpand.text.words import Word

_SUBJECTS = frozenset({"i", "we", "he", "she", "they"})
_OBJECTS = frozenset({"me", "us", "him", "her", "them", "it", "this", "these"})
_ARTICLES = frozenset({"a", "an", "the"})
_OPENERS = frozenset("\"“‘'(:.!?*•-–—>[") | {"", "``", "--"}
_NOMINAL = ("NOUN", "PROPN")


class Slot(Enum):
    VERB = auto()  # they ... ; will ... ; ... the order
    NOUN = auto()  # the ... is
    MODIFIER = auto()  # a ... man
    UNIT = auto()  # 5 ...
    OPEN = auto()


def slot_of(words: Sequence[Word], at: int) -> Slot:
    before, word, after = words[at - 1 : at + 2]
    previous, following = before.text.lower(), after.text.lower()
    if before.pos == "NUM":
        return Slot.UNIT
    if previous in _ARTICLES or before.tag in ("PRP$", "JJ"):
        return Slot.MODIFIER if after.pos in (*_NOMINAL, "ADJ") else Slot.NOUN
    if previous in _SUBJECTS or before.tag in ("MD", "TO") or previous == "please":
        return Slot.VERB
    takes_object = following in _ARTICLES or following in _OBJECTS or after.tag == "PRP$"
    if takes_object and (word.pos == "VERB" or _opens(words, at) or word.text.endswith("ed")):
        return Slot.VERB
    return Slot.MODIFIER if word.dep == "amod" else Slot.OPEN


def capital_is_no_name(words: Sequence[Word], at: int, pos: str, dictionary: Dictionary) -> bool:
    """Whether a word owes its capital to its place or to emphasis."""
    before, word, after = words[at - 1 : at + 2]
    form = word.text.lower()
    lemma = dictionary.lemma(form, pos, inflected=True)
    opening = _opens(words, at)
    if lemma is None:
        return opening and (pos == "v" or (word.pos != "PROPN" and dictionary.builds(form)))
    if word.pos == "PROPN":
        return opening and not _is_name(after) and (pos != "n" or lemma != form)
    if pos == "n" and dictionary.names_something(lemma):
        return False
    return opening or pos in ("v", "adv") or not (_is_name(before) or _is_name(after))


def _opens(words: Sequence[Word], at: int) -> bool:
    return words[at].opens_sentence or words[at - 1].text in _OPENERS


def _is_name(word: Word) -> bool:
    return word.pos == "PROPN" and word.text[0].isupper()
