"""The LUs that an export holds only because its full text needs them."""

import shutil
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

from fnexpand.errors import InputError
from fnexpand.lexicon.release import Release
from fnexpand.writer.markup import Element, add, document, save, tag
from fnexpand.writer.selection import Borrowed
from fnexpand.writer.units import add_header


def copy_accepted(
    borrowed: Iterable[Borrowed], folder: Path, index: Element, frames: dict[str, Element]
) -> None:
    """The expansions' LUs as they stand there, with their sentences."""
    listed: dict[Release, dict[str | None, Element]] = {}
    for _, source, unit in borrowed:
        if source not in listed:
            listed[source] = {lu.get("ID"): lu for lu in source.parse("luIndex.xml")}
        entry = source.parse(f"frame/{unit.frame}.xml").find(f"{tag('lexUnit')}[@ID='{unit.id}']")
        if entry is None:
            raise InputError(
                f"{unit.frame}.xml of {source.root} lacks {unit.name}. Export it again."
            )
        index.append(deepcopy(listed[source][str(unit.id)]))
        frames[unit.frame].append(entry)
        source.parse(file := f"lu/lu{unit.id}.xml")
        shutil.copyfile(source.root / file, folder / file)


def write_bare(numbers: set[int], folder: Path, index: Element, frames: dict[str, Element]) -> None:
    """The release's LUs of these IDs without their sentences, which weigh 55 kB an LU."""
    for lu in index.iterfind(tag("lu")):
        if int(lu.attrib["ID"]) in numbers:
            lu.attrib.update({"hasAnnotation": "false", "numAnnotInstances": "0"})
    for name, frame in frames.items():
        for entry in frame.iterfind(tag("lexUnit")):
            if int(entry.attrib["ID"]) in numbers:
                for count in entry.iterfind(tag("sentenceCount")):
                    count.attrib.update({"annotated": "0", "total": "0"})
                identity = {key: entry.get(key) for key in ("ID", "name", "POS", "status")}
                root = document("lexUnit", **identity, frame=name, frameID=frame.get("ID"))
                root.set("totalAnnotated", "0")
                add_header(root, frame)
                for part in ("definition", "lexeme", "semType"):
                    root.extend(map(deepcopy, entry.iterfind(tag(part))))
                add(root, "valences")
                save(root, folder / "lu" / f"lu{entry.get('ID')}.xml")
