"""The user's texts as full-text documents, one in memory at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from fnexpand.errors import InputError
from fnexpand.lexicon.release import OWN_CORPUS, Unit
from fnexpand.records import Example
from fnexpand.writer.annotation import add_annotation, add_tags
from fnexpand.writer.identifiers import Numbering, running
from fnexpand.writer.labelling import Labelling
from fnexpand.writer.linking import Linker
from fnexpand.writer.markup import Element, add, document, plain_text, save, tag, timestamp
from fnexpand.writer.paragraphs import Paragraph, Sentence
from fnexpand.writer.selection import NewUnit

#: NLTK and the parsers hold a whole document in memory, so a longer text goes on in another.
LONGEST_DOCUMENT = 500
_LONGEST_NAME = 50
_RECORD_NUMBER = re.compile(r":\d+$")

#: A sentence after its source, its paragraph's number and its own.
_Placed = tuple[str, int, int, Sentence]


class FullTextWriter:
    """Writes documents into `folder`, and adds them to an index. `frame` gives one by its name."""

    def __init__(
        self,
        folder: Path,
        index: Element,
        frame: Callable[[str], Element],
        linker: Linker,
        labelling: Labelling,
    ) -> None:
        self._folder, self._frame, self._linker, self._labelling = folder, frame, linker, labelling
        self._ids = Numbering(int(part.attrib["ID"]) for part in index.iterfind(".//*[@ID]"))
        self._created = timestamp()
        corpus = index.find(f"{tag('corpus')}[@name='{OWN_CORPUS}']")
        if corpus is None:
            about = "Texts annotated by fnexpand, a program"
            corpus = add(index, "corpus", ID=self._ids[""], name=OWN_CORPUS, description=about)
        self._corpus = corpus
        self._names = {listed.get("name", "").casefold(): 1 for listed in corpus}
        self._numbers: Iterator[int] | None = None
        self.files: list[str] = []
        #: The IDs of the LUs that the documents have, and how many targets.
        self.units: set[int] = set()
        self.targets = 0

    def write(self, paragraphs: Iterable[Paragraph]) -> None:
        self._folder.mkdir(exist_ok=True)
        for file, its_own in groupby(paragraphs, lambda p: _RECORD_NUMBER.sub("", p.source)):
            for _, part in groupby(enumerate(_placed(its_own)), lambda x: x[0] // LONGEST_DOCUMENT):
                self._write_document(file, [placed for _, placed in part])
        if not self.files:
            raise InputError(
                "There is no sentence for the full text. If the Docs are from nlp.pipe and have "
                "been read once already, make a list of them first."
            )

    def _write_document(self, file: str, sentences: list[_Placed]) -> None:
        name = self._free_name(file)
        key = f"{name} {sentences[0][-1].parse.text}"
        numbers = self._numbers = self._numbers or running(key)
        identity = {"ID": self._ids[key], "name": name, "description": file or name}
        root = document("fullTextAnnotation", "fullText")
        about = {str(key): value for key, value in self._corpus.items()}
        for corpus in (self._corpus, add(add(root, "header"), "corpus", **about)):
            add(corpus, "document", **identity)

        linked = [list(self._linked(sentence)) for *_, sentence in sentences]
        asked = [(example, self._frame(unit.frame)) for found in linked for unit, example in found]
        examples = iter(self._labelling.fitted(asked))
        for (source, paragraph, number, (parse, _)), found in zip(sentences, linked, strict=True):
            sentence = add(
                root,
                "sentence",
                ID=next(numbers),
                corpID=self._corpus.get("ID"),
                docID=identity["ID"],
                paragNo=paragraph,
                sentNo=number,
                externalID=source or None,
            )
            add(sentence, "text", plain_text(parse.text))
            add_tags(sentence, next(numbers), parse)
            for unit, _ in found:
                frame = self._frame(unit.frame)
                add_annotation(
                    sentence,
                    next(examples),
                    parse,
                    frame,
                    unit.decided_by if isinstance(unit, NewUnit) else "",
                    ID=next(numbers),
                    luID=unit.id,
                    luName=unit.name,
                    frameID=frame.get("ID"),
                    frameName=unit.frame,
                    cDate=self._created,
                )
                self.units.add(unit.id)
        self.targets += len(asked)
        self.files.append(f"{OWN_CORPUS}__{name}.xml")
        save(root, self._folder / self.files[-1])

    def _linked(self, sentence: Sentence) -> Iterator[tuple[Unit | NewUnit, Example]]:
        """Where a person has checked a sentence as an example, it has those elements here too."""
        text = plain_text(sentence.parse.text)
        for occurrence in sentence.occurrences:
            if unit := self._linker.unit(occurrence):
                example = replace(occurrence.example, text=text)
                stored = unit.examples if isinstance(unit, NewUnit) else ()
                same = (e for e in stored if (e.text, e.offsets) == (text, example.offsets))
                yield unit, next((e for e in same if e.checked and e.frame == unit.frame), example)

    def _free_name(self, file: str) -> str:
        """A name that any disk takes, and that NLTK does not read as a number."""
        stem = "_".join(re.findall(r"[^\W_]+", Path(file).stem))[:_LONGEST_NAME] or "text"
        name = stem = f"text_{stem}" if stem.isdigit() else stem
        while name.casefold() in self._names:
            self._names[stem.casefold()] += 1
            name = f"{stem}-{self._names[stem.casefold()]}"
        self._names[name.casefold()] = 1
        return name


def _placed(paragraphs: Iterable[Paragraph]) -> Iterator[_Placed]:
    worded = (
        (p.source, [s for s in p.sentences if plain_text(s.parse.text).strip()]) for p in paragraphs
    )
    for paragraph, (source, sentences) in enumerate((p for p in worded if p[1]), 1):
        for number, sentence in enumerate(sentences, 1):
            yield source, paragraph, number, sentence
