"""The predicates of a tagged text, each under the name that a lexicon has or would give it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from fnexpand.files import StrPath
from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.release import Release
from fnexpand.records import Entry, Offsets
from fnexpand.text.lemmas import PARTS_OF_SPEECH
from fnexpand.text.particles import (
    ADVERBIAL,
    PARTICLES,
    continuations,
    is_marked_particle,
    may_be_particle,
)
from fnexpand.text.phrases import Phrase, Phrases, phrase_pos
from fnexpand.text.readings import Reading, WordReader
from fnexpand.text.slots import ARTICLES
from fnexpand.text.words import CODE, Word, offsets_of, words_of

_OPTIONAL_PARTICLE = re.compile(r"(\w+) \((\w+)\)\.v")

#: The places of a predicate's words, and what they stand for.
_Match = tuple[Sequence[int], Phrase]


class Predicate(NamedTuple):
    """One occurrence. A known one has the lexicon's plain name, and only a term has a definition."""

    lu: str
    known: bool
    tokens: tuple[int, ...]
    offsets: Offsets
    definition: str = ""


def known_names(
    framenet: StrPath | None = None, expansion: StrPath | None = None
) -> frozenset[str]:
    """The names, as written, of a release's units and of an expansion's accepted ones."""
    names = {unit.name for unit in Release(framenet_root(framenet)).units}
    if expansion is not None:
        added = Release(framenet_root(expansion)).units
        names |= {unit.name for unit in added if unit.status == "Accepted"}
    return frozenset(names)


class PredicateFinder:
    """Finds nouns, verbs, adjectives and adverbs. It needs a tagger, and is helped by a parser."""

    def __init__(
        self,
        known: Iterable[str],
        *,
        pos: Iterable[str] = PARTS_OF_SPEECH,
        terms: Iterable[Entry] = (),
    ) -> None:
        names = sorted(known)
        self._pos = frozenset(pos)
        self._reader = WordReader(names)
        self._phrases = Phrases(
            (name, Phrase(plain_name(name), phrase_pos(name), True))
            for name in names
            if " " in name or "-" in name
        )
        # FrameNet files "farm out" as `farm (out).v`, whose plain name is `farm.v`.
        self._filed_as = {
            f"{match[1]} {match[2]}.v": plain_name(match[0])
            for match in map(_OPTIONAL_PARTICLE.fullmatch, names)
            if match
        }
        glossary = [(entry.lu, self._term(entry)) for entry in terms]
        self._terms = Phrases(glossary) if glossary else None

    def find(self, doc: Doc) -> list[Predicate]:
        """The predicates in the order of the text. No token is in two of them."""
        words = words_of(doc)
        taken: set[int] = set()
        found = []
        for places, phrase in self._matches(words, taken):
            if taken.isdisjoint(places):
                taken.update(places)
                if phrase.pos in self._pos:
                    tokens = [
                        t for at in places for t in range(words[at].first, words[at].last + 1)
                    ]
                    offsets = offsets_of(words, places)
                    found.append(
                        Predicate(
                            phrase.lu, phrase.known, tuple(tokens), offsets, phrase.definition
                        )
                    )
        return sorted(found, key=lambda predicate: predicate.tokens)

    def _term(self, entry: Entry) -> Phrase:
        known = self._reader.spellings.known_name(entry.lu)
        return Phrase(known or entry.lu, phrase_pos(entry.lu), bool(known), entry.definition)

    def _matches(self, words: Sequence[Word], taken: set[int]) -> Iterator[_Match]:
        """Every candidate, in order of precedence: terms, then from left to right."""
        if self._terms:
            terms = self._term_matches(self._terms, words)
            yield from sorted(terms, key=lambda match: -len(match[0]))
        for at in range(1, len(words) - 1):
            if at in taken:
                continue
            reading = self._reader.read(words, at)
            for end, phrase in self._phrases.matches(words, at):
                if end > at + 1 and _fits(words, at, at + 1, end, phrase, reading):
                    yield range(at, end), phrase
            if reading and reading.pos == "v" and at not in taken:
                yield from _split_matches(self._phrases, words, at, reading)
                yield from self._particle_verbs(words, at, reading)
            if reading:
                yield (at,), Phrase(reading.lu, reading.pos, reading.known)

    def _term_matches(self, terms: Phrases, words: Sequence[Word]) -> Iterator[_Match]:
        for at in range(1, len(words) - 1):
            matches = terms.matches(words, at)
            reading = self._reader.read(words, at)
            # Of `bug.n` and `bug.v`, the one that the word is here comes first.
            pos = reading.pos if reading else "n"
            for end, phrase in sorted(matches, key=lambda match: match[1].pos != pos):
                if end > at + 1 or self._is_term(words[at], phrase, reading):
                    yield range(at, end), phrase
            if reading and reading.pos == "v":
                yield from _split_matches(terms, words, at, reading)

    def _is_term(self, word: Word, term: Phrase, reading: Reading | None) -> bool:
        """An acronym needs its capitals, and an everyday word its part of speech."""
        if term.lu.rpartition(".")[0].isupper():
            return not word.text.islower()
        if reading is None:
            return word.pos != "AUX"
        return reading.pos == term.pos or not self._reader.dictionary.has(
            reading.lemma, reading.pos
        )

    def _particle_verbs(self, words: Sequence[Word], at: int, verb: Reading) -> Iterator[_Match]:
        for rest in continuations(words, at):
            particle = words[rest].text.lower()
            if particle not in PARTICLES or words[rest].pos == CODE:
                continue
            whole = self._reader.reading(f"{verb.lemma} {particle}", "v")
            listed = particle in ADVERBIAL and self._reader.dictionary.has(whole.lemma, "v")
            if is_marked_particle(words, at, rest) or (listed and may_be_particle(words, at, rest)):
                filed = None if whole.known else self._filed_as.get(whole.lu)
                yield (at, rest), Phrase(filed or whole.lu, "v", whole.known or bool(filed))


def _split_matches(
    phrases: Phrases, words: Sequence[Word], at: int, verb: Reading
) -> Iterator[_Match]:
    """Verbs whose object stands inside them: "rule arson out", "set the house on fire"."""
    if not phrases.opens(words[at]):
        return
    for rest in continuations(words, at):
        if rest > at + 1 and words[rest].pos in ("ADP", "ADV", "ADJ", "VERB"):
            for end, phrase in phrases.matches(words, at, rest):
                if end > rest and phrase.pos == "v" and _fits(words, at, rest, end, phrase, verb):
                    yield (at, *range(rest, end)), phrase


def _fits(
    words: Sequence[Word], at: int, rest: int, end: int, phrase: Phrase, first: Reading | None
) -> bool:
    """Whether words that spell a phrase are used as that phrase."""
    word, last, after = words[at], words[end - 1], words[end]
    if phrase.pos != "v":
        if word.pos == "VERB" and last.pos in ("ADP", "ADV") and phrase.pos in ("n", "a"):
            return phrase.pos == "a" and word.tag == "VBN"
        if word.text.lower() in ARTICLES and after.pos in ("NOUN", "PROPN"):
            return False
        if phrase.pos == "a" and word.pos in ("ADP", "DET"):
            return after.tag != "TO" and after.pos not in ("ADJ", "NOUN")
        return phrase.pos != "adv" or not (word.pos == "NOUN" or after.text == "of")
    if end - rest > 1:
        return True
    if not ((first and first.pos == "v") or word.pos == "AUX" or last.pos in ("VERB", "AUX")):
        return False
    if last.text.lower() in PARTICLES or (last.text == "to" and last.pos == "ADP"):
        return may_be_particle(words, at, rest)
    if rest > at + 1:
        return last.pos != "ADP" and after.pos not in ("NOUN", "ADJ")
    return last.pos != "PRON" or after.pos not in ("ADJ", "DET", "NOUN", "PRON")
