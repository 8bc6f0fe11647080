"""Where the rest of a verb may lie: "call off the wedding", "call the wedding off"."""

from collections.abc import Iterator, Sequence

from fnexpand.text.words import Word

#: Seldom a preposition after a verb that is known to take it.
ADVERBIAL = frozenset(
    {"up", "down", "out", "off", "away", "back", "apart", "aside", "together", "forth", "forward"}
)
PARTICLES = ADVERBIAL | {
    *("in", "on", "over", "through", "about", "around", "round", "along", "across", "by"),
    *("under", "ahead", "behind"),
}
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
    for far in range(at, min(verb + _FARTHEST_PARTICLE, len(words))):
        word = words[far]
        if word.dep == "prep" and word.text != "of" and _depends_on(word, words[verb]):
            return
        if far > at and word.dep == "prt" and _depends_on(word, words[verb]):
            yield far


def is_marked_particle(words: Sequence[Word], verb: int, at: int) -> bool:
    """Whether the pipeline itself takes the word for this verb's particle."""
    word = words[at]
    if word.dep == "prt":
        return _depends_on(word, words[verb]) or at == verb + 1
    return word.tag == "RP" and (not word.dep or _depends_on(word, words[verb]))


def may_be_particle(words: Sequence[Word], verb: int, at: int) -> bool:
    """Whether the word can be the particle of a verb that a dictionary lists with it."""
    if is_marked_particle(words, verb, at):
        return True
    word, after = words[at], words[at + 1]
    adverbial = word.text.lower() in ADVERBIAL
    if adverbial and at == verb + 1:
        return after.text != "of"
    has_object = after.pos in _OPENS_OBJECT or after.tag in ("VBG", "``") or after.text == "of"
    return not has_object or (adverbial and word.dep == "advmod" and _depends_on(word, words[verb]))


def _in_object(word: Word, before: Word) -> bool:
    if word.opens_sentence:
        return False
    modifies = word.pos == "VERB" and before.pos == "DET"
    return word.pos in _IN_OBJECT or word.tag == "POS" or modifies or "-" in word.text[1:-1]


def _depends_on(word: Word, head: Word) -> bool:
    return head.first <= word.head <= head.last
