"""Whether a form is an English word, and whether it is a stop word."""

from dataclasses import dataclass

from fnexpand.english.lemmas import possible_lemmas
from fnexpand.english.usage import usage
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH

#: The frequency from which web text shows a form to be a word, and not a piece of one.
_WORD, _WHOLE_WORD = 3, 6
_PREFIXES = ("de", "dis", "mis", "pre", "re", "un")
_SUFFIXES = ("ed", "er", "ers", "ing", "ly", "ment", "ments", "ness", "tion", "tions")
#: New compounds begin with a short word: "doomscroll".
_LONGEST_FIRST_PART = 5


def is_stop_word(form: str) -> bool:
    # Reading FrameNet must not load spaCy.
    from spacy.lang.en.stop_words import STOP_WORDS

    return form.lower() in STOP_WORDS


@dataclass(frozen=True)
class EnglishVocabulary:
    """The `Vocabulary` that tidying asks."""

    wordnet: WordNet
    conjunctions = ("and", "or")
    clitics = ("t", "s", "d", "m", "re", "ve", "ll")

    def is_word(self, form: str) -> bool:
        return self._is_listed(form) or usage(form.lower()).frequency >= _WHOLE_WORD

    def is_divided(self, head: str, tail: str) -> bool:
        if self._is_listed(f"{head}-{tail}"):
            return False
        if self._is_listed(head + tail) or usage((head + tail).lower()).frequency >= _WORD:
            return True
        if not tail.islower():
            return False
        if head.lower() in _PREFIXES or tail in _SUFFIXES or not self.is_word(tail):
            return True
        return head.islower() and not self.is_word(head)

    def are_two_words(self, head: str, tail: str) -> bool:
        if self.is_word(head + tail) or head.lower() in _PREFIXES or tail in _SUFFIXES:
            return False
        if is_stop_word(tail) and len(tail) > 2:
            return len(head) > 2 or is_stop_word(head)
        long = len(head) > _LONGEST_FIRST_PART
        return (long or is_stop_word(head) or is_stop_word(tail)) and all(
            map(self.is_word, (head, tail))
        )

    def _is_listed(self, form: str) -> bool:
        return is_stop_word(form) or any(
            f"{lemma}.{pos}" in self.wordnet
            for pos in PARTS_OF_SPEECH
            for lemma in possible_lemmas(form.lower(), pos, self.wordnet)
        )
