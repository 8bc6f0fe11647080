"""The lexical unit of a single word, from the tagger, the dictionary and the word's neighbours.

The tagger is believed where the dictionary agrees with it. It errs most on the words that matter
here, so elsewhere the word's form and its neighbours decide.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from spacy.lang.en.lex_attrs import like_num
from spacy.lang.en.stop_words import STOP_WORDS

from fnexpand.lexicon.names import plain_name
from fnexpand.text.lemmas import PARTS_OF_SPEECH, Dictionary
from fnexpand.text.slots import Slot, capital_is_no_name, slot_of
from fnexpand.text.spellings import Spellings, normalise, unaccented
from fnexpand.text.words import Word

_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "adv"}
_UNINFLECTED = frozenset({"NN", "NNP", "VB", "VBP", "JJ", "RB"})
_WORD = re.compile(r"(?=.{2,40}$)[a-z]+(?:[-'][a-z]+)*")
_UNSPEAKABLE = re.compile(r"^[^aeiouy]+$|(.)\1\1|^(..)\2+.?$|[^aeiouy-]{6}")
_NUMERAL = re.compile(r"m{0,3}(c[md]|d?c{0,3})(x[cl]|l?x{0,3})(i[xv]|v?i{0,3})")
_CACHED_WORDS = 50_000


class Reading(NamedTuple):
    lemma: str
    pos: str
    lu: str
    known: bool


class WordReader:
    def __init__(self, known: Sequence[str]) -> None:
        self.spellings = Spellings(known)
        self.dictionary = Dictionary(map(plain_name, known))
        self._capitalised = {name.rpartition(".")[0] for name in known if name[0].isupper()}
        self._agreed = lru_cache(_CACHED_WORDS)(self._agreed_reading)
        self._in_slot = lru_cache(_CACHED_WORDS)(self._reading_in_slot)

    def read(self, words: Sequence[Word], at: int) -> Reading | None:
        """None for a name, a number, a function word or noise."""
        word = words[at]
        if word.pos not in _POS and "-" not in word.text:
            return None
        return self._agreed(word.text, word.pos, word.tag) or self._doubted(words, at)

    def reading(self, lemma: str, pos: str) -> Reading:
        known = self.spellings.known_name(f"{lemma}.{pos}")
        return Reading(lemma, pos, known or f"{lemma}.{pos}", known is not None)

    def _agreed_reading(self, text: str, upos: str, tag: str) -> Reading | None:
        """The reading of a plain word on which the tagger and the dictionary agree."""
        if upos not in _POS or upos == "PROPN" or not (text.isalpha() and text.islower()):
            return None
        pos = _POS[upos]
        lemma = self.dictionary.lemma(text, pos, inflected=tag not in _UNINFLECTED)
        if lemma is None or (tag in ("VBN", "VBG") and self.dictionary.has(text, "a")):
            return None
        reading = self.reading(lemma, pos)
        return reading if reading.known or (len(text) > 3 and self._is_content(reading)) else None

    def _doubted(self, words: Sequence[Word], at: int) -> Reading | None:
        word = words[at]
        if word.pos == "CODE":
            return None
        slot = slot_of(words, at)
        reading = self._in_slot(word.text, word.pos, word.tag, slot)
        if reading is None or word.text.islower():
            return reading
        if reading.known and reading.lemma.capitalize() in self._capitalised:
            return reading
        return reading if capital_is_no_name(words, at, reading.pos, self.dictionary) else None

    def _reading_in_slot(self, text: str, upos: str, tag: str, slot: Slot) -> Reading | None:
        text = normalise(text)
        form = text.lower()
        if text in self._capitalised and (as_noun := self.reading(form, "n")).known:
            return as_noun
        plainly_cased = text.isupper() or text[1:] == form[1:]
        if not (_WORD.fullmatch(unaccented(form)) and plainly_cased):
            return None
        pos = self._part_of_speech(form, upos, tag, slot)
        inflected = tag not in _UNINFLECTED if pos == _POS.get(upos) != "n" else True
        if pos == "a" and tag not in ("JJR", "JJS"):
            inflected = False
        lemma = self.dictionary.lemma(form, pos, inflected=inflected)
        if lemma is None:
            plural = tag in ("NNS", "NNPS") or not form.endswith(("us", "is", "ics"))
            lemma = self.dictionary.guess(form, pos, inflected=plural if pos == "n" else inflected)
        reading = self.reading(lemma, pos)
        if reading.known:
            return reading
        if not self._is_content(reading) or (len(form) <= 3 and slot is Slot.UNIT):
            return None
        if not self.dictionary.has_any(lemma) and upos == "PROPN":
            return reading if slot is not Slot.OPEN or self.dictionary.builds(lemma) else None
        return reading

    def _part_of_speech(self, form: str, upos: str, tag: str, slot: Slot) -> str:
        dictionary = self.dictionary
        tagged = _POS.get(upos, "n")
        lemmas = {pos: dictionary.lemma(form, pos, inflected=True) for pos in PARTS_OF_SPEECH}
        counts = {pos: dictionary.frequency(lemma, pos) for pos, lemma in lemmas.items() if lemma}
        participle = form.endswith(("ed", "ing")) or tag in ("VBN", "VBG")
        if "-" in form:
            if slot is Slot.MODIFIER and not ("n" in counts and "a" not in counts):
                return "a"
            if slot is Slot.NOUN and tagged != "a":
                return "n"
        if tagged == "v" and participle and dictionary.has(form, "a"):
            return "a" if slot is Slot.MODIFIER or "v" not in counts else "v"
        if slot is Slot.VERB and (tagged not in counts or (upos == "PROPN" and "v" in counts)):
            return "v" if tagged != "adv" else tagged
        if tagged in counts and (upos != "PROPN" or slot is Slot.NOUN):
            return tagged
        if not counts:
            if participle and slot is Slot.OPEN and tagged == "n":
                return "v"
            return "n" if slot is Slot.NOUN and tagged == "v" and not participle else tagged
        # A word in a new part of speech, as in "she friended me" and "the asks".
        if tagged == "v" and participle and not dictionary.has_any(form):
            return "v"
        if upos == "NOUN" and slot is Slot.NOUN and not participle:
            return "n"
        return max(counts, key=lambda pos: (pos == "n" and upos == "PROPN", counts[pos]))

    def _is_content(self, reading: Reading) -> bool:
        """Whether a word that the lexicon lacks is worth an entry."""
        lemma, dictionary = reading.lemma, self.dictionary
        parts = lemma.split("-")
        if lemma in STOP_WORDS and (reading.pos != "v" or not dictionary.has(lemma, "v")):
            return False
        if like_num(parts[0]) or dictionary.is_only_a_name(lemma, reading.pos):
            return False
        if dictionary.has(lemma, reading.pos):
            return len(lemma) > 2 and not (len(lemma) < 5 and _UNSPEAKABLE.search(lemma))
        return len(lemma) > 2 and not (_UNSPEAKABLE.search(lemma) or _NUMERAL.fullmatch(lemma))
