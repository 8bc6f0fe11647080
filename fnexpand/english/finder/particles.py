"""Where the rest of a verb may lie: "call off the wedding", "call the wedding off"."""

from collections.abc import Iterator, Sequence

from fnexpand.english.finder.slots import ARTICLES
from fnexpand.english.finder.words import Word

#: Seldom a preposition after a verb that is known to take it.
ADVERBIAL = frozenset(
    {"up", "down", "out", "off", "away", "back", "apart", "aside", "together", "forth", "forward"}
)
PARTICLES = ADVERBIAL | {
    *("in", "on", "over", "through", "about", "around", "round", "along", "across", "by"),
    *("under", "ahead", "behind"),
}
_PLACES = frozenset({"to", "into", "onto", "toward", "towards", "from", "past", "there", "here"})
_POSSESSIVES = frozenset({"my", "your", "his", "its", "our", "their"})
_IN_OBJECT = frozenset({"DET", "PRON", "ADJ", "NOUN", "PROPN", "NUM"})
_OPENS_OBJECT = _IN_OBJECT | {"SYM", "CODE"}
_LONGEST_OBJECT = 6
_FARTHEST_PARTICLE = 15


def continuations(words: Sequence[Word], verb: int) -> Iterator[int]:
    """The place after the verb, then each after a possible object, then the parser's choice."""
    at = verb + 1
    yield at
    while at - verb <= _LONGEST_OBJECT and _in_object(words[at], words[at - 1]):
        at += 1
        yield at
    if at == verb + 1 and words[at].pos != "ADV":
        return
    for far in range(at, min(verb + _FARTHEST_PARTICLE, len(words))):
        word = words[far]
        attached = word.dep in ("prep", "prt") and _depends_on(word, words[verb])
        if word.opens_sentence or (attached and word.dep == "prep" and word.text != "of"):
            return
        if far > at and attached and word.dep == "prt":
            yield far


def is_marked_particle(words: Sequence[Word], verb: int, at: int) -> bool:
    """Whether the pipeline itself takes the word for this verb's particle."""
    word = words[at]
    if word.dep == "prt":
        return _depends_on(word, words[verb]) or at == verb + 1
    return word.tag == "RP" and (not word.dep or _depends_on(word, words[verb]))


def may_be_particle(words: Sequence[Word], verb: int, at: int, *, known: bool = True) -> bool:
    """Whether the word can be the particle of a verb that a dictionary lists with it.

    "Ran down the street" should not make a new unit, so only a `known` verb overrules the tagger.
    """
    if is_marked_particle(words, verb, at):
        return True
    word, after = words[at], words[at + 1]
    text = word.text.lower()
    if at == verb + 1 and (text == "out" or (known and text in ADVERBIAL)):
        return True
    has_object = after.pos in _OPENS_OBJECT or after.tag in ("VBG", "``") or after.text == "of"
    return not has_object or (text in ADVERBIAL and word.tag == "RB" and after.text != "of")


def is_part_of_phrase(words: Sequence[Word], at: int) -> bool:
    """Whether a would-be particle belongs to its neighbour: "its back", "over 50"."""
    before, word, after = words[at - 1 : at + 2]
    if word.text == "back" and (before.text in ARTICLES or before.text in _POSSESSIVES):
        return True
    return word.text in ("over", "about", "around", "under") and after.pos in ("NUM", "SYM")


def gives_direction(words: Sequence[Word], verb: int, at: int) -> bool:
    """Whether a verb of motion would have the word as a direction: "moseyed down to the pier"."""
    if at > verb + 1 or words[verb].tag == "VBN":
        return False
    after = words[at + 1]
    path = after.pos == "DET" and words[at].text in ("down", "along", "across", "through")
    return path or after.text in _PLACES


def _in_object(word: Word, before: Word) -> bool:
    if word.opens_sentence:
        return False
    modifies = word.pos == "VERB" and before.pos == "DET"
    return word.pos in _IN_OBJECT or word.tag == "POS" or modifies or "-" in word.text[1:-1]


def _depends_on(word: Word, head: Word) -> bool:
    return head.first <= word.head <= head.last
