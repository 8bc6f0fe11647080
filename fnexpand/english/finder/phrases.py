"""Units of several words, and a glossary's terms, matched in any inflection and spelling."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from fnexpand.english.finder.words import CODE, Word
from fnexpand.english.lemmas import possible_lemmas
from fnexpand.english.spellings import normalise, spelling_key
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.wordnet import WordNet

_PIECE = re.compile(r"'s\b|\w+|[^\w\s-]")
# Words that stand for each other inside a phrase: "bide its time", "avail oneself".
_STANDS_FOR = {
    **dict.fromkeys(["my", "your", "his", "her", "our", "their"], "its"),
    **dict.fromkeys(["myself", "yourself", "himself", "herself", "itself"], "oneself"),
    **dict.fromkeys(["ourselves", "yourselves", "themselves"], "oneself"),
    "an": "a",
    "'s": "be",
    "'re": "be",
    "'m": "be",
    "'ve": "have",
}
_POSSESSOR = re.compile(r"\(?\b(?:some)?one's\b\)?")


class Phrase(NamedTuple):
    lu: str
    pos: str
    known: bool
    definition: str = ""


class Phrases:
    """Phrases by their letters alone, so that hyphens and spaces between words do not matter."""

    def __init__(self, written: Iterable[tuple[str, Phrase]], wordnet: WordNet) -> None:
        """Each phrase comes with the name under which it is written in a text."""
        self._wordnet = wordnet
        # The beginnings of phrases are keys too, with an empty list.
        self._phrases: dict[str, list[Phrase]] = {}
        for name, phrase in written:
            pieces = _PIECE.findall(lemma(_POSSESSOR.sub("its", normalise(name))))
            if pieces:
                for key in accumulate(map(spelling_key, pieces)):
                    self._phrases.setdefault(key, [])
                self._phrases[key].append(phrase)
        self._openings = lru_cache(50_000)(self._opening_keys)

    def opens(self, word: Word) -> bool:
        return bool(self._openings(word.text))

    def matches(
        self, words: Sequence[Word], at: int, rest: int | None = None
    ) -> list[tuple[int, Phrase]]:
        """The phrases that start at a word, each with the place after its end, the longest first.

        With `rest`, the phrase goes on from there after its first word.
        """
        paths = self._openings(words[at].text) if words[at].pos != CODE else None
        if not paths:
            return []
        phrases, end = self._phrases, rest or at + 1
        found: list[tuple[int, Phrase]] = []
        while paths:
            following = _keys(words[end].text, self._wordnet) if words[end].pos != CODE else ()
            longer = []
            for key, inflected in paths:
                for phrase in phrases[key]:
                    if inflected in ("", phrase.pos):
                        found.append((end, phrase))
                for more, pos in following:
                    # At most one word of a phrase is inflected.
                    if key + more in phrases and not (inflected and pos):
                        longer.append((key + more, inflected or pos))
            paths, end = longer, end + 1
        return sorted(found, key=itemgetter(0), reverse=True) if found else found

    def _opening_keys(self, text: str) -> list[tuple[str, str]]:
        return [(key, pos) for key, pos in _keys(text, self._wordnet) if key in self._phrases]


@lru_cache(maxsize=50_000)
def _keys(text: str, wordnet: WordNet) -> tuple[tuple[str, str], ...]:
    """What a word may stand for, each with the part of speech that it is then inflected as."""
    form = normalise(text).lower()
    if not (own := spelling_key(form)):
        return ()
    keys = [(own, "")]
    if form in _STANDS_FOR:
        keys.append((_STANDS_FOR[form], ""))
    for pos in ("n", "v"):
        for base in possible_lemmas(form, pos, wordnet)[1:]:
            keys.append((spelling_key(base), pos))
    return tuple(dict.fromkeys(keys))
