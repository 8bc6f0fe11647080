"""Ways to write one word: British or American, hyphenated or solid, with or without accents."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from fnexpand.lexicon.names import lemma, part_of_speech, plain_name
from fnexpand.lexicon.wordnet import WordNet

_TYPOGRAPHY = str.maketrans("’‘ʼ‐‑", "'''--", "\u00ad\u200b\u200c\u200d\u2060\ufeff")
_ACCENT = re.compile("[\u0300-\u036f]")

# The regular differences, British first. They hold for words that no dictionary has yet.
_REGULAR = {
    r"(?<=\w\w\w[iy])s(?=(?:e|ed|er|ing|ation|ational|able)\b)": "z",
    r"(?<=\w\w[^\We])our(?=(?:s|ed|ing|ite|abl[ey]|ful|less|ly|al|er|hood|i[sz]\w+)?\b)": "or",
    r"(?<=\w\w[tb])re\b": "er",
    r"(?<=\w\wlog)ue\b": "",
    r"(?<=[a-z])[ao]e(?=[a-z]{3})": "e",
    r"(?<=\w\w\w[ae])ll(?=(?:ed|ing|er|or|ous)\b)": "l",
}
_ANY_REGULAR = re.compile("|".join(f"({pattern})" for pattern in _REGULAR))
#: Most words have none of these, which is many times quicker to see.
_MAY_DIFFER = re.compile(r"[iy]s[eia]|our|[tb]re|gue|[ao]e|ll")
_AMERICAN = list(_REGULAR.values())

# The occasional ones (grey, plough, cheque, kerb, licence...) also join unrelated words, such as
# "four" and "for", so WordNet has to confirm them.
_OCCASIONAL = (
    ("ough", "ow"), ("aught", "aft"), ("que", "k"), ("ck", "k"), ("aero", "air"), ("ium", "um"),
    ("ey", "y"), ("ay", "y"), ("y", "i"), ("ou", "o"), ("oe", "e"), ("ae", "e"), ("ll", "l"),
    ("mme", "m"), ("dge", "dg"), ("leri", "lri"), ("gre.", "ger."), ("vre", "ver"),
    ("z", "s"), ("sc", "sk"), ("ce", "se"), ("c", "k"),
)  # fmt: skip


def normalise(written: str) -> str:
    """The text with composed accents, straight apostrophes and no invisible characters."""
    if written.isascii():
        return written
    return unicodedata.normalize("NFKC", written.translate(_TYPOGRAPHY))


def unaccented(word: str) -> str:
    return word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", word))


def spelling_key(words: str) -> str:
    """What lower-case words share with their regular other spellings."""
    words = unaccented(words)
    if _MAY_DIFFER.search(words):
        words = _ANY_REGULAR.sub(lambda m: _AMERICAN[(m.lastindex or 1) - 1], words)
    return words.replace("-", "").replace(" ", "")


def _loose_key(names: str) -> str:
    key = spelling_key(names)
    for one, other in _OCCASIONAL:
        key = key.replace(one, other)
    return key


class Spellings:
    """Finds the name under which a lexicon has a word, however the word is spelled."""

    def __init__(self, known: Iterable[str], wordnet: WordNet) -> None:
        self._known, self._wordnet = frozenset(map(plain_name, known)), wordnet

    def known_name(self, name: str) -> str | None:
        """The lexicon's plain name, as `analyse.v` for `analyze.v`, or None if it lacks one."""
        name = plain_name(name)
        if name in self._known:
            return name
        alike = self._by_key.get(_loose_key(name), ())
        return next((other for other in alike if _same_word(name, other, self._wordnet)), None)

    @cached_property
    def _by_key(self) -> dict[str, tuple[str, ...]]:
        names = sorted(self._known)
        by_key: dict[str, tuple[str, ...]] = {}  # Lists would busy the garbage collector.
        # One pass over all the names is several times quicker than one for each.
        for key, name in zip(_loose_key("\n".join(names)).split("\n"), names, strict=False):
            by_key[key] = (*by_key.get(key, ()), name)
        return by_key


def _same_word(name: str, other: str, wordnet: WordNet) -> bool:
    these, those = ({sense.id for sense in wordnet.senses(n)} for n in (name, other))
    if these and those:
        return bool(these & those)
    # Before a consonant, the hyphen of "re-" is there to tell "re-sign" from "resign".
    if part_of_speech(name) == "v" and re.match("re-[^aeiou]", name) and "-" not in other:
        return False
    return spelling_key(lemma(name)) == spelling_key(lemma(other))
