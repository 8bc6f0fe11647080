"""Words in real sentences, each with the frame that it evokes there, `none` or `junk`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fnexpand.documents.tables import read_table
from fnexpand.english.entries import make_entry
from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.english.pipeline import load_pipeline
from fnexpand.errors import InputError
from fnexpand.files import StrPath, progress, resource
from fnexpand.lexicon.senses import JUNK, NONE
from fnexpand.records import Entry, Example


@dataclass(frozen=True)
class Occurrence:
    """`answers` has the best one, and then the others that are defensible."""

    entry: Entry
    answers: tuple[str, ...]
    row: int

    @property
    def example(self) -> Example:
        return self.entry.examples[0]

    @property
    def has_frame(self) -> bool:
        return self.answers[0] not in (NONE, JUNK)


def read_occurrences(path: StrPath) -> list[Occurrence]:
    """A table of `lu`, `frame` and `sentence`, and perhaps `also` and `definition`."""
    occurrences = []
    for number, cells in read_table(path, required=("lu", "frame", "sentence")):
        named = map(str.strip, f"{cells['frame']}|{cells.get('also', '')}".split("|"))
        answers = tuple(a.lower() if a.lower() in (NONE, JUNK) else a for a in named if a)
        try:
            if not cells["frame"].strip("| "):
                raise InputError(f"Give its frame, {NONE} or {JUNK}.")
            entry = make_entry(cells["lu"], cells.get("definition", ""), cells["sentence"])
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
        occurrences.append(Occurrence(entry, answers, number))
    return occurrences


def shipped(name: str) -> list[Occurrence]:
    """`training_unseen`, `training_known`, `test_unseen` or `test_known`."""
    return read_occurrences(resource(f"occurrences/{name}.tsv"))


def still_found(occurrences: Sequence[Occurrence], finder: PredicateFinder) -> Iterable[Occurrence]:
    """Those that the finder proposes, so that the scorer learns how much junk it will be given."""
    docs = load_pipeline().pipe(occurrence.example.text for occurrence in occurrences)
    for occurrence, doc in zip(progress(occurrences, "Parsing real text"), docs, strict=True):
        wanted = occurrence.entry.lu.lower(), occurrence.example.offsets[0][0]
        if any((found.lu.lower(), found.offsets[0][0]) == wanted for found in finder.find(doc)):
            yield occurrence
