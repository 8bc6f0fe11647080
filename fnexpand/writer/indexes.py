"""The XML files of an export: the release's, whole or cut down, with the new LUs and frames."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from fnexpand.files import copy_contents, progress
from fnexpand.lexicon.release import Release
from fnexpand.writer.frames import FrameWriter
from fnexpand.writer.markup import Element, remove, save, tag
from fnexpand.writer.selection import Selection
from fnexpand.writer.units import UnitWriter

_INDEXES = ("frameIndex.xml", "luIndex.xml", "frRelation.xml", "fulltextIndex.xml")
_STYLE_SHEETS = ("*.xsl", "frame/*.xsl", "lu/*.xsl")


def write_xml(folder: Path, selection: Selection, release: Release, *, merged: bool) -> list[str]:
    """Fill an empty folder. Return the files that are no plain copies of the release's."""
    wanted = {unit.frame for unit in selection.units} | {
        r.other for new in selection.frames for r in new.relations
    }
    frames = {n: release.parse(f"frame/{n}.xml") for n in release.frame_names if n in wanted}
    indexes = {file: release.parse(file) for file in _INDEXES}
    if merged:
        copy_contents(release.root, folder)
    else:
        _copy_scaffold(release.root, folder)
        _cut_down(frames, indexes)

    frame_writer = FrameWriter(frames, indexes["frameIndex.xml"], indexes["frRelation.xml"])
    frame_writer.write(selection.frames, selection.credits)
    unit_writer = UnitWriter(indexes["luIndex.xml"], folder / "lu", _lemma_ids(selection, release))
    for unit in progress(selection.units, "Writing LUs"):
        unit_writer.write(unit, frames[unit.frame])

    for name, frame in frames.items():
        save(frame, folder / "frame" / f"{name}.xml")
    for file, index in indexes.items():
        save(index, folder / file)
    units = (f"lu/lu{unit.id}.xml" for unit in selection.units)
    return [*indexes, *(f"frame/{name}.xml" for name in frames), *units]


def _copy_scaffold(root: Path, folder: Path) -> None:
    for name in ("frame", "lu"):
        (folder / name).mkdir()
    copy_contents(root / "schema", folder / "schema")
    sheets = [file for pattern in _STYLE_SHEETS for file in root.glob(pattern)]
    for file in (root / "semTypes.xml", *sheets):
        shutil.copyfile(file, folder / file.relative_to(root))


def _cut_down(frames: Mapping[str, Element], indexes: Mapping[str, Element]) -> None:
    """Take out the release's LUs and documents, and every mention of any other frame."""
    for frame in frames.values():
        remove(frame.findall(tag("lexUnit")))
        remove([other for other in frame.iter(tag("relatedFrame")) if other.text not in frames])
    remove(indexes["luIndex.xml"].findall(tag("lu")))
    remove(indexes["fulltextIndex.xml"].findall(tag("corpus")))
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
