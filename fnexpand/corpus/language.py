"""Noticing text that is plainly not English, whose words would pass for new English ones."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from fnexpand.documents.passages import Passage
from fnexpand.english.vocabulary import EnglishVocabulary, is_stop_word
from fnexpand.lexicon.wordnet import load_wordnet

#: A document is judged by stretches of about so many characters, so a quotation does not count.
_STRETCH = 1_000
_FEWEST_LETTERS = 20
# About half of the words of English prose are stop words, so nearly all of it is passed at once.
_STOP_SHARE = 0.35
# Lists and headlines have few stop words, but a dictionary has the others.
_LISTED_SHARE = 0.65
_SURE = 0.5
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r":\d+\Z")


def checked_for_language(
    passages: Iterable[Passage], warn: Callable[[str], None]
) -> Iterator[Passage]:
    """Pass the passages through, with at most one warning for each file."""
    warned = None
    for source, document in groupby(passages, lambda passage: passage.source):
        file, stretch, whole = _NUMBER.sub("", source), "", True
        for passage in document:
            stretch += passage.text
            if len(stretch) >= _STRETCH:
                if file != warned and _warns(source, stretch, warn):
                    warned = file
                stretch, whole = "", False
            yield passage
        if whole and file != warned and _warns(source, stretch, warn):
            warned = file


def _warns(source: str, text: str, warn: Callable[[str], None]) -> bool:
    if language := other_language(text):
        name = "Standard input" if source == "-" else source
        warn(
            f"{name} has text that is not English (it looks like the language {language!r}). "
            "fnexpand reads it as English, so what it finds there will be wrong."
        )
    return bool(language)


def other_language(text: str) -> str | None:
    """The ISO 639 code of the text's language, if that is plainly not English."""
    words = _WORD.findall(text.lower() if text.isupper() else text)
    if sum(map(len, words)) < _FEWEST_LETTERS:
        return None
    if sum(map(is_stop_word, words)) >= _STOP_SHARE * len(words):
        return None
    # Names and short words tell nothing: any language has the first, and English most of the rest.
    telling = [w for w in words if len(w) > 3 and not w.istitle() and not w.isupper()]
    telling = telling or [word for word in words if not word.isascii()]
    is_word = EnglishVocabulary(load_wordnet()).is_word
    if sum(map(is_word, telling)) >= _LISTED_SHARE * len(telling):
        return None
    language, probability = _identifier().classify(text)
    # `zxx` is for what is in no language, such as code or a table.
    return None if language in ("en", "zxx") or probability < _SURE else str(language)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
