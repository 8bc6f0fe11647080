"""A release and its expansions as one lexicon: which frames, elements and units exist."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from fnexpand.errors import InputError
from fnexpand.files import StrPath
from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.manifest import Manifest
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.new_frames import NewFrame
from fnexpand.lexicon.release import ACCEPTED, Frame, Release, Unit
from fnexpand.lexicon.wordnet import WordNet, load_wordnet

#: Expansions as a user gives them: none, one or several.
Folders = StrPath | Iterable[StrPath] | None


def listed(folders: Folders) -> tuple[str, ...]:
    some = [folders] if isinstance(folders, str | os.PathLike) else folders or ()
    return tuple(os.fspath(folder) for folder in some if folder)


class Lexicon:
    """Nothing is read until it is asked for. Two lexicons of the same unchanged files are equal.

    Exports copy the frames that they add to, so of a frame's copies the first counts.
    """

    def __init__(self, framenet: StrPath | None = None, expansion: Folders = None) -> None:
        self._framenet, self._expansions = framenet, listed(expansion)

    @cached_property
    def release(self) -> Release:
        return Release(framenet_root(self._framenet).resolve())

    @cached_property
    def expansions(self) -> list[Release]:
        roots = dict.fromkeys(framenet_root(folder).resolve() for folder in self._expansions)
        if len(roots) > 1:
            _joined({root: Manifest.read(root) for root in roots})
        return [Release(root) for root in roots]

    @property
    def wordnet(self) -> WordNet:
        return load_wordnet()

    @cached_property
    def units_by_source(self) -> dict[Release, tuple[Unit, ...]]:
        """The units that count as known: none that a program proposed and nobody accepted."""
        added = {e: tuple(u for u in e.units if u.status == ACCEPTED) for e in self.expansions}
        return {self.release: self.release.reviewed_units, **added}

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        return tuple(unit for units in self.units_by_source.values() for unit in units)

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of the known units, as they are written."""
        return frozenset(unit.name for unit in self.units)

    @cached_property
    def added_names(self) -> frozenset[str]:
        """The plain names of the expansions' accepted units."""
        sources = (self.units_by_source[expansion] for expansion in self.expansions)
        return frozenset(plain_name(unit.name) for units in sources for unit in units)

    def knows(self, name: str) -> bool:
        """Whether a unit has this plain name. `english.spellings` finds its other spellings."""
        return plain_name(name) in self._plain_names

    @property
    def frame_names(self) -> list[str]:
        return sorted(self._homes)

    def frame(self, name: str) -> Frame:
        """A frame, with its definition and its elements."""
        return self._homes[name].frame(name)

    @cached_property
    def manifests(self) -> dict[Release, Manifest]:
        return {e: Manifest.read(e.root, expands=self.release) for e in self.expansions}

    @property
    def new_frames(self) -> list[NewFrame]:
        return _joined({e.root: manifest for e, manifest in self.manifests.items()})

    @cached_property
    def _plain_names(self) -> frozenset[str]:
        return frozenset(map(plain_name, self.names))

    @cached_property
    def _homes(self) -> dict[str, Release]:
        sources = reversed([self.release, *self.expansions])
        return {name: source for source in sources for name in source.frame_names}

    @cached_property
    def _stamps(self) -> tuple[object, ...]:
        indexes = (source.root / "luIndex.xml" for source in (self.release, *self.expansions))
        return tuple((index, index.stat().st_mtime_ns) for index in indexes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._stamps == other._stamps

    def __hash__(self) -> int:
        return hash(self._stamps)


def _joined(manifests: dict[Path, Manifest]) -> list[NewFrame]:
    """The exports' new frames, each once. Two different frames may share no name and no ID."""
    firsts: dict[str | int, tuple[Path, NewFrame]] = {}
    for folder, manifest in manifests.items():
        for frame in manifest.frames:
            for key in (frame.name.casefold(), frame.id):
                home, first = firsts.setdefault(key, (folder, frame))
                if (first.name, first.id) != (frame.name, frame.id):
                    raise InputError(
                        f"The frame {frame.name} of {folder} has the name or the ID of another, "
                        f"{first.name} of {home}. Give only one of these expansions, or "
                        "export their proposals from one file."
                    )
    return list(dict.fromkeys(frame for _, frame in firsts.values()))
