"""From WordNet's database files, as `wndb(5)` describes them, to the arrays that are cached.

NLTK's reader takes many times as long to make an object of everything.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile
from zlib import crc32

import numpy as np

from fnexpand.array_files import pack_lines, write_checked
from fnexpand.errors import MissingDataError
from fnexpand.lexicon.locate import nltk_corpus

_POS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "adv"}
_FILES = {"n": "noun", "v": "verb", "a": "adj", "adv": "adv"}
_KEY_NUMBERS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
#: Each relation's pointer symbols: between whole synsets, and then between their lemmas.
_LINKS = {
    "hypernym": ("@ @i", ""),
    "similar": ("& $", ""),
    "associated": ("^ * > =", ""),
    "part": ("#p #m #s", ""),
    "topic": (";c", ""),
    "derived": ("", "+ \\"),
    "antonym": ("", "!"),
}
_QUOTED = re.compile(r'"([^"]*)"')


class _Synset(NamedTuple):
    """`cells` are those of its line, from the lexicographer file's number to the gloss."""

    kind: str
    lemmas: list[str]
    cells: str
    gloss: str

    def pointers(self) -> Iterator[tuple[str, str, str, str]]:
        """The symbol, offset, part of speech and lemmas of each."""
        count, *rest = self.cells.split()[3 + 2 * len(self.lemmas) :]
        return zip(*[iter(rest[: 4 * int(count)])] * 4, strict=True)

    def lemma_id(self, place: int) -> int:
        return int(self.cells.split(None, 5 + 2 * place)[4 + 2 * place], 16)


#: By part of speech and offset, in the order of the tables' rows.
_Synsets = dict[tuple[str, str], _Synset]


def write_tables(path: Path) -> None:
    try:
        arrays = _tables(_root())
    except (OSError, ValueError, LookupError, BadZipFile) as error:
        raise MissingDataError(
            f"NLTK does not read the WordNet in {nltk_corpus('wordnet')} ({type(error).__name__}). "
            "If its files are links, as conda's are, run `fnexpand download`, which copies them. "
            "If they are damaged, delete them first."
        ) from None
    write_checked(path, arrays)


def _root() -> Any:
    import nltk

    for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    raise MissingDataError.about("WordNet")


def _tables(root: Any) -> dict[str, Any]:
    synsets = {
        (pos, line[:8]): _synset(line[9:])
        for pos in sorted(_FILES)
        for line in _lines(root, f"data.{_FILES[pos]}")
    }
    numbers = {key: number for number, key in enumerate(synsets)}
    offsets = {
        (word, pos): rest[-int(count) :]
        for pos, file in _FILES.items()
        for word, _, count, *rest in map(str.split, _lines(root, f"index.{file}"))
    }
    counts = {key: int(count) for key, _, count in map(str.split, _lines(root, "cntlist.rev"))}
    counted = {key.partition("%")[0] for key in counts}
    senses = [
        (
            numbers[pos, at],
            counts.get(_sense_key(word, synsets[pos, at], synsets), 0) if word in counted else 0,
        )
        for (word, pos), some in offsets.items()
        for at in some
    ]
    files = {int(number): name for number, name, _ in map(str.split, _lines(root, "lexnames"))}
    fields = [files[int(synset.cells[:2])] for synset in synsets.values()]
    names = [_name(*key, synsets, offsets) for key in synsets]
    rows = [f"{name}\t{_row(s)}".encode() for name, s in zip(names, synsets.values(), strict=True)]
    exceptions = {
        pos: {
            row[0]: row[1:]
            for line in _lines(root, f"{file}.exc")
            if (row := [word.replace("_", " ") for word in line.split()])
        }
        for pos, file in _FILES.items()
    }
    return {
        "rows": np.frombuffer(b"".join(rows), np.uint8),
        "row_starts": np.cumsum([0, *map(len, rows)], dtype=np.int32),
        "synset_names": pack_lines(names),
        "fields": np.unique(fields, return_inverse=True)[1].astype(np.uint8),
        **_index([f"{word.replace('_', ' ')}.{pos}" for word, pos in offsets]),
        "senses": np.array(senses, np.int32),
        "sense_starts": np.cumsum([0, *map(len, offsets.values())], dtype=np.int32),
        "exceptions": pack_lines([json.dumps(exceptions)]),
        **_links(synsets, numbers),
    }


def _index(names: list[str]) -> dict[str, np.ndarray]:
    """The names, and a hash table of their numbers in which a taken slot passes to the next."""
    encoded, size = [name.encode() for name in names], 3 * len(names)
    slots = [-1] * size
    for number, name in enumerate(encoded):
        slot = crc32(name) % size
        while slots[slot] >= 0:
            slot = (slot + 1) % size
        slots[slot] = number
    return {
        "names": pack_lines(names),
        "name_starts": np.cumsum([0, *(len(name) + 1 for name in encoded)], dtype=np.int32),
        "slots": np.array(slots, np.int32),
    }


def _synset(line: str) -> _Synset:
    cells, gloss = line.split("|")
    _, kind, count, *rest = cells.split()
    # An adjective may carry its position, as in "galore(ip)".
    lemmas = [word.partition("(")[0] for word in rest[: 2 * int(count, 16) : 2]]
    return _Synset(kind, lemmas, cells, gloss)


def _row(synset: _Synset) -> str:
    """The lemmas, the definition and the examples."""
    definition = _QUOTED.sub("", synset.gloss).strip().strip("; ")
    lemmas = "|".join(synset.lemmas).replace("_", " ")
    return "\t".join([lemmas, definition, *_QUOTED.findall(synset.gloss)])


def _name(pos: str, at: str, synsets: _Synsets, offsets: dict[tuple[str, str], list[str]]) -> str:
    """As in the table of senses, a satellite adjective is numbered among the satellites."""
    kind, word = synsets[pos, at].kind, synsets[pos, at].lemmas[0].lower()
    among = [
        other for other in offsets[word, pos] if kind != "s" or synsets[pos, other].kind == kind
    ]
    return f"{word}.{kind}.{among.index(at) + 1:02}"


def _sense_key(word: str, synset: _Synset, synsets: _Synsets) -> str:
    """The key under which a sense is counted. A satellite adjective's names its head."""
    head = ":"
    if synset.kind == "s":
        first = next(synsets["a", at] for symbol, at, _, _ in synset.pointers() if symbol == "&")
        head = f"{first.lemmas[0].lower()}:{first.lemma_id(0):02}"
    own = synset.lemma_id([lemma.lower() for lemma in synset.lemmas].index(word))
    return f"{word}%{_KEY_NUMBERS[synset.kind]}:{synset.cells[:2]}:{own:02}:{head}"


def _links(synsets: _Synsets, numbers: dict[tuple[str, str], int]) -> dict[str, np.ndarray]:
    kinds = {
        (symbol, whole): kind
        for kind, both in _LINKS.items()
        for whole, symbols in zip((True, False), both, strict=True)
        for symbol in symbols.split()
    }
    pairs = defaultdict(set)
    for number, synset in enumerate(synsets.values()):
        for symbol, at, pos, lemmas in synset.pointers():
            if kind := kinds.get((symbol, lemmas == "0000")):
                pairs[kind].add((number, numbers[_POS[pos], at]))
    return {f"links.{kind}": np.array(sorted(pairs[kind]), np.int32) for kind in _LINKS}


def _lines(root: Any, file: str) -> list[str]:
    """The licence at the head of a file is indented."""
    with root.join(file).open() as stream:
        return [line for line in stream.read().decode().splitlines() if line[:1].strip()]
