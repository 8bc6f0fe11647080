"""WordNet as tables: senses by name, and its relations as sparse matrices.

NLTK's reader takes seconds to start and seeks in a file for each synset, so the files are read
once and the tables are cached.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any

from fnexpand.lexicon.locate import open_cached

CREDIT = "WordNet 3.0, Princeton University"
#: Its file in the cache.
TABLES = "wordnet-2.npz"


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
        # Rows stay bytes until they are asked for, which saves memory and time to load.
        self._index = dict(zip(_text(tables.pop("names")).split("\n"), count()))
        self._exceptions: dict[str, dict[str, list[str]]] = json.loads(_text(tables["exceptions"]))
        self._tables = tables
        #: The number of each synset's lexicographer file, such as verb.motion.
        self.fields: list[int] = tables["fields"].tolist()

    def __contains__(self, name: object) -> bool:
        return name in self._index

    def __len__(self) -> int:
        return len(self.fields)

    def names(self, pos: str) -> Iterator[str]:
        ending = f".{pos}"
        return (name for name in self._index if name.endswith(ending))

    def senses(self, name: str) -> list[Sense]:
        """The name's senses, the most frequent first."""
        if (at := self._index.get(name)) is None:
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
        return dict(zip(_text(self._tables["synset_names"]).split("\n"), count()))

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

    def _row(self, number: int) -> list[str]:
        start, end = self._tables["row_starts"][number : number + 2].tolist()
        return _text(self._tables["rows"][start:end]).split("\t")


@cache
def load_wordnet() -> WordNet:
    return open_cached(TABLES, _read_tables, _write_tables)


def _read_tables(path: Path) -> WordNet:
    import numpy as np

    with path.open("rb") as file, np.load(file) as tables:  # Reading checks each one's checksum.
        return WordNet(dict(tables))


def _write_tables(path: Path) -> None:
    from fnexpand.lexicon.wordnet_files import write_tables

    write_tables(path)


def _text(array: Any) -> str:
    return str(array.data, "utf-8")
