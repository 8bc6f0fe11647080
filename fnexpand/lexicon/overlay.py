"""NLTK's reader over a release and its exports together, with no file copied or linked."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import getmembers, isfunction
from pathlib import Path
from threading import RLock
from typing import Any
from xml.etree.ElementTree import Element

import nltk
from nltk.corpus.reader import FramenetCorpusReader
from nltk.corpus.reader.framenet import AttrDict
from nltk.corpus.reader.xmldocs import XMLCorpusView

from fnexpand.errors import InputError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.release import ACCEPTED, OWN_CORPUS, Release

#: The files that `nltk.corpus.framenet` lists.
INDEXES = ("frRelation.xml", "frameIndex.xml", "fulltextIndex.xml", "luIndex.xml", "semTypes.xml")
#: NLTK's reader fills its indexes as it goes, and another thread would find them half full.
READING = RLock()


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
    """What exports have and their release lacks, as the XML elements that NLTK's reader handles.

    Of a unit that several have, an accepted one counts, and else the first.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._new_frames = lexicon.new_frames
        self.frames = {frame.name: frame.id for frame in self._new_frames}
        self.units: dict[int, Any] = {}
        #: The reader of each new unit by its ID, and of each new frame by its name.
        self.readers: dict[int | str, Any] = {}
        #: The exports' documents by their IDs, as the index lists them and with their readers.
        self.documents: dict[int, tuple[Any, Any]] = {}
        found = []
        for export, manifest in lexicon.manifests.items():
            reader = FramenetCorpusReader(nltk_root(export.root), list(INDEXES))
            for index in INDEXES:
                _check(reader, index)
            reader._buildluindex()
            own = (doc for doc in reader.docs_metadata() if doc.corpname == OWN_CORPUS)
            self.documents = {doc.ID: (doc, reader) for doc in own} | self.documents
            new = set(manifest.units.values())
            found += [(lu, reader) for number, lu in reader._lu_idx.items() if number in new]
            self.readers = {frame.name: reader for frame in manifest.frames} | self.readers
        self._names: dict[str, dict[str, Any]] = {}
        for lu, reader in sorted(found, key=lambda pair: pair[0].status != ACCEPTED):
            names = self._names.setdefault(lu.frameName, {})
            if lu.ID not in self.units and lu.name not in names:
                self.units[lu.ID], self.readers[lu.ID], names[lu.name] = lu, reader, reader

    def frame(self, name: str) -> Element:
        """A new frame, without its units."""
        frame = _parse(self.readers[name], f"frame/{name}.xml", "frame")
        frame[:] = [child for child in frame if not child.tag.endswith("lexUnit")]
        return frame

    def units_in(self, frame: str) -> list[Element]:
        return [
            lu
            for reader in dict.fromkeys(self._names.get(frame, {}).values())
            for lu in _parse(reader, f"frame/{frame}.xml", "frame").iterfind("{*}lexUnit")
            if self.readers.get(int(lu.attrib["ID"])) is reader
        ]

    def relations(self, kind: str) -> list[Element]:
        """The new frames' relations of one type, each from the export that its frame is from."""
        owners = {
            relation.ends(frame.name): self.readers[frame.name]
            for frame in self._new_frames
            for relation in frame.relations
            if relation.type == kind
        }
        return [
            relation
            for reader in dict.fromkeys(owners.values())
            for relation in _parse(reader, "frRelation.xml", "frameRelations").iterfind(
                f"{{*}}frameRelationType[@name='{kind}']/{{*}}frameRelation"
            )
            if owners.get((relation.attrib["superFrameName"], relation.attrib["subFrameName"]))
            is reader
        ]


def _check(reader: Any, file: str) -> None:
    """NLTK's own errors do not say which file is damaged."""
    if (root := Path(str(reader.root))).is_dir():
        Release(root).parse(file)


def _parse(reader: Any, file: str, root: str) -> Element:
    _check(reader, file)
    with XMLCorpusView(reader.abspath(file), root) as view:
        element: Element = view[0]
    return element


def _one_thread_at_a_time(cls: Any) -> Any:
    """Lock NLTK's own methods, and the one that its lazy LUs call back."""

    def locked(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(*args: Any, **kwargs: Any) -> Any:
            with READING:
                return method(*args, **kwargs)

        return call

    for name, method in getmembers(cls, isfunction):
        if name == "_lu_file" or (name in vars(FramenetCorpusReader) and name[0] != "_"):
            setattr(cls, name, locked(method))
    return cls


@_one_thread_at_a_time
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

    def doc(self, fn_docid: int) -> Any:
        if self._additions is None or fn_docid not in self._additions.documents:
            return super().doc(fn_docid)
        listed, reader = self._additions.documents[fn_docid]
        if Path(listed.filename).name != listed.filename:
            raise InputError(
                f"The document {listed.name} of {reader.root} lies outside it. Rename it."
            )
        element = _parse(reader, f"fulltext/{listed.filename}", "fullTextAnnotation")
        document = self._handle_fulltextannotation_elt(element)
        document.update(listed)
        return document

    def _buildcorpusindex(self) -> None:
        super()._buildcorpusindex()
        if self._additions:
            for number, (listed, _) in self._additions.documents.items():
                self._fulltext_idx.setdefault(number, listed)

    def _buildframeindex(self) -> None:
        super()._buildframeindex()
        if self._additions:
            for name, number in self._additions.frames.items():
                self._frame_idx[number] = AttrDict(ID=number, name=name)

    def _buildluindex(self) -> None:
        _check(self, "luIndex.xml")
        super()._buildluindex()
        if self._additions:
            self._lu_idx.update(self._additions.units)

    def _handle_frame_elt(self, elt: Element, *args: Any) -> Any:
        if self._additions:
            elt.extend(self._additions.units_in(elt.attrib["name"]))
        return super()._handle_frame_elt(elt, *args)

    def _handle_framerelationtype_elt(self, elt: Element, *args: Any) -> Any:
        if self._additions:
            elt.extend(self._additions.relations(elt.attrib["name"]))
        return super()._handle_framerelationtype_elt(elt, *args)

    def _lu_file(self, lu: Any, *args: Any) -> Any:
        if self._additions and lu.ID in self._additions.units:
            _check(self._additions.readers[lu.ID], f"lu/lu{lu.ID}.xml")
            return self._additions.readers[lu.ID]._lu_file(lu, *args)
        return super()._lu_file(lu, *args)
