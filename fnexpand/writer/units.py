"""A new LU in its three places: the index, its frame's file and a file of its own."""

from collections.abc import Sequence
from pathlib import Path

from fnexpand.elements.parses import Parse
from fnexpand.elements.valences import Pattern
from fnexpand.english.lexemes import lexemes
from fnexpand.lexicon.names import part_of_speech
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.writer.annotation import add_annotation, add_tags
from fnexpand.writer.identifiers import Numbering
from fnexpand.writer.markup import CREATOR, Element, add, document, save, tag, timestamp
from fnexpand.writer.selection import NewUnit
from fnexpand.writer.valences import fill_valences

STATUSES = {
    "Proposed": f"LU proposed by {CREATOR}, a program, and not yet reviewed",
    "Accepted": f"LU proposed by {CREATOR}, a program, and accepted in review",
}


class UnitWriter:
    """Adds LUs to an index and to their frames, and writes their files into `folder`."""

    def __init__(self, index: Element, folder: Path, lemma_ids: dict[str, int]) -> None:
        self._index = index
        self._folder = folder
        self._lemma_ids = Numbering(earlier=lemma_ids)
        self._annotation_ids = Numbering()
        self._created = timestamp()
        legend = index.findall(tag("legend"))[0]
        listed = {status.get("name") for status in legend}
        for status in sorted(STATUSES.keys() - listed):
            add(legend, "statusType", description=STATUSES[status], name=status)

    def write(self, unit: NewUnit, frame: Element, parses: Sequence[Parse | None]) -> None:
        """`parses` has one for each example that is labelled, and None for each other."""
        status = "Accepted" if unit.accepted else "Proposed"
        identity = {"ID": unit.id, "name": unit.name, "status": status}
        pos, count = part_of_speech(unit.name).upper(), len(unit.examples)
        add(
            self._index,
            "lu",
            **identity,
            frameName=unit.frame,
            frameID=frame.get("ID"),
            hasAnnotation=count > 0,
            numAnnotInstances=count,
        )

        entry = add(
            frame,
            "lexUnit",
            **identity,
            POS=pos,
            lemmaID=self._lemma_ids[unit.name],
            cBy=unit.decided_by or CREATOR,
            cDate=timestamp(unit.decided_at) if unit.decided_at else self._created,
        )
        add(entry, "definition", unit.definition)
        add(entry, "sentenceCount", annotated=count, total=count)
        _add_lexemes(entry, unit)

        root = document(
            "lexUnit",
            **identity,
            POS=pos,
            frame=unit.frame,
            frameID=frame.get("ID"),
            totalAnnotated=count,
        )
        add_header(root, frame)
        add(root, "definition", unit.definition)
        _add_lexemes(root, unit)
        valences = add(root, "valences")
        if unit.examples:
            fill_valences(valences, self._add_sentences(root, unit, frame, parses))
        save(root, self._folder / f"lu{unit.id}.xml")

    def _add_sentences(
        self, root: Element, unit: NewUnit, frame: Element, parses: Sequence[Parse | None]
    ) -> dict[int, Pattern]:
        """Return the pattern of each annotation set, under its ID."""
        ids, patterns = self._annotation_ids, {}
        corpus = add(root, "subCorpus", name=CREATOR)
        for example, parse in zip(unit.examples, parses, strict=True):
            key = f"{unit.id} {example}"
            sentence = add(corpus, "sentence", ID=ids[key], externalID=example.source or None)
            add(sentence, "text", example.text)
            add_tags(sentence, ids[f"tags {key}"], parse)
            number = ids[f"frame {key}"]
            patterns[number] = add_annotation(
                sentence, example, parse, frame, unit.decided_by, ID=number, cDate=self._created
            )
        return patterns


def add_header(root: Element, frame: Element) -> None:
    listed = add(add(root, "header"), "frame")
    for element in frame.iterfind(tag("FE")):
        shown = {key: element.get(key) for key in ("name", "abbrev", "fgColor", "bgColor")}
        add(listed, "FE", **shown, type=element.get("coreType"))


def _add_lexemes(parent: Element, unit: NewUnit) -> None:
    words = lexemes(unit.name, load_wordnet())
    split = len(words) == 2 and any(len(example.offsets) == 2 for example in unit.examples)
    for order, word in enumerate(words, 1):
        add(
            parent,
            "lexeme",
            name=word.word,
            POS=word.pos.upper(),
            order=order,
            headword=word.head,
            breakBefore=word.separable or (split and order == 2),
        )
