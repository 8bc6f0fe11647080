"""WordNet as tables: senses by name, and its relations as sparse matrices.

NLTK's reader takes seconds to start and seeks in a file for each synset, so it is read once and
the tables are cached.
"""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from fnexpand.errors import MissingDataError
from fnexpand.files import atomic_write
from fnexpand.lexicon.locate import nltk_corpus, open_cached

CREDIT = "WordNet 3.0, Princeton University"

_LINKS_FILE = "wordnet-links-1.npz"
_POS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "adv"}
_EXCEPTION_FILES = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc", "adv": "adv.exc"}
_SYNSET_LINKS = {
    "hypernym": ("hypernyms", "instance_hypernyms"),
    "similar": ("similar_tos", "verb_groups"),
    "associated": ("also_sees", "entailments", "causes", "attributes"),
    "part": ("part_holonyms", "member_holonyms", "substance_holonyms"),
    "topic": ("topic_domains",),
}
_LEMMA_LINKS = {
    "derived": ("derivationally_related_forms", "pertainyms"),
    "antonym": ("antonyms",),
}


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

    def __init__(self, tables: dict[str, Any], links_file: Path) -> None:
        # Rows stay joined until they are asked for, which halves the memory and the load time.
        self._synsets: list[str] = tables["synsets"]
        self._index: dict[str, str] = tables["index"]
        self._exceptions: dict[str, dict[str, list[str]]] = tables["exceptions"]
        self._links_file = links_file
        #: The number of each synset's lexicographer file, such as verb.motion.
        self.fields: list[int] = tables["fields"]

    def __contains__(self, name: object) -> bool:
        return name in self._index

    def __len__(self) -> int:
        return len(self._synsets)

    def names(self, pos: str) -> Iterator[str]:
        return (name for name in self._index if name.endswith(f".{pos}"))

    def senses(self, name: str) -> list[Sense]:
        """The name's senses, the most frequent first."""
        written = name.rpartition(".")[0]
        senses = []
        for item in self._index.get(name, "").split():
            number, count = map(int, item.split(":"))
            synset, lemmas, gloss, *examples = self._synsets[number].split("\t")
            words = tuple(lemmas.split("|"))
            senses.append(
                Sense(number, synset, gloss, tuple(examples), words, count, written not in words)
            )
        return senses

    def synset(self, number: int) -> tuple[list[str], str]:
        """A synset's lemmas and gloss."""
        _, lemmas, gloss, *_ = self._synsets[number].split("\t")
        return lemmas.split("|"), gloss

    def numbers(self) -> dict[str, int]:
        """Each synset's row, by a name such as `cola.n.02`."""
        return {row[: row.index("\t")]: number for number, row in enumerate(self._synsets)}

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

        with np.load(self._links_file) as stored:
            pairs = dict(stored)
        shape = (len(self), len(self))
        return {
            kind: csr_array((np.ones(len(p), np.float32), (p[:, 0], p[:, 1])), shape=shape)
            for kind, p in pairs.items()
        }


@cache
def load_wordnet() -> WordNet:
    return open_cached("wordnet-1.json", _read_tables, _write_tables)


def _read_tables(tables_file: Path) -> WordNet:
    links_file = tables_file.with_name(_LINKS_FILE)
    with ZipFile(links_file) as links:
        if damaged := links.testzip():
            raise BadZipFile(damaged)
    return WordNet(json.loads(tables_file.read_text(encoding="utf-8")), links_file)


def _write_tables(tables_file: Path) -> None:
    import numpy as np
    from nltk.corpus.reader.wordnet import WordNetError

    try:
        reader = _nltk_reader()
        synsets = sorted(reader.all_synsets(), key=lambda s: (_POS[s.pos()], s.offset()))
    except (OSError, ValueError, BadZipFile, WordNetError) as error:
        raise MissingDataError(
            f"NLTK does not read the WordNet in {nltk_corpus('wordnet')} ({type(error).__name__}). "
            "If its files are links, as conda's are, run `fnexpand download`, which copies them. "
            "If they are damaged, delete them first."
        ) from None
    numbers = {synset: number for number, synset in enumerate(synsets)}
    fields = sorted({synset.lexname() for synset in synsets})
    tables = {
        "synsets": [
            "\t".join(
                [
                    s.name(),
                    "|".join(s.lemma_names()).replace("_", " "),
                    s.definition(),
                    *s.examples(),
                ]
            )
            for s in synsets
        ],
        "fields": [fields.index(synset.lexname()) for synset in synsets],
        "index": _index(reader, synsets),
        "exceptions": {
            pos: {row[0]: row[1:] for row in _rows(reader, file)}
            for pos, file in _EXCEPTION_FILES.items()
        },
    }
    links: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for synset, number in numbers.items():
        for kind, methods in _SYNSET_LINKS.items():
            links[kind] |= {(number, numbers[t]) for m in methods for t in getattr(synset, m)()}
        for kind, methods in _LEMMA_LINKS.items():
            targets = (t for word in synset.lemmas() for m in methods for t in getattr(word, m)())
            links[kind] |= {(number, numbers[target.synset()]) for target in targets}
    with atomic_write(tables_file.with_name(_LINKS_FILE), "wb") as file:
        arrays: dict[str, Any] = {k: np.array(sorted(p), np.int32) for k, p in links.items()}
        np.savez(file, **arrays)
    with atomic_write(tables_file, encoding="utf-8") as file:
        json.dump(tables, file)


def _index(reader: Any, synsets: list[Any]) -> dict[str, str]:
    """For each name, `synset:count` for each of its senses, in WordNet's order."""
    counts = {row[0]: row[2] for row in _rows(reader, "cntlist.rev", spaces=False)}
    senses: dict[str, dict[int, str]] = defaultdict(dict)
    for number, synset in enumerate(synsets):
        for word in synset.lemmas():
            name = f"{word.name().lower().replace('_', ' ')}.{_POS[synset.pos()]}"
            senses[name].setdefault(synset.offset(), f"{number}:{counts.get(word.key(), 0)}")
    index = {}
    for file in ("index.noun", "index.verb", "index.adj", "index.adv"):
        for word, pos, count, *rest in _rows(reader, file):
            name = f"{word}.{_POS[pos]}"
            index[name] = " ".join(senses[name][int(offset)] for offset in rest[-int(count) :])
    return index


def _rows(reader: Any, file: str, *, spaces: bool = True) -> Iterator[list[str]]:
    """The fields of each line. The licence at the head of a file is indented."""
    for line in reader.raw(file).splitlines():
        if not line.startswith(" "):
            yield [field.replace("_", " ") if spaces else field for field in line.split()]


def _nltk_reader() -> Any:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishOnly(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Only the multilingual data needs a map between versions."""

    for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            root = nltk.data.find(resource)
        except LookupError:
            continue
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return EnglishOnly(root, None)
    raise MissingDataError.about("WordNet")
