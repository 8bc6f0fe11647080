"""How often general English uses a lexical unit, estimated from wordfreq's counts of forms."""

from collections import defaultdict
from functools import cache

from fnexpand.english.lemmas import possible_lemmas
from fnexpand.lexicon.names import lemma, part_of_speech
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH

_ENDINGS = {"n": ("s", "es", "ies"), "v": ("s", "es", "ies", "ed", "ied", "ing")}
#: wordfreq puts a phrase near its rarest word, as if that word stood nowhere else.
_IN_THE_PHRASE = 0.1


def per_million(name: str, wordnet: WordNet) -> float:
    """In all of its forms. A form of several units is shared as in WordNet's tagged corpus."""
    # The import takes a while, and only proposing needs it.
    from wordfreq import word_frequency

    word, pos = lemma(name), part_of_speech(name)
    if " " in word or "-" in word:
        return 1e6 * _IN_THE_PHRASE * word_frequency(word, "en")
    stems = (word, word[:-1], word + word[-1:])
    guessed = (stem + ending for stem in stems for ending in _ENDINGS.get(pos, ()))
    forms = {word, *guessed, *_irregular(pos, wordnet).get(word, ())}
    total = 0.0
    for form in sorted(forms):
        if (frequency := word_frequency(form, "en")) and word in possible_lemmas(
            form, pos, wordnet
        ):
            uses = _uses(form, wordnet)
            own = uses.pop(f"{word}.{pos}", 1)
            total += frequency * own / (own + sum(uses.values()))
    return 1e6 * total


def _uses(form: str, wordnet: WordNet) -> dict[str, int]:
    """Each unit that the form may be, with one more than its count."""
    names = (f"{w}.{pos}" for pos in PARTS_OF_SPEECH for w in possible_lemmas(form, pos, wordnet))
    return {n: 1 + sum(sense.count for sense in wordnet.senses(n)) for n in names if n in wordnet}


@cache
def _irregular(pos: str, wordnet: WordNet) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemmas in wordnet.exceptions(pos).items():
        for word in lemmas:
            forms[word].append(form)
    return forms
