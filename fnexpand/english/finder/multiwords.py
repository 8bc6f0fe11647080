"""Whether words that spell a unit of several words are used as that unit."""

from collections.abc import Iterator, Sequence

from fnexpand.english.finder.particles import PARTICLES, continuations, may_be_particle
from fnexpand.english.finder.phrases import Phrase, Phrases
from fnexpand.english.finder.readings import Reading
from fnexpand.english.finder.slots import ARTICLES
from fnexpand.english.finder.words import Word

#: The places of a predicate's words, and what they stand for.
Match = tuple[Sequence[int], Phrase]


def split_matches(
    phrases: Phrases, words: Sequence[Word], at: int, verb: Reading
) -> Iterator[Match]:
    """Verbs whose object stands inside them: "rule arson out", "set the house on fire"."""
    if not phrases.opens(words[at]):
        return
    for rest in continuations(words, at):
        if rest > at + 1 and words[rest].pos in ("ADP", "ADV", "ADJ", "VERB"):
            for end, phrase in phrases.matches(words, at, rest):
                if end > rest and phrase.pos == "v" and fits(words, at, rest, end, phrase, verb):
                    yield (at, *range(rest, end)), phrase


def fits(
    words: Sequence[Word], at: int, rest: int, end: int, phrase: Phrase, first: Reading | None
) -> bool:
    """For the word at `at`, read as `first`, and those from `rest` up to `end`."""
    if phrase.pos != "v":
        return _fits_other(words[at], words[end - 1], words[end], phrase.pos)
    word, last, after = words[at], words[end - 1], words[end]
    if end - rest > 1:
        # "It has to do with us", but not "we have to do something".
        return not (last.tag == "VB" and after.pos in ("DET", "PRON") and after.tag != "WP")
    if not ((first and first.pos == "v") or word.pos == "AUX" or last.pos in ("VERB", "AUX")):
        return False
    if last.text.lower() in PARTICLES or (last.text == "to" and last.pos == "ADP"):
        return may_be_particle(words, at, rest)
    if rest > at + 1:
        return last.pos != "ADP" and after.pos not in ("NOUN", "ADJ")
    # "We made it", but not "we made it our home".
    return last.pos != "PRON" or after.pos not in ("ADJ", "DET", "NOUN", "PRON", "VERB")


def _fits_other(first: Word, last: Word, after: Word, pos: str) -> bool:
    """Against `break-up.n` in "they break up", and `a good.a` in "a good job"."""
    if first.pos == "VERB" and last.pos in ("ADP", "ADV") and pos in ("n", "a"):
        return pos == "a" and first.tag == "VBN"
    if first.text.lower() in ARTICLES and after.pos in ("NOUN", "PROPN"):
        return False
    if pos == "a" and first.pos in ("ADP", "DET"):
        return after.tag != "TO" and after.pos not in ("ADJ", "NOUN")
    return pos != "adv" or not (first.pos == "NOUN" or after.text == "of")
