"""Keeping the files that a user changed by hand, when an export is replaced."""

import hashlib
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from fnexpand.lexicon.manifest import Manifest


def checksums(folder: Path, files: Iterable[str]) -> dict[str, str]:
    return {f: hashlib.sha256((folder / f).read_bytes()).hexdigest()[:16] for f in sorted(files)}


def rescue(old: Path, manifest: Manifest, new: Path) -> list[str]:
    """Copy what is changed in `old` into a folder of its own in `new`, and say so.

    A file or a folder of the user's own is copied too, where the new export would take its name.
    """
    present = checksums(old, (file for file in manifest.checksums if (old / file).is_file()))
    changed = [file for file, checksum in present.items() if checksum != manifest.checksums[file]]
    taken = (entry.name for entry in new.iterdir() if entry.name not in manifest.files)
    own = (path for name in taken for path in (old / name, *sorted((old / name).rglob("*"))))
    changed += [path.relative_to(old).as_posix() for path in own if path.is_file()]
    if not changed:
        return []
    folder = next(name for n in count(1) if not (old / (name := f"edited-{n}")).exists())
    for file in changed:
        (new / folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(old / file, new / folder / file)
    listed = ", ".join(changed[:5]) + (f" and {len(changed) - 5} more" if changed[5:] else "")
    return [
        f"You had changed {listed}. Your copies are now in {folder}/, inside the export. "
        "For a change to last, make it in the proposal file or in a file for --frames."
    ]
