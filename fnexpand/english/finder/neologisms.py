"""Words that no dictionary has: their lemma, their likely part of speech, and what is no word.

spaCy's lemmatiser takes the first rule that applies when it lacks a word, which turns "phished"
into "phishe". Here the word's parts decide, or else an analogy with the words that WordNet has.
"""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from fnexpand.english.finder.dictionary import Dictionary
from fnexpand.english.lemmas import DOUBLED, SHORT, regular_bases
from fnexpand.english.usage import usage
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH

_PREFIXES = frozenset(
    {"co", "de", "dis", "mis", "pre", "re", "un", "up", "non", "bio", "eco", "geo", "multi"}
    | {"auto", "cyber", "hyper", "inter"}
)
COMMON_NOUN = re.compile(r"\w{3}(?:tion|sion|ment|ness|ity|ism|ship|[ae]nc[ey]|logy)s?$")
_ADJECTIVE = re.compile(r"(?:y|al|ic|ous|ive|[ai]ble|ful|less|ish|[^e]ed|ing|[ae]nt|ar|an|esque)$")
_ADVERB = re.compile(r"(?:ly|wise|wards?)$")
_SHORT_WORD = 4
_FEWEST_RHYMES = 3
#: The most frequent that a stump is on the web, and the least that its word is in WordNet.
_RARE, _OFTEN_CLIPPED = 3, 10
#: A word that only looks inflected: "string", "seed".
_WHOLE_WORD = re.compile(r"^[^aeiouy]{3}ing$|^[^aeiouy]{1,2}eed$")
_DOUBLED_AFTER_TWO_SYLLABLES = re.compile(r"[aeiou][^aeiou-]+ell$")


def guess_lemma(form: str, pos: str, dictionary: Dictionary, *, inflected: bool) -> str:
    """The likeliest lemma of a form that the dictionary lacks as this part of speech."""
    if pos not in ("n", "v") and not (inflected and form.endswith(("ier", "iest"))):
        return form
    if pos == "n" and form.endswith("ics"):
        return form
    stem, bases = regular_bases(form, pos)
    if pos == "v" and form.endswith(("ed", "ing")) and not dictionary.has_any(form):
        inflected = inflected or not form.endswith("eed")
    if not inflected:
        return form
    if bases and SHORT.search(stem) and pos == "v" and not form.endswith("s"):
        return bases[0]
    if DOUBLED.search(stem) and stem[:-1] in bases:
        longer = len(stem) > _SHORT_WORD and dictionary.is_common(stem[:-1])  # "trialled"
        if stem[-1] not in "lsfz" or longer or _DOUBLED_AFTER_TWO_SYLLABLES.search(stem):
            return stem[:-1] if not dictionary.is_common(stem) else stem
        bases.remove(stem[:-1])
    # A word in a new part of speech: "friended", "the installs".
    if converted := [base for base in bases if dictionary.is_common(base)]:
        return converted[0]
    for head, tail in _compounds(form, dictionary):
        if base := _lemma_of_tail(head, tail, pos, dictionary):
            return head + base
    if not bases or form.endswith("men"):
        return form
    if len(bases) == 1:
        return bases[0]
    words = _words(dictionary.wordnet, pos)
    if form.endswith("ies") and dictionary.is_common(stem) and _shared(stem, "y", words) < 4:
        return f"{stem}ie"
    return max(bases, key=lambda base: _likeness(base, stem, words))


def _lemma_of_tail(head: str, tail: str, pos: str, dictionary: Dictionary) -> str | None:
    """A short tail may be chance: "phished" is no "shed", nor "banking" a "king"."""
    base = dictionary.lemma(tail, pos)
    if head.endswith("-") or head in _PREFIXES:
        return base
    if base in (None, tail):
        return tail if _WHOLE_WORD.search(tail) and dictionary.is_common(tail) else None
    return base if len(base) > 3 or not tail.endswith(("ed", "es", "ing")) else None


def is_compound(form: str, dictionary: Dictionary, *, shortest_tail: int = 1) -> bool:
    """Whether the form is made of known parts, as "chatbox" and "unfollowed" are."""
    return any(
        dictionary.lemma(tail, pos)
        for _, tail in _compounds(form, dictionary)
        if len(tail) >= shortest_tail
        for pos in PARTS_OF_SPEECH
    )


def is_prefixed_verb(form: str, dictionary: Dictionary) -> bool:
    """Whether the form is a prefix and a word that is only a verb, as "unsubscribe" is."""
    return any(
        head in _PREFIXES and dictionary.has(tail, "v") and not dictionary.has(tail, "n")
        for head, tail in _compounds(form, dictionary)
    )


def could_be(form: str, pos: str, dictionary: Dictionary) -> bool:
    """Whether a new word ends as an adjective or an adverb would. Any can be a noun or a verb."""
    if pos not in ("a", "adv") or "-" in form:
        return True
    ending = _ADJECTIVE if pos == "a" else _ADVERB
    return bool(ending.search(form)) or any(
        dictionary.frequency(tail, pos) > dictionary.frequency(tail, "n")
        for _, tail in _compounds(form, dictionary)
        if pos == "a"
    )


def is_abbreviation(lemma: str, dictionary: Dictionary) -> bool:
    """Whether a short new word ends as no noun does, "avg", or is a word's rare stump, "oper"."""
    if len(lemma) > _SHORT_WORD or dictionary.has_any(lemma):
        return False
    words = _words(dictionary.wordnet, "n")
    if _ending_in(lemma[-2:], words) < _FEWEST_RHYMES:
        return True
    if usage(lemma).frequency > _RARE:
        return False
    longer = re.findall(f"\n({re.escape(lemma)}.*)", words)
    return any(dictionary.frequency(word, "n") > _OFTEN_CLIPPED for word in longer)


def _compounds(form: str, dictionary: Dictionary) -> Iterator[tuple[str, str]]:
    """The ways to cut a form after a hyphen, a prefix or a word, the longest tail first."""
    if "-" in form:
        head, hyphen, tail = form.rpartition("-")
        yield head + hyphen, tail
        return
    for cut in range(2, len(form) - 2):
        head = form[:cut]
        if head in _PREFIXES or (cut > 2 and dictionary.is_common(head)):
            yield head, form[cut:]


@cache
def _words(wordnet: WordNet, pos: str) -> str:
    """WordNet's single words, each between two line breaks."""
    names = (name for name in wordnet.names(pos) if " " not in name)
    return "\n".join(["", *names, ""]).replace(f".{pos}\n", "\n")


@lru_cache(2**12)
def _ending_in(ending: str, words: str) -> int:
    return words.count(f"{ending}\n")


def _shared(stem: str, repair: str, words: str) -> int:
    """How many of the stem's last letters some word has before the same repair."""
    return sum(_ending_in(stem[-k:] + repair, words) > 0 for k in range(1, len(stem) + 1))


def _likeness(base: str, stem: str, words: str) -> float:
    """How much a lemma ends like the dictionary's words. A longer shared ending counts more."""
    added = len(base) - len(stem)
    endings = {k: base[-(k + added) :] for k in range(2, min(len(stem), 8) + 1)}
    return sum(2.0**k * math.sqrt(_ending_in(ending, words)) for k, ending in endings.items())
