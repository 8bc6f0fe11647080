"""The parts of a lexical unit's name, such as `give (up).v`."""

import re
from functools import lru_cache

_ASIDE = re.compile(r"\([^)]*\)|\[[^\]]*\]")


def part_of_speech(name: str) -> str:
    return name.rpartition(".")[2].lower()


def lemma(name: str) -> str:
    """The name in lower case, without its part of speech and any part in brackets."""
    return " ".join(_ASIDE.sub("", name.rpartition(".")[0]).lower().split())


@lru_cache(2**14)
def plain_name(name: str) -> str:
    """The lemma and part of speech alone, under which a word is looked up."""
    return f"{lemma(name)}.{part_of_speech(name)}"
