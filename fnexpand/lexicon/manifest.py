"""`expansion.json`, which marks a folder as an export and says what is new in it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fnexpand.errors import InputError
from fnexpand.lexicon.new_frames import INHERITANCE, NewElement, NewFrame, NewRelation
from fnexpand.lexicon.release import Release

NAME = "expansion.json"
#: Every proposal that the export was made from.
PROPOSALS = "proposals.csv"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Manifest:
    """`units` has each new LU's ID under its proposal's, and `files` the folder's own entries.

    `checksums` are those of the files that a user might edit, by their paths in the folder.
    """

    release: str
    merged: bool
    units: dict[str, int]
    frames: list[NewFrame]
    files: list[str]
    checksums: dict[str, str] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        stored = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / NAME).write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path, *, expands: Release | None = None) -> "Manifest":
        """An export's manifest. With `expands`, an export of any other release is refused."""
        path = folder / NAME
        if not path.is_file():
            raise InputError(f"{folder} has no {NAME}. Give a folder from `fnexpand export`.")
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            newer = stored.pop("format_version") > FORMAT_VERSION
            if not newer:
                manifest = cls(**stored | {"frames": [_frame(**f) for f in stored["frames"]]})
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(f"{path} is damaged. Export again, into a new folder.") from None
        if newer:
            raise InputError(f"{folder} was exported by a newer fnexpand. Upgrade fnexpand.")
        if expands and manifest.release != expands.version:
            raise InputError(
                f"{folder} expands FrameNet {manifest.release}, not {expands.version}. "
                "Give that release, or export again with this one."
            )
        return manifest


def _frame(*, parent: str | None = None, **stored: Any) -> NewFrame:
    """In version 1 a frame had one `parent`, and neither elements nor relations."""
    elements = tuple(NewElement(**element) for element in stored.pop("elements", ()))
    relations = tuple(NewRelation(**relation) for relation in stored.pop("relations", ()))
    inherited = (NewRelation(INHERITANCE, parent),) if parent else ()
    return NewFrame(**stored, elements=elements, relations=inherited + relations)
