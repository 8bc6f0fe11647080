"""NLTK's reader over a release and an export together, with no file copied or linked."""

import os
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import nltk
from nltk.corpus.reader import FramenetCorpusReader
from nltk.corpus.reader.framenet import AttrDict
from nltk.corpus.reader.xmldocs import XMLCorpusView

from fnexpand.errors import InputError
from fnexpand.lexicon.manifest import Manifest

#: The files that `nltk.corpus.framenet` lists.
INDEXES = ("frRelation.xml", "frameIndex.xml", "fulltextIndex.xml", "luIndex.xml", "semTypes.xml")


def nltk_root(folder: Path) -> str:
    """A folder that the user has named, as a root for NLTK, which reads only under its path."""
    root = folder.resolve()
    if not any(root.is_relative_to(Path(str(home)).resolve()) for home in nltk.data.path):
        nltk.data.path.append(os.fspath(root))
    try:
        FramenetCorpusReader(os.fspath(root), []).open("luIndex.xml").close()
    except (OSError, ValueError):
        raise InputError(
            f"NLTK does not read {folder}, since its files are links or others may write to them. "
            "Copy it with `cp -RL`, and run `chmod -R go-w` on the copy."
        ) from None
    return os.fspath(root)


class Additions:
    """What an export has and its release lacks, as the XML elements that NLTK's reader handles."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.reader = FramenetCorpusReader(nltk_root(folder), list(INDEXES))
        self.frames = {frame.name: frame.id for frame in manifest.frames}
        self.reader._buildluindex()
        new = set(manifest.units.values())
        self.units = {number: lu for number, lu in self.reader._lu_idx.items() if number in new}
        self._extended = {lu.frameName for lu in self.units.values()} - self.frames.keys()

    def frame(self, name: str) -> Element:
        return self._parse(f"frame/{name}.xml", "frame")

    def units_in(self, frame: str) -> list[Element]:
        """The new LUs of one of the release's frames."""
        listed = self.frame(frame).iterfind("{*}lexUnit") if frame in self._extended else ()
        return [lu for lu in listed if int(lu.attrib["ID"]) in self.units]

    def inheritances(self) -> list[Element]:
        """The relations of the new frames to their parents."""
        if not self.frames:
            return []
        relations = self._parse("frRelation.xml", "frameRelations").iterfind(".//{*}frameRelation")
        return [relation for relation in relations if relation.get("subFrameName") in self.frames]

    def _parse(self, file: str, root: str) -> Element:
        with XMLCorpusView(self.reader.abspath(file), root) as view:
            element: Element = view[0]
        return element


class OverlayReader(FramenetCorpusReader):  # type: ignore[misc]
    """Adds to each index and frame as NLTK reads it, so every method of NLTK's sees one lexicon."""

    _additions: Additions | None = None

    def frame_by_name(
        self,
        fn_fname: str,
        ignorekeys: list[str] = [],  # noqa: B006 (NLTK's signature)
        check_cache: bool = True,
    ) -> Any:
        if self._additions is None or fn_fname not in self._additions.frames:
            return super().frame_by_name(fn_fname, ignorekeys, check_cache)
        if not self._frame_idx:
            self._buildframeindex()
        number = self._additions.frames[fn_fname]
        if "_type" not in self._frame_idx[number]:
            element = self._additions.frame(fn_fname)
            self._frame_idx[number] = self._handle_frame_elt(element, ignorekeys)
            self._frame_idx[number].URL = ""
        return self._frame_idx[number]

    def _buildframeindex(self) -> None:
        super()._buildframeindex()
        if self._additions:
            for name, number in self._additions.frames.items():
                self._frame_idx[number] = AttrDict(ID=number, name=name)

    def _buildluindex(self) -> None:
        super()._buildluindex()
        if self._additions:
            self._lu_idx.update(self._additions.units)

    def _handle_frame_elt(self, elt: Element, *args: Any) -> Any:
        if self._additions:
            elt.extend(self._additions.units_in(elt.attrib["name"]))
        return super()._handle_frame_elt(elt, *args)

    def _handle_framerelationtype_elt(self, elt: Element, *args: Any) -> Any:
        if self._additions and elt.get("name") == "Inheritance":
            elt.extend(self._additions.inheritances())
        return super()._handle_framerelationtype_elt(elt, *args)

    def _lu_file(self, lu: Any, *args: Any) -> Any:
        if self._additions and lu.ID in self._additions.units:
            return self._additions.reader._lu_file(lu, *args)
        return super()._lu_file(lu, *args)
