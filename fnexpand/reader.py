"""NLTK's FrameNet reader, which can also embed LUs and place new ones."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from nltk.data import PathPointer, ZipFilePathPointer
from numpy.typing import NDArray

from fnexpand.english.entries import make_entry
from fnexpand.english.glossary import entry_from_fields
from fnexpand.english.spellings import Spellings
from fnexpand.errors import InputError, MissingDataError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Folders, Lexicon, listed
from fnexpand.lexicon.locate import FRAMENET_PACKAGE, framenet_root, nltk_corpus
from fnexpand.lexicon.manifest import Manifest
from fnexpand.lexicon.overlay import INDEXES, READING, Additions, OverlayReader, nltk_root
from fnexpand.lexicon.release import Release
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    DEFAULT_MODEL,
    NO_DEFINITION,
    Assignment,
    Entry,
    Example,
)

if TYPE_CHECKING:
    from fnexpand.scoring.protocol import Scorer

#: An LU may have hundreds of exemplars, and their mean settles long before that.
_EMBEDDED_EXEMPLARS = 20


class ExpandedFramenetReader(OverlayReader):
    """All of NLTK's `FramenetCorpusReader`, with `embed`, `assign` and `with_expansion`.

    Nothing is read, and no model is loaded, until it is needed.

    Args:
        root: A release or an export; by default, NLTK's FrameNet 1.7.
        fileids: As for NLTK's reader.
        model: The scorer: `fast`, `accurate`, or a folder from `fnexpand train`.
        device: `cpu` or `cuda`.
    """

    def __init__(
        self,
        root: StrPath | PathPointer | None = None,
        fileids: str | Iterable[str] = INDEXES,
        *,
        model: StrPath = DEFAULT_MODEL,
        device: str = "cpu",
    ) -> None:
        self._release = None if root is None else _absolute(root)
        self._listed = fileids if isinstance(fileids, str) else list(fileids)
        self._model, self._device = os.fspath(model), device
        self._expansions: tuple[str, ...] = ()

    def embed(self, lu: int | Mapping[str, Any]) -> NDArray[np.float32]:
        """A unit-length vector of an LU, or of the LU of that ID, from its definition and use."""
        if not isinstance(lu, Mapping):
            if lu not in self.lu_ids_and_names():
                raise InputError(f"No LU has the ID {lu!r}. Give an ID, or an LU from lus().")
            return self.embed(self.lu(lu))
        added = self._additions.readers.get(lu["ID"]) if self._additions else None
        source = Release(Path(str(added.root))) if added else self._lexicon.release
        definition = source.frame(lu["frame"]["name"]).unit_definitions.get(lu["ID"], "")
        examples = tuple(e.example for e in source.exemplars(lu["ID"])[:_EMBEDDED_EXEMPLARS])
        entry = Entry(lu["name"], "" if definition == NO_DEFINITION else definition, examples)
        vector: NDArray[np.float32] = self._scorer().embed([entry])[0]
        return vector

    def assign(
        self,
        lu: str,
        definition: str | None = None,
        examples: str | Iterable[str | Example] | None = None,
        *,
        anomaly_recall: float = DEFAULT_ANOMALY_RECALL,
    ) -> Assignment:
        """Place a word such as `snarf.v`. An example's target is found, or marked `[like this]`.

        A word that FrameNet has, in any spelling, is `known` under FrameNet's name for it, unless
        the definition or the examples show a sense that FrameNet lacks.
        """
        entry = make_entry(lu, definition or "", examples or ())
        return self.assign_many([entry], anomaly_recall=anomaly_recall)[0]

    def assign_many(
        self,
        entries: Iterable[str | Entry | Mapping[str, Any]],
        *,
        anomaly_recall: float = DEFAULT_ANOMALY_RECALL,
        batch_size: int = DEFAULT_BATCH_SIZE,
    ) -> list[Assignment]:
        """`assign` in batches, with the answers in order.

        Each entry is a name, an `Entry`, or a dictionary with `lu` and any of `definition`,
        `example` and `examples`.
        """
        if isinstance(entries, str | Mapping):
            raise InputError("assign_many takes a list of entries. For a single one, use assign.")
        if batch_size < 1:
            raise InputError(f"batch_size is {batch_size}. Give 1 or more.")
        checked = [_entry(entry, number) for number, entry in enumerate(entries, 1)]
        answers: dict[int, Assignment] = {}
        # A bare word shows no sense, and so cannot show a new one.
        for described in (False, True):
            batch = {
                number: self._respelled(entry)
                for number, entry in enumerate(checked)
                if bool(entry.definition or entry.examples) == described
            }
            if batch:
                assigned = self._scorer().assign(
                    list(batch.values()),
                    anomaly_recall=anomaly_recall,
                    new_senses=described,
                    batch_size=batch_size,
                )
                answers.update(zip(batch, assigned, strict=True))
        return [answers[number] for number in range(len(checked))]

    def with_expansion(self, folder: Folders, *others: StrPath) -> "ExpandedFramenetReader":
        """A new reader of this one's lexicon and one or more exports together. Nothing is copied.

        It lists all of their LUs and frames; `assign` counts the accepted ones as known.
        """
        paths = [Path(path).expanduser() for path in (*listed(folder), *others)]
        for path in paths:
            Manifest.read(path, expands=self._lexicon.release)
        reader = type(self)(self._release, self._listed, model=self._model, device=self._device)
        reader._expansions = self._expansions + listed(path.resolve() for path in paths)
        reader._additions = Additions(reader._lexicon)
        return reader

    @property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._release, self._expansions)

    def _scorer(self) -> "Scorer":
        from fnexpand.scorers import load_scorer

        return load_scorer(self._model, self._lexicon, device=self._device)

    def _respelled(self, entry: Entry) -> Entry:
        known = self._spellings.known_name(entry.lu)
        return replace(entry, lu=known) if known else entry

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._lexicon.names, self._lexicon.wordnet)

    def __getattr__(self, name: str) -> Any:
        """NLTK's constructor runs when one of the attributes that it sets is first missed."""
        if name.startswith("_") and not name.endswith("_"):
            with READING:
                if "_root" not in vars(self):
                    super().__init__(_nltk_root(self._release), self._listed)
        return super().__getattribute__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        """What NLTK has read cannot be pickled, so a copy starts afresh."""
        plain = partial(type(self), model=self._model, device=self._device)
        arguments = (self._release, self._listed)
        if not self._expansions:
            return plain, arguments
        return type(self).with_expansion, (plain(*arguments), self._expansions)

    def __repr__(self) -> str:
        expansion = "".join(f" with {folder!r}" for folder in self._expansions)
        return f"<{type(self).__name__} in {self._release or FRAMENET_PACKAGE!r}{expansion}>"


def _absolute(root: StrPath | PathPointer) -> str:
    """The root as text, which later changes of the working folder do not move."""
    text = str(root)
    if isinstance(root, ZipFilePathPointer) or _in_zip(text):
        return os.path.join(os.path.abspath(text), "")
    return os.fspath(framenet_root(text).resolve())


def _in_zip(root: str) -> bool:
    return ".zip/" in root.replace(os.sep, "/")


def _nltk_root(release: str | None) -> str:
    if release is None:
        found = nltk_corpus(FRAMENET_PACKAGE)
        if found is None:
            raise MissingDataError.about("FrameNet 1.7")
        release = f"{found}/{FRAMENET_PACKAGE}/" if found.is_file() else os.fspath(found)
    return release if _in_zip(release) else nltk_root(Path(release))


def _entry(given: str | Entry | Mapping[str, Any], number: int) -> Entry:
    try:
        match given:
            case str():
                return make_entry(given)
            case Entry():
                return make_entry(given.lu, given.definition or "", given.examples)
            case Mapping():
                # An empty cell of a data frame is NaN.
                filled = {k: v for k, v in given.items() if not isinstance(v, float)}
                return entry_from_fields(
                    {k: list(v) if isinstance(v, tuple) else v for k, v in filled.items()}
                )
        raise InputError(f"Give a name, an Entry or a dictionary, not {type(given).__name__}.")
    except InputError as error:
        raise InputError(f"Entry {number}: {error}") from None


#: NLTK's FrameNet 1.7 with the `fast` scorer.
framenet = ExpandedFramenetReader()
