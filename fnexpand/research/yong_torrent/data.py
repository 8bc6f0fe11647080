"""The words that come from outside FrameNet: WordNet's adjectives, and FrameNet+."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from fnexpand.documents.tables import column_name, read_table
from fnexpand.english.entries import find_target
from fnexpand.english.glossary import entry_from_fields
from fnexpand.errors import InputError
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import Entry, Example
from fnexpand.scoring.training_set import Labelled, TrainingSet, crop, read_training_set

_ADJECTIVES = 300


def adjectives(lexicon: TrainingSet, wordnet: WordNet, seed: int) -> list[Entry]:
    """Random synsets with no lemma in FrameNet, which are only presumed to have no frame."""
    lemmas = {labelled.lemma for labelled in lexicon.units}
    senses = {sense.name: sense for name in wordnet.names("a") for sense in wordnet.senses(name)}
    lacking = [s for s in senses.values() if lemmas.isdisjoint(map(str.lower, s.lemmas))]
    lacking.sort(key=lambda sense: hashlib.sha256(f"{seed}:{sense.name}".encode()).digest())
    entries = []
    for sense in lacking[:_ADJECTIVES]:
        names = [f"{word.lower()}.a" for word in sense.lemmas]
        found = {t: at for t in sense.examples for name in names if (at := find_target(name, t))}
        entries.append(Entry(names[0], sense.gloss, tuple(map(Example, found, found.values()))))
    return entries


def framenet_plus(path: Path, lexicon: TrainingSet, exemplars: int) -> list[Labelled]:
    """The units that the lexicon lacks, in frames that it has, without definitions."""
    sentences: dict[tuple[str, str], list[Example]] = defaultdict(list)
    known = {(labelled.entry.lu, labelled.frame) for labelled in lexicon.units}
    for frame, entry in _rows(path, lexicon.definitions, exemplars):
        if (key := (plain_name(entry.lu), frame)) not in known:
            sentences[key] += map(crop, entry.examples)
    if not sentences:
        raise InputError(
            f"{path} has no lexical unit that is new, and of a frame that FrameNet has. "
            "Check that `frame` holds names such as Abandonment."
        )
    if not any(sentences.values()):
        raise InputError(
            f"The new lexical units of {path} have no sentences, which their vectors are made of. "
            "In a table, name that column `example`."
        )
    return [
        Labelled(-1, lu, frame, Entry(lu, "", tuple(examples[:exemplars])))
        for (lu, frame), examples in sorted(sentences.items())
    ]


def _rows(path: Path, frames: Collection[str], exemplars: int) -> Iterator[tuple[str, Entry]]:
    """As in the paper, units of other frames are dropped."""
    if (path / "luIndex.xml").is_file():
        units = read_training_set(Release(path), exemplars=exemplars).units
        yield from ((u.frame, u.entry) for u in units if u.frame in frames)
        return
    if path.is_dir():
        raise InputError(
            f"{path} has no luIndex.xml. Give a folder of FrameNet XML, or one table with the "
            "columns frame, lu and example."
        )
    names = {column_name(name): name for name in frames}
    for row in read_table(path, required=["frame", "lu"]):
        try:
            if frame := names.get(column_name(row.cells["frame"])):
                yield frame, entry_from_fields(row.cells)
        except InputError as error:
            raise InputError(f"{path}, row {row.number}: {error}") from None
