"""The predicates of a tagged text, each under the name that a lexicon has or would give it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc

from fnexpand.english.finder.multiwords import Match, fits, split_matches
from fnexpand.english.finder.particles import (
    ADVERBIAL,
    PARTICLES,
    continuations,
    gives_direction,
    is_marked_particle,
    is_part_of_phrase,
    may_be_particle,
)
from fnexpand.english.finder.phrases import Phrase, Phrases
from fnexpand.english.finder.readings import Reading, WordReader
from fnexpand.english.finder.words import CODE, Word, locate, words_of
from fnexpand.english.lemmas import inflects_as
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.wordnet import WordNet, load_wordnet
from fnexpand.records import PARTS_OF_SPEECH, Entry, Offsets

_OPTIONAL_PARTICLE = re.compile(r"(\w+) \((\w+)\)\.v")


class Predicate(NamedTuple):
    """One occurrence. A known one has the lexicon's plain name. Only terms have definitions."""

    lu: str
    known: bool
    tokens: tuple[int, ...]
    offsets: Offsets
    definition: str = ""


class PredicateFinder:
    """Finds nouns, verbs, adjectives and adverbs. It needs a tagger, and is helped by a parser."""

    def __init__(
        self,
        known: Iterable[str],
        *,
        pos: Iterable[str] = PARTS_OF_SPEECH,
        terms: Iterable[Entry] = (),
        wordnet: WordNet | None = None,
    ) -> None:
        names, wordnet = sorted(known), wordnet or load_wordnet()
        self._pos = frozenset(pos)
        self._reader = WordReader(names, wordnet)
        multiwords = (name for name in names if " " in name or "-" in name)
        self._phrases = Phrases(
            ((name, Phrase(plain_name(name), inflects_as(name), True)) for name in multiwords),
            wordnet,
        )
        # FrameNet files "farm out" as `farm (out).v`, whose plain name is `farm.v`.
        self._filed_as = {
            f"{match[1]} {match[2]}.v": plain_name(match[0])
            for match in map(_OPTIONAL_PARTICLE.fullmatch, names)
            if match
        }
        glossary = [(entry.lu, self._term(entry)) for entry in terms]
        self._terms = Phrases(glossary, wordnet) if glossary else None

    def find(self, doc: Doc) -> list[Predicate]:
        """The predicates in the order of the text. No token is in two of them."""
        words = words_of(doc)
        taken: set[int] = set()
        found = []
        for places, phrase in self._matches(words, taken):
            if taken.isdisjoint(places):
                taken.update(places)
                if phrase.pos in self._pos:
                    found.append(
                        Predicate(
                            phrase.lu, phrase.known, *locate(words, places), phrase.definition
                        )
                    )
        return sorted(found, key=lambda predicate: predicate.tokens)

    def _term(self, entry: Entry) -> Phrase:
        known = self._reader.spellings.known_name(entry.lu)
        return Phrase(known or entry.lu, inflects_as(entry.lu), bool(known), entry.definition)

    def _matches(self, words: Sequence[Word], taken: set[int]) -> Iterator[Match]:
        """Every candidate, in order of precedence: terms, then from left to right."""
        if self._terms:
            terms = self._term_matches(self._terms, words)
            yield from sorted(terms, key=lambda match: -len(match[0]))
        read, phrases = self._reader.read, self._phrases
        for at in range(1, len(words) - 1):
            if at in taken or words[at].pos == "PUNCT":
                continue
            reading = read(words, at)
            for end, phrase in phrases.matches(words, at):
                if end > at + 1 and fits(words, at, at + 1, end, phrase, reading):
                    yield range(at, end), phrase
            if not reading:
                continue
            if reading.pos == "v":
                yield from split_matches(phrases, words, at, reading)
                yield from self._particle_verbs(words, at, reading)
            yield (at,), Phrase(reading.lu, reading.pos, reading.known)

    def _term_matches(self, terms: Phrases, words: Sequence[Word]) -> Iterator[Match]:
        for at in range(1, len(words) - 1):
            matches = terms.matches(words, at)
            reading = self._reader.read(words, at)
            # Of `bug.n` and `bug.v`, the one that the word is here comes first.
            pos = reading.pos if reading else "n"
            for end, phrase in sorted(matches, key=lambda match: match[1].pos != pos):
                if end == at + 1:
                    used = self._is_term(words[at], phrase, reading)
                else:
                    # "The logs in the river" has no `log in.v`.
                    used = not (phrase.pos == "v" and pos == "n" and words[end - 1].pos == "ADP")
                if used:
                    yield range(at, end), phrase
            if reading and reading.pos == "v":
                yield from split_matches(terms, words, at, reading)

    def _is_term(self, word: Word, term: Phrase, reading: Reading | None) -> bool:
        """An acronym needs its capitals, and an everyday word its part of speech."""
        written, dictionary = term.lu.rpartition(".")[0], self._reader.dictionary
        if written.isupper():
            form = word.text.lower()
            everyday = word.text.islower() or form in STOP_WORDS or dictionary.is_common(form)
            return word.text.startswith(written) or not everyday
        if reading:
            return reading.pos == term.pos or not dictionary.has(reading.lemma, reading.pos)
        in_name = word.pos == "PROPN" and word.text.istitle() and dictionary.is_common(written)
        return word.pos != "AUX" and not in_name

    def _particle_verbs(self, words: Sequence[Word], at: int, verb: Reading) -> Iterator[Match]:
        dictionary = self._reader.dictionary
        for rest in continuations(words, at):
            particle = words[rest].text.lower()
            if particle not in PARTICLES or words[rest].pos == CODE:
                continue
            if is_part_of_phrase(words, rest):
                continue
            whole = self._reader.reading(f"{verb.lemma} {particle}", "v")
            listed = particle in ADVERBIAL and dictionary.has(whole.lemma, "v")
            if (
                not whole.listed
                and gives_direction(words, at, rest)
                and dictionary.is_motion(verb.lemma)
            ):
                continue
            if is_marked_particle(words, at, rest) or (
                listed and may_be_particle(words, at, rest, known=False)
            ):
                filed = None if whole.known else self._filed_as.get(whole.lu)
                yield (at, rest), Phrase(filed or whole.lu, "v", whole.known or bool(filed))
