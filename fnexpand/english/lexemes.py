"""The words of a unit's name, each with its part of speech, as FrameNet lists them."""

from typing import NamedTuple

from fnexpand.english.finder.particles import PARTICLES
from fnexpand.english.finder.slots import ARTICLES
from fnexpand.lexicon.names import lemma, part_of_speech
from fnexpand.lexicon.wordnet import WordNet

_PREPOSITIONS = (
    "about above across after against along among around as at before behind below beside between "
    "beyond by during for from in inside into of off on onto out outside over per through to "
    "toward towards under up upon with within without"
)
_PRONOUNS = "it me one's oneself somebody someone someone's something"
#: WordNet lacks these, or has a rare noun of the same spelling.
_CLOSED = {
    **dict.fromkeys(_PREPOSITIONS.split(), "prep"),
    **dict.fromkeys(_PRONOUNS.split(), "pron"),
    **dict.fromkeys(("and", "or", "nor", "but"), "c"),
    **dict.fromkeys(ARTICLES, "art"),
}


class Lexeme(NamedTuple):
    """`separable` says that other words may come before this one: "call it off"."""

    word: str
    pos: str
    head: bool
    separable: bool


def lexemes(name: str, wordnet: WordNet) -> list[Lexeme]:
    """The only word of a name is not marked as its head."""
    words, pos = lemma(name).split(), part_of_speech(name)
    if len(words) == 1:
        return [Lexeme(words[0], pos, False, False)]
    head = _head(words, pos)
    listed = []
    for at, word in enumerate(words):
        # Before a noun it is a preposition, as in "set on fire", unlike in "put up with".
        ends = at + 1 == len(words) or _CLOSED.get(words[at + 1]) == "prep"
        particle = at == head + 1 and word in PARTICLES and ends and pos != "prep"
        if at == head and (pos == "v" or word not in _CLOSED):
            own = "v" if pos == "idio" else pos
        elif particle:
            own = "adv"
        else:
            before_noun = at + 1 < len(words) and pos != "a"
            own = _CLOSED.get(word) or _open_class(word, wordnet, before_noun)
        listed.append(Lexeme(word, own, at == head, particle and pos == "v"))
    return listed


def _head(words: list[str], pos: str) -> int:
    """A verb or a leading preposition; else the word before a preposition; else the last."""
    if pos in ("v", "idio") or (pos != "n" and _CLOSED.get(words[0]) == "prep"):
        return 0
    for at, word in enumerate(words[1:]):
        if _CLOSED.get(word) == "prep" or word in PARTICLES:
            return at + (pos == "prep")
    return len(words) - 1


def _open_class(word: str, wordnet: WordNet, before_noun: bool) -> str:
    """The most frequent that can stand there. A word that WordNet lacks is taken for a noun."""
    possible = ("n", "a") if before_noun else ("n", "a", "adv")
    counts = {p: sum(s.count + 1 for s in wordnet.senses(f"{word}.{p}")) for p in possible}
    if not any(counts.values()) and f"{word}.v" in wordnet:
        return "v"
    return max(counts, key=counts.__getitem__)
