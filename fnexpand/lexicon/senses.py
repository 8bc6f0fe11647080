"""The table of senses: for WordNet's synsets, the frame that holds each, or none."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fnexpand.array_files import checksum, pack_lines, read_checked, write_checked
from fnexpand.errors import InputError
from fnexpand.files import resource
from fnexpand.lexicon.locate import open_cached
from fnexpand.lexicon.wordnet import WordNet

#: The label of a sense that would need a new frame, and of a word that is no predicate at all.
NONE, JUNK = "none", "junk"
_TABLE = "senses.tsv"

#: By synset's row in WordNet's tables: the best answer, and then the other defensible ones.
SenseTable = Mapping[int, tuple[str, ...]]


@cache
def read_senses(wordnet: WordNet, name: str = _TABLE) -> SenseTable:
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


class Answers(NamedTuple):
    """A table with a row for each answer, a synset's best first. `labels` number the `names`."""

    synsets: np.ndarray
    labels: np.ndarray
    names: list[str]

    @classmethod
    def of(cls, table: SenseTable) -> "Answers":
        numbers: dict[str, int] = {}
        labels = [numbers.setdefault(a, len(numbers)) for some in table.values() for a in some]
        synsets = np.repeat(np.fromiter(table, np.int32), [*map(len, table.values())])
        return cls(synsets, np.array(labels, np.int32), [*numbers])

    @classmethod
    def shipped(cls, wordnet: WordNet) -> "Answers":
        """From the cache, which is many times quicker, and follows a correction of the table."""

        def read(path: Path) -> Answers:
            arrays = read_checked(path)
            return cls(**arrays | {"names": arrays["names"].tobytes().decode().split()})

        def write(path: Path) -> None:
            answers = cls.of(read_senses.__wrapped__(wordnet))
            write_checked(path, answers._asdict() | {"names": pack_lines(answers.names)})

        return open_cached(f"senses-{checksum(resource(_TABLE)):08x}.arrays", read, write)
