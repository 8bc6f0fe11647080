"""Whether a form is an English word, and whether it is a stop word."""

from dataclasses import dataclass

from fnexpand.english.lemmas import possible_lemmas
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH


def is_stop_word(form: str) -> bool:
    # Reading FrameNet must not load spaCy.
    from spacy.lang.en.stop_words import STOP_WORDS

    return form.lower() in STOP_WORDS


@dataclass(frozen=True)
class EnglishVocabulary:
    """The `Vocabulary` that tidying asks."""

    wordnet: WordNet
    conjunctions = ("and", "or")

    def is_word(self, form: str) -> bool:
        return is_stop_word(form) or any(
            f"{lemma}.{pos}" in self.wordnet
            for pos in PARTS_OF_SPEECH
            for lemma in possible_lemmas(form.lower(), pos, self.wordnet)
        )
