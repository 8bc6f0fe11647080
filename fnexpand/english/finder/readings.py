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

from fnexpand.english.finder.capitals import is_name, is_name_in_lower_case, may_be_no_name
from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.finder.fragments import is_fragment, is_unlisted_fragment
from fnexpand.english.finder.neologisms import guess_lemma, is_abbreviation
from fnexpand.english.finder.noise import is_misspelling, is_noise
from fnexpand.english.finder.slots import Slot, slot_of
from fnexpand.english.finder.word_classes import WORD_CLASS, likelier_class, word_class
from fnexpand.english.finder.words import CODE, Word
from fnexpand.english.lemmas import SHORT
from fnexpand.english.spellings import Spellings, normalise, unaccented
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.wordnet import WordNet

#: FrameNet counts some function words, such as "when" and "another", as adverbs and adjectives.
_FUNCTION_POS = {"WRB": "adv", "DT": "a", "PDT": "a"}
#: The modals that say how able, likely or bound, by form. "Will" and its kin only mark a tense.
_MODALS = {"ca": "can", "could": "can"} | {m: m for m in ("can", "may", "might", "must", "should")}
_UNINFLECTED = frozenset({"NN", "NNP", "VB", "VBP", "JJ", "RB"})
_WORD = re.compile(r"(?=.{2,40}$)[a-z]+(?:[-'][a-z]+)*")
_PRONOUN = re.compile(r"(?:body|self|selves|ever)$")
_OLD_FUNCTION_WORDS = frozenset(
    {"thou", "thee", "thy", "thine", "thyself", "hast", "hath", "dost", "doth", "shalt"}
)
_CACHED_WORDS = 50_000


class Reading(NamedTuple):
    """`lemma` is spelled as in the text, and `lu` as in the lexicon if that has the word."""

    lemma: str
    pos: str
    lu: str
    known: bool
    #: Whether WordNet or the lexicon has the word in any part of speech.
    listed: bool


class WordReader:
    def __init__(self, known: Sequence[str], wordnet: WordNet) -> None:
        self.spellings = Spellings(known, wordnet)
        self.dictionary = Dictionary(map(plain_name, known), wordnet)
        self._capitalised = {name.rpartition(".")[0] for name in known if name[0].isupper()}
        self._plain = lru_cache(_CACHED_WORDS)(self._plain_reading)
        self._in_slot = lru_cache(_CACHED_WORDS)(self._reading_in_slot)

    def read(self, words: Sequence[Word], at: int) -> Reading | None:
        """None for a name, a number, a function word or noise."""
        word = words[at]
        if word.pos == CODE:
            return None
        reading, settled = self._plain(word.text, word.pos, word.tag)
        if not settled:
            reading = self._in_context(words, at)
        if reading is None or reading.known:
            return reading
        return None if self._is_no_word_here(words, at, reading) else reading

    def reading(self, lemma: str, pos: str) -> Reading:
        known = self.spellings.known_name(f"{lemma}.{pos}")
        listed = bool(known) or self.dictionary.has_any(lemma)
        return Reading(lemma, pos, known or f"{lemma}.{pos}", bool(known), listed)

    def _plain_reading(self, text: str, upos: str, tag: str) -> tuple[Reading | None, bool]:
        """A reading, and whether it holds whatever the word's neighbours are."""
        form, dictionary = normalise(text).lower(), self.dictionary
        if text in self._capitalised:
            for pos in (WORD_CLASS.get(upos, "n"), "n"):
                if dictionary.in_lexicon(form, pos) and upos not in ("AUX", "VERB"):
                    return self.reading(form, pos), True
        if tag == "MD" and dictionary.in_lexicon(_MODALS.get(form, ""), "v"):
            return self.reading(_MODALS[form], "v"), True
        if tag.startswith("NN") and self._is_plural_with_a_capital(text):
            return self.reading(form[:-1], "n"), True
        if not _WORD.fullmatch(unaccented(form)):
            return None, True
        if upos not in WORD_CLASS:
            pos = _FUNCTION_POS.get(tag, "")
            if dictionary.in_lexicon(form, pos):
                return self.reading(form, pos), True
            return None, not self._may_be_mistagged(form, upos)
        pos = WORD_CLASS[upos]
        participle = tag in ("VBN", "VBG") and dictionary.has(form, "a")
        if upos == "PROPN" or text != form or "-" in form or participle:
            return None, False
        lemma = dictionary.lemma(form, pos, inflected=tag not in _UNINFLECTED)
        if lemma is None:
            return None, False
        reading = self.reading(lemma, pos)
        if reading.known:
            return reading, True
        plain = len(form) > 3 and not dictionary.is_only_a_name(lemma, pos)
        return reading, plain and self._is_content(reading) and not likelier_class(
            form, pos, dictionary
        )

    def _is_plural_with_a_capital(self, text: str) -> bool:
        """As "Mondays" and "Muslims" are, of listed nouns. "Mays" is a name of its own."""
        noun, dictionary = text[:-1].lower(), self.dictionary
        if not (text.istitle() and text.endswith("s") and dictionary.in_lexicon(noun, "n")):
            return False
        always = text[:-1] in self._capitalised or dictionary.names_something(noun)
        return always and not dictionary.has(text.lower(), "n")

    def _may_be_mistagged(self, form: str, upos: str) -> bool:
        """Whether a word that the tagger takes for a function word cannot well be one."""
        if form in STOP_WORDS or upos in ("AUX", "NUM", "INTJ") or _PRONOUN.search(form):
            return False
        dictionary = self.dictionary
        if "-" in form or not dictionary.has_any(form):
            return len(form) > 7 and upos not in ("ADP", "SCONJ")
        modifies = dictionary.has(form, "a") or dictionary.has(form, "adv")
        return len(form) > 4 and not modifies and (upos == "X" or dictionary.has(form, "v"))

    def _in_context(self, words: Sequence[Word], at: int) -> Reading | None:
        word = words[at]
        capital = not word.text.islower()
        if capital and not may_be_no_name(words, at):
            return None
        slot = slot_of(words, at)
        reading = self._in_slot(word.text, word.pos, word.tag, slot)
        if reading and capital:
            named = is_name(words, at, reading.lemma, reading.pos, slot, self.dictionary)
            return None if named else reading
        return reading

    def _reading_in_slot(self, text: str, upos: str, tag: str, slot: Slot) -> Reading | None:
        text, dictionary = normalise(text), self.dictionary
        form = text.lower()
        if not (text.isupper() or text[1:] == form[1:]):
            return None
        if _drops_g(form, dictionary):
            form, upos, tag = f"{form}g", "VERB", "VBG"
        tagged = WORD_CLASS.get(upos, "n")
        pos = word_class(form, upos, tag, slot, dictionary)
        inflected = tag not in _UNINFLECTED if pos == tagged else pos in ("n", "v")
        if pos == "n" and upos == "PROPN":
            inflected = not form.endswith(("us", "is"))
        lemma = dictionary.lemma(form, pos, inflected=inflected)
        reading = self.reading(
            lemma or guess_lemma(form, pos, dictionary, inflected=inflected), pos
        )
        if reading.known:
            return reading
        if not reading.listed and form in STOP_WORDS:
            return None
        if not reading.listed and is_misspelling(form, reading.lemma, dictionary):
            return None
        if form in (reading.lemma, f"{reading.lemma}s") and is_abbreviation(
            reading.lemma, dictionary
        ):
            return None
        abbreviation = len(form) <= 3 and (
            slot is Slot.UNIT
            or (text.isupper() and pos == "n" and slot is not Slot.NOUN)
            or not (lemma or upos in ("NOUN", "VERB"))
        )
        # WordNet has "WiFi" and "Frisbee" only with capitals, but "the wifi" is no name.
        if not (upos == "NOUN" and slot is Slot.NOUN) and dictionary.is_only_a_name(
            reading.lemma, pos
        ):
            return None
        return reading if self._is_content(reading) and not abbreviation else None

    def _is_content(self, reading: Reading) -> bool:
        """Whether a word that the lexicon lacks is worth an entry."""
        lemma, pos, dictionary = reading.lemma, reading.pos, self.dictionary
        if len(lemma) < 3 or any(map(like_num, lemma.split("-")[:1])):
            return False
        if lemma in _OLD_FUNCTION_WORDS:
            return False
        if lemma in STOP_WORDS:
            return pos in ("n", "v") and dictionary.frequency(lemma, pos) > 1
        if dictionary.has(lemma, pos) and len(lemma) > 4:
            return True
        return not is_noise(lemma, pos, dictionary)

    def _is_no_word_here(self, words: Sequence[Word], at: int, reading: Reading) -> bool:
        """Whether the neighbours make a word that the lexicon lacks a name or a fragment."""
        dictionary = self.dictionary
        if not reading.listed and is_unlisted_fragment(words, at, dictionary):
            return True
        return is_fragment(words, at, reading.pos, dictionary) or is_name_in_lower_case(
            words, at, reading.lemma, reading.pos, dictionary
        )


def _drops_g(form: str, dictionary: Dictionary) -> bool:
    """Whether the form is like "thinkin". "Login" is not, since "logging" doubles its g."""
    if not form.endswith("in") or dictionary.has_any(form):
        return False
    verb = dictionary.lemma(f"{form}g", "v")
    return verb is not None and not (verb == form[:-2] and SHORT.search(verb))
