"""Where FrameNet, WordNet and our own caches lie."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import platformdirs
from filelock import FileLock

from fnexpand.errors import InputError, MissingDataError
from fnexpand.files import StrPath, make_folder

T = TypeVar("T")

FRAMENET_PACKAGE = "framenet_v17"


def cache_folder() -> Path:
    """The folder for what can be computed again. `FNEXPAND_CACHE` moves it."""
    folder = Path(os.environ.get("FNEXPAND_CACHE") or platformdirs.user_cache_dir("fnexpand"))
    make_folder(folder)
    return folder


def open_cached(name: str, read: Callable[[Path], T], write: Callable[[Path], object]) -> T:
    """Read a file of the cache. If it is missing or damaged, one process writes it first."""
    path = cache_folder() / name
    with suppress(Exception):  # Each library has errors of its own for a damaged file.
        return read(path)
    with FileLock(path.with_suffix(".lock")):
        with suppress(Exception):
            return read(path)
        write(path)
    return read(path)


def framenet_root(path: StrPath | None = None) -> Path:
    """The folder of a release or an export: the given one, or else NLTK's FrameNet 1.7."""
    if path is None:
        root = nltk_corpus(FRAMENET_PACKAGE)
        if root is None or not (root / "luIndex.xml").is_file():
            raise MissingDataError.about("FrameNet 1.7")
        return root
    root = Path(path).expanduser()
    if not (root / "luIndex.xml").is_file():
        raise InputError(
            f"{root} is not a folder with a luIndex.xml. "
            "Give a FrameNet release, unzipped, or an export."
        )
    return root


def nltk_corpus(name: str) -> Path | None:
    """The folder in which NLTK finds a corpus, or else its zip, or else None."""
    if "nltk" not in sys.modules:
        # Importing NLTK takes a second or two. Until then, nobody can have changed its path.
        for place in (*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"):
            folder = os.path.join(os.path.expanduser(place), "corpora", name)
            if place and os.path.isdir(folder):
                return Path(os.path.abspath(folder))

    import nltk

    for resource in (f"corpora/{name}", f"corpora/{name}.zip/{name}/"):
        try:
            found = nltk.data.find(resource)
        except LookupError:
            continue
        zipped = isinstance(found, nltk.data.ZipFilePathPointer)
        return Path(found.zipfile.filename if zipped else found.path)
    return None
