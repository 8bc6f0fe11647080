"""The XML files of an export: the release's, whole or cut down, with the new LUs and frames."""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from fnexpand.files import copy_contents, progress
from fnexpand.lexicon.release import Release
from fnexpand.writer.borrowing import copy_accepted, write_bare
from fnexpand.writer.frames import FrameWriter
from fnexpand.writer.fulltext import FullTextWriter
from fnexpand.writer.labelling import Labelling
from fnexpand.writer.linking import Linker
from fnexpand.writer.markup import Element, remove, save, tag
from fnexpand.writer.paragraphs import Paragraph
from fnexpand.writer.selection import Selection
from fnexpand.writer.units import UnitWriter

_INDEXES = ("frameIndex.xml", "luIndex.xml", "frRelation.xml", "fulltextIndex.xml")
_STYLE_SHEETS = ("*.xsl", "frame/*.xsl", "lu/*.xsl")
_FULL_TEXT_SHEET = "fulltext/fullText.xsl"
#: So many LUs' sentences are parsed and labelled together.
_BATCH = 100


class XmlWriter:
    """Fills an empty folder: `write_units`, then `write_texts` if there are any, then `finish`."""

    def __init__(
        self, folder: Path, release: Release, labelling: Labelling, *, merged: bool
    ) -> None:
        self._folder, self._release, self._labelling = folder, release, labelling
        self._merged = merged
        self._indexes = {file: release.parse(file) for file in _INDEXES}
        self._frames: dict[str, Element] = {}
        self._changed: set[str] = set()
        self._files: list[str] = []
        #: The IDs of the LUs that are added, and of the release's that the full text has.
        self._added: set[int] = set()
        self._cited: set[int] = set()
        if merged:
            copy_contents(release.root, folder)
        else:
            _copy_scaffold(release.root, folder)
            remove(self._indexes["fulltextIndex.xml"].findall(tag("corpus")))

    def write_units(self, selection: Selection) -> None:
        """The selection's frames and LUs."""
        frames, indexes, borrowed = (
            self._frames,
            self._indexes,
            [b.unit for b in selection.borrowed],
        )
        wanted = {unit.frame for unit in selection.units} | {unit.frame for unit in borrowed}
        wanted |= {r.other for new in selection.frames for r in new.relations}
        for name in wanted.intersection(self._release.frame_names):
            self._frame(name)
        frame_writer = FrameWriter(frames, indexes["frameIndex.xml"], indexes["frRelation.xml"])
        frame_writer.write(selection.frames, selection.credits)

        lemma_ids = _lemma_ids(selection, self._release)
        writer = UnitWriter(indexes["luIndex.xml"], self._folder / "lu", lemma_ids)
        waiting = progress(selection.units, "Writing LUs")
        while units := list(islice(waiting, _BATCH)):
            asked = [(example, frames[unit.frame]) for unit in units for example in unit.examples]
            fitted = self._labelling.fitted(asked)
            parsed = iter(self._labelling.labeller.parse(e.text for e in fitted if e.frame))
            examples = iter(fitted)
            for unit in units:
                own = tuple(islice(examples, len(unit.examples)))
                parses = [next(parsed) if example.frame else None for example in own]
                writer.write(replace(unit, examples=own), frames[unit.frame], parses)
        copy_accepted(selection.borrowed, self._folder, indexes["luIndex.xml"], frames)
        self._changed = set(frames)
        self._added = {unit.id for unit in selection.units} | {unit.id for unit in borrowed}

    def write_texts(self, paragraphs: Iterable[Paragraph], linker: Linker) -> tuple[int, int]:
        """Return how many documents and targets there are."""
        folder, index = self._folder / "fulltext", self._indexes["fulltextIndex.xml"]
        writer = FullTextWriter(folder, index, self._frame, linker, self._labelling)
        writer.write(paragraphs)
        self._files = [f"fulltext/{file}" for file in writer.files]
        self._cited = writer.units - self._added
        if (sheet := self._release.root / _FULL_TEXT_SHEET).is_file():
            # As it comes, the sheet shows no target that is marked as automatic.
            shown = sheet.read_bytes().replace(b"@status = 'MANUAL'", b"@status != 'UNANN'")
            (self._folder / _FULL_TEXT_SHEET).write_bytes(shown)
        return len(writer.files), writer.targets

    def finish(self) -> list[str]:
        """Return the files that a user might edit."""
        frames, indexes = self._frames, self._indexes
        if self._merged:
            frames = {name: frames[name] for name in self._changed}
        else:
            _cut_down(frames, indexes, self._added | self._cited)
            write_bare(self._cited, self._folder, indexes["luIndex.xml"], frames)
        files = {f"frame/{name}.xml": frame for name, frame in frames.items()} | indexes
        for file, root in files.items():
            save(root, self._folder / file)
        units = self._added if self._merged else self._added | self._cited
        return [*files, *self._files, *(f"lu/lu{number}.xml" for number in units)]

    def _frame(self, name: str) -> Element:
        if name not in self._frames:
            self._frames[name] = self._release.parse(f"frame/{name}.xml")
        return self._frames[name]


def _copy_scaffold(root: Path, folder: Path) -> None:
    for name in ("frame", "lu"):
        (folder / name).mkdir()
    copy_contents(root / "schema", folder / "schema")
    sheets = [file for pattern in _STYLE_SHEETS for file in root.glob(pattern)]
    for file in (root / "semTypes.xml", *sheets):
        shutil.copyfile(file, folder / file.relative_to(root))


def _cut_down(
    frames: Mapping[str, Element], indexes: Mapping[str, Element], kept: set[int]
) -> None:
    """Take out all LUs but the `kept`, and every mention of any other frame."""
    for frame in frames.values():
        remove([lu for lu in frame.iterfind(tag("lexUnit")) if int(lu.attrib["ID"]) not in kept])
        remove([other for other in frame.iter(tag("relatedFrame")) if other.text not in frames])
    units = indexes["luIndex.xml"].iterfind(tag("lu"))
    remove([lu for lu in units if int(lu.attrib["ID"]) not in kept])
    listed = indexes["frameIndex.xml"].iter(tag("frame"))
    remove([frame for frame in listed if frame.get("name") not in frames])
    remove(
        [
            relation
            for relation in indexes["frRelation.xml"].iter(tag("frameRelation"))
            if not {relation.get("superFrameName"), relation.get("subFrameName")} <= frames.keys()
        ]
    )


def _lemma_ids(selection: Selection, release: Release) -> dict[str, int]:
    """The release's lemma IDs of the words that gain a sense."""
    names = {unit.name for unit in selection.units}
    return {
        entry.get("name", ""): int(entry.attrib["lemmaID"])
        for frame in sorted({unit.frame for unit in release.units if unit.name in names})
        for entry in release.parse(f"frame/{frame}.xml").iterfind(tag("lexUnit"))
        if entry.get("name") in names
    }
