"""WordNet as tables: senses by name, and its relations as sparse matrices.

NLTK's reader takes seconds to start and seeks in a file for each synset, so the files are read
once and the tables are cached.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any
from zlib import crc32

from fnexpand.lexicon.locate import open_cached

CREDIT = "WordNet 3.0, Princeton University"
#: Its file in the cache.
TABLES = "wordnet-3.arrays"


@dataclass(frozen=True)
class Sense:
    """One lemma in one synset. `id` is the synset's row in the tables."""

    id: int
    name: str
    gloss: str
    examples: tuple[str, ...]
    lemmas: tuple[str, ...]
    count: int
    proper: bool


class WordNet:
    """Names are FrameNet's: lower case, with spaces, and ending in `.n`, `.v`, `.a` or `.adv`."""

    def __init__(self, tables: dict[str, Any]) -> None:
        # All stays bytes until it is asked for, which saves memory and time to load.
        self._names: bytes = tables.pop("names").tobytes() + b"\n"
        self._slots, self._starts = tables["slots"].data, tables["name_starts"].data
        self._exceptions: dict[str, dict[str, list[str]]] = json.loads(_text(tables["exceptions"]))
        self._tables = tables
        #: The number of each synset's lexicographer file, such as verb.motion.
        self.fields: bytes = tables["fields"].tobytes()

    def __contains__(self, name: str) -> bool:
        return self._number(name) >= 0

    def __len__(self) -> int:
        return len(self.fields)

    def names(self, pos: str) -> Iterator[str]:
        ending = f".{pos}\n".encode()
        return (line[:-1].decode() for line in BytesIO(self._names) if line.endswith(ending))

    def senses(self, name: str) -> list[Sense]:
        """The name's senses, the most frequent first."""
        if (at := self._number(name)) < 0:
            return []
        written = name.rpartition(".")[0]
        start, end = self._tables["sense_starts"][at : at + 2].tolist()
        senses = []
        for number, uses in self._tables["senses"][start:end].tolist():
            synset, lemmas, gloss, *examples = self._row(number)
            words = tuple(lemmas.split("|"))
            senses.append(
                Sense(number, synset, gloss, tuple(examples), words, uses, written not in words)
            )
        return senses

    def synset(self, number: int) -> tuple[list[str], str]:
        """A synset's lemmas and gloss."""
        _, lemmas, gloss, *_ = self._row(number)
        return lemmas.split("|"), gloss

    def numbers(self) -> dict[str, int]:
        """Each synset's row, by a name such as `cola.n.02`."""
        return dict(zip(_text(self._tables["synset_names"][:]).split("\n"), count()))

    def exceptions(self, pos: str) -> Mapping[str, list[str]]:
        """Irregular forms and their lemmas."""
        return self._exceptions.get(pos, {})

    def spellings(self, name: str) -> list[str]:
        """The other names that share every one of this name's synsets."""
        pos = name.rpartition(".")[2]
        synsets = [{f"{word.lower()}.{pos}" for word in s.lemmas} for s in self.senses(name)]
        return sorted(set.intersection(*synsets) - {name}) if synsets else []

    @cached_property
    def links(self) -> dict[str, Any]:
        """For each relation, a (synsets, synsets) SciPy matrix with a 1 from source to target."""
        import numpy as np
        from scipy.sparse import csr_array

        pairs = {k[6:]: pairs for k, pairs in self._tables.items() if k.startswith("links.")}
        shape = (len(self), len(self))
        return {
            kind: csr_array((np.ones(len(p), np.float32), (p[:, 0], p[:, 1])), shape=shape)
            for kind, p in pairs.items()
        }

    def _number(self, name: str) -> int:
        """The name's place among the names, or else -1."""
        wanted, slots, starts = name.encode(errors="replace"), self._slots, self._starts
        slot = crc32(wanted) % len(slots)
        while (at := slots[slot]) >= 0 and self._names[starts[at] : starts[at + 1] - 1] != wanted:
            slot = (slot + 1) % len(slots)
        return int(at)

    def _row(self, number: int) -> list[str]:
        start, end = self._tables["row_starts"][number : number + 2].tolist()
        return _text(self._tables["rows"][start:end]).split("\t")


@cache
def load_wordnet() -> WordNet:
    return open_cached(TABLES, _read_tables, _write_tables)


def _read_tables(path: Path) -> WordNet:
    from fnexpand.array_files import read_checked

    return WordNet(read_checked(path, on_disk=("rows", "synset_names")))


def _write_tables(path: Path) -> None:
    from fnexpand.lexicon.wordnet_files import write_tables

    write_tables(path)


def _text(array: Any) -> str:
    return str(array.data, "utf-8")
