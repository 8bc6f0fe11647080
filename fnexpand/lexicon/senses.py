"""The table of senses: for WordNet's synsets, the frame that holds each, or none."""

from collections.abc import Mapping
from functools import cache

from fnexpand.errors import InputError
from fnexpand.files import resource
from fnexpand.lexicon.wordnet import WordNet

#: The label of a sense that would need a new frame, and of a word that is no predicate at all.
NONE, JUNK = "none", "junk"

#: By synset's row in WordNet's tables: the best answer, and then the other defensible ones.
SenseTable = Mapping[int, tuple[str, ...]]


@cache
def read_senses(wordnet: WordNet, name: str = "senses.tsv") -> SenseTable:
    """A table that ships. People correct it by hand, so any spaces may part its cells."""
    path, numbers, table = resource(name), wordnet.numbers(), {}
    distinct: dict[tuple[str, ...], tuple[str, ...]] = {}  # Most rows can share their answers.
    lines = path.read_text(encoding="utf-8-sig").replace("|", " ").splitlines()
    for number, cells in enumerate(map(str.split, lines[1:]), 2):
        if len(cells) > 1 and cells[0] in numbers:
            answers = tuple(cells[1:])
            table[numbers[cells[0]]] = distinct.setdefault(answers, answers)
        elif cells:
            raise InputError(
                f"{path}, line {number}: give a synset of WordNet 3.0, such as cola.n.02, "
                f"and then its frame or {NONE}."
            )
    return table
