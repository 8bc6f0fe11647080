"""Units of several words, and a glossary's terms, matched in any inflection and spelling."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from fnexpand.lexicon.names import lemma, part_of_speech
from fnexpand.text.lemmas import possible_lemmas
from fnexpand.text.limits import MAX_NAME
from fnexpand.text.spellings import normalise, spelling_key
from fnexpand.text.words import CODE, Word

_PIECE = re.compile(r"'s\b|\w+|[^\w\s-]")
# Words that stand for each other inside a phrase: "bide its time", "avail oneself".
_STANDS_FOR = {
    **dict.fromkeys(["my", "your", "his", "her", "our", "their"], "its"),
    **dict.fromkeys(["myself", "yourself", "himself", "herself", "itself"], "oneself"),
    **dict.fromkeys(["ourselves", "yourselves", "themselves"], "oneself"),
    **{"an": "a", "'s": "be", "'re": "be", "'m": "be", "'ve": "have"},
}
_POSSESSOR = re.compile(r"\(?\b(?:some)?one's\b\)?")


class Phrase(NamedTuple):
    lu: str
    pos: str
    known: bool
    definition: str = ""


class Phrases:
    """Phrases by their letters alone, so that hyphens and spaces between words do not matter."""

    def __init__(self, written: Iterable[tuple[str, Phrase]]) -> None:
        """Each phrase comes with the name under which it is written in a text."""
        self._phrases: dict[str, list[Phrase]] = defaultdict(list)
        self._beginnings: set[str] = set()
        for name, phrase in written:
            pieces = _PIECE.findall(lemma(_POSSESSOR.sub("its", normalise(name))))
            if pieces:
                *beginnings, whole = accumulate(map(spelling_key, pieces))
                self._beginnings.update(beginnings)
                self._phrases[whole].append(phrase)
        self._openings = lru_cache(50_000)(self._opening_keys)

    def opens(self, word: Word) -> bool:
        return bool(self._openings(word.text))

    def matches(
        self, words: Sequence[Word], at: int, rest: int | None = None
    ) -> list[tuple[int, Phrase]]:
        """The phrases that start at a word, each with the place after its end, the longest first.

        With `rest`, the phrase goes on from there after its first word.
        """
        openings = self._openings(words[at].text)
        if not openings or words[at].pos == CODE:
            return []
        found = (
            match
            for key, inflected in openings
            for match in self._extend(words, rest or at + 1, key, inflected)
        )
        return sorted(found, key=lambda match: -match[0])

    def _opening_keys(self, text: str) -> list[tuple[str, str]]:
        return [k for k in _keys(text) if k[0] in self._beginnings or k[0] in self._phrases]

    def _extend(
        self, words: Sequence[Word], at: int, key: str, inflected: str
    ) -> Iterator[tuple[int, Phrase]]:
        for phrase in self._phrases.get(key, ()):
            if inflected in ("", phrase.pos):
                yield at, phrase
        if key in self._beginnings and words[at].pos != CODE:
            for more, pos in _keys(words[at].text):
                longer = key + more
                if not (pos and inflected) and (
                    longer in self._beginnings or longer in self._phrases
                ):
                    yield from self._extend(words, at + 1, longer, inflected or pos)


def phrase_pos(name: str) -> str:
    """FrameNet's idioms are nearly all verb phrases."""
    return "v" if part_of_speech(name) == "idio" else part_of_speech(name)


@lru_cache(maxsize=50_000)
def _keys(text: str) -> tuple[tuple[str, str], ...]:
    """What a word may stand for, each with the part of speech that it is then inflected as."""
    form = normalise(text).lower()
    if len(form) > MAX_NAME or not spelling_key(form):
        return ()
    keys = [(spelling_key(form), "")]
    if form in _STANDS_FOR:
        keys.append((_STANDS_FOR[form], ""))
    for pos in ("n", "v"):
        keys += [(spelling_key(base), pos) for base in possible_lemmas(form, pos)[1:]]
    return tuple(dict.fromkeys(keys))
