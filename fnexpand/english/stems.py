"""What a word shares with its relatives: a crude stem, and the names that WordNet may know."""

import re
from collections.abc import Iterator
from functools import lru_cache

from fnexpand.lexicon.names import lemma, part_of_speech
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH

_INFLECTION = re.compile(r"(ed|ing|s|ly)$")
_WORD = re.compile(r"[a-z]{3,}")
_ASIDE = re.compile(r"\([^)]*\)")
_ENDING = re.compile(r"(?<=...)(ies|ied|ing|ed|es|ly|(?<!s)s|e|y)$")


def stems(text: str) -> list[str]:
    """The words of a definition, crudely stemmed. What is in parentheses is only a condition."""
    return [_stem(word) for word in _WORD.findall(_ASIDE.sub(" ", text.lower()))]


@lru_cache(2**15)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def related_names(wordnet: WordNet, name: str) -> Iterator[str]:
    """The name, and then ever less like it: other spellings, its stem, and its head word."""
    word, pos = lemma(name), part_of_speech(name)
    yield name
    parts = re.split(r"[ -]", word)
    yield from (f"{joint.join(parts)}.{pos}" for joint in ("-", " ", ""))
    if pos not in PARTS_OF_SPEECH and pos != "idio":
        return
    verbal = pos in ("v", "idio") or (pos == "a" and parts[0].endswith("ed"))
    for form in (word, parts[0] if verbal else parts[-1]):
        stem = _INFLECTION.sub("", form)
        bases = [form, *wordnet.exceptions("v").get(form, ())]
        bases += [f"{stem}e", stem] if stem != form else []
        # A participle is nearest to its verb, and an adverb to its adjective.
        likeliest = "v" if verbal or form.endswith(("ed", "ing")) else "a" if pos == "adv" else pos
        yield f"{form}.{pos}"
        yield from (f"{base}.{other}" for other in (likeliest, *PARTS_OF_SPEECH) for base in bases)
