"""What a word's neighbours say about it, for the words on which the tagger cannot be trusted."""

from collections.abc import Sequence
from enum import Enum, auto

from fnexpand.english.finder.words import Word

ARTICLES = frozenset({"a", "an", "the"})
_SUBJECTS = frozenset({"i", "we", "he", "she", "they"})
_OPENS_OBJECT = ARTICLES | {"me", "us", "him", "her", "them", "it", "this", "these"}
_OPENERS = frozenset("\"“‘'(:.!?*•-–—>[") | {"", "``", "--"}
_NOMINAL = ("NOUN", "PROPN", "ADJ")


class Slot(Enum):
    VERB = auto()  # they _; will _; _ the order
    AFTER_TO = auto()  # to _ places
    PREDICATE = auto()  # the device _ to; turns and _ at
    NOUN = auto()  # the _ is
    MODIFIER = auto()  # a _ man
    STATE = auto()  # is _ in
    UNIT = auto()  # 5 _
    OPEN = auto()


def slot_of(words: Sequence[Word], at: int) -> Slot:
    before, word, after = words[at - 1 : at + 2]
    previous, following = before.text.lower(), after.text.lower()
    if previous in ARTICLES or before.tag in ("PRP$", "JJ"):
        return Slot.MODIFIER if after.pos in _NOMINAL else Slot.NOUN
    if (
        previous in _SUBJECTS
        or before.tag == "MD"
        or previous == "please"
        or (previous == "not" and words[at - 2].text.lower() == "do")
    ):
        return Slot.VERB
    if word.pos == "VERB" and after.tag == "RP":
        return Slot.VERB
    if before.tag == "TO" and after.pos in (*_NOMINAL, "PRON", "DET", "NUM"):
        return Slot.AFTER_TO if after.pos in _NOMINAL else Slot.VERB
    # A capital after a word in lower case rather opens a sentence: "Union defends cutbacks The...".
    new_sentence = after.text.istitle() and word.text.islower()
    if (following in _OPENS_OBJECT or after.tag == "PRP$") and not new_sentence:
        subject = before.pos in ("NOUN", "PROPN") and word.text.endswith("ed")
        if word.pos == "VERB" or subject or opens(words, at):
            return Slot.VERB
    # "Confidence-building measures".
    gerund = word.pos == after.pos == "NOUN" and "-" in word.text and word.text.endswith("ing")
    if word.dep == "amod" or (gerund and before.pos != "AUX"):
        return Slot.MODIFIER
    if before.pos == "NUM":
        return Slot.UNIT
    if word.pos == "NOUN" and word.dep in ("ROOT", "conj") and _may_follow_subject(before, after):
        return Slot.PREDICATE
    stative = word.tag == "VBN" and following != "by" and previous not in ("has", "have", "had")
    return Slot.STATE if stative else Slot.OPEN


def _may_follow_subject(before: Word, after: Word) -> bool:
    complement = after.pos in ("ADP", "DET", "PRON", "ADV", "PART") and after.text != "of"
    return complement and before.pos in ("NOUN", "PROPN", "PRON", "CCONJ", "ADV")


def opens(words: Sequence[Word], at: int) -> bool:
    """Whether any word would have a capital here."""
    return words[at].opens_sentence or words[at - 1].text in _OPENERS
