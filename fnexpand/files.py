"""Writing a file or a folder whole or not at all, hashing files, and showing progress."""

import hashlib
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, TypeVar

from fnexpand.errors import InputError

T = TypeVar("T")

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: StrPath, mode: str = "w", **open_kwargs: Any) -> Iterator[IO[Any]]:
    """Open a stand-in for `path`, which takes its place once it is complete and on disk.

    Text is UTF-8 unless another encoding is given. A file that is replaced keeps its permissions.
    """
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise InputError(f"The folder {Path(path).parent} does not exist. Create it first.")
    if "b" not in mode:
        open_kwargs.setdefault("encoding", "utf-8")
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        with open(partial, mode, **open_kwargs) as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path, *, keep: Iterable[str] = ()) -> Iterator[Path]:
    """Give an empty stand-in for the folder `path`, which takes its place once it is complete.

    The entries named in `keep` move over from the folder that is replaced. Whatever the umask,
    only the owner may write to the result, since NLTK reads no other data.
    """
    make_folder(path.parent)
    workspace = Path(tempfile.mkdtemp(".partial", f".{path.name}.", path.parent))
    new, old = workspace / "new", workspace / "old"
    try:
        new.mkdir()
        yield new
        for entry in (new, *new.rglob("*")):
            entry.chmod(stat.S_IMODE(entry.stat().st_mode) & ~(stat.S_IWGRP | stat.S_IWOTH))
        if path.exists():
            path.rename(old)
        new.rename(path)
    finally:
        # Should this fail in turn, the workspace stays, and the old folder in it.
        if old.exists() and new.exists():
            old.rename(path)
        elif old.exists():
            for name in keep:
                (old / name).rename(path / name)
        shutil.rmtree(workspace, ignore_errors=True)


def make_folder(path: Path) -> None:
    """Make a folder and its missing parents, none of them writable by others."""
    for folder in (*reversed(path.parents), path):
        if not folder.exists():
            folder.mkdir(mode=0o755, exist_ok=True)


def is_writable(folder: Path) -> bool:
    """Whether the folder can be written to, or made."""
    existing = next(place for place in (folder, *folder.parents) if place.exists())
    return existing.is_dir() and os.access(existing, os.W_OK)


def check_writable(folder: Path) -> None:
    if not is_writable(folder):
        raise InputError(f"The folder {folder} cannot be written to. Choose another place.")


def copy_contents(source: Path, target: Path) -> None:
    """Copy a folder's files without their links and permissions, which NLTK might refuse."""
    target.mkdir(exist_ok=True)
    for entry in source.iterdir():
        copy = copy_contents if entry.is_dir() else shutil.copyfile
        copy(entry, target / entry.name)


def content_hash(folder: Path, *patterns: str) -> str:
    """A hash of the matching files, which is the same for any copy of the folder."""
    digest = hashlib.sha256()
    for file in sorted({file for pattern in patterns for file in folder.glob(pattern)}):
        status = file.stat()
        digest.update(_file_hash(file, (status.st_size, status.st_mtime_ns, status.st_ctime_ns)))
    return digest.hexdigest()[:12]


@lru_cache(256)
def _file_hash(file: Path, stamp: tuple[int, ...]) -> bytes:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            digest.update(block)
    return digest.digest()


def progress(iterable: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Pass the items through, with a progress bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield from iterable
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        # Rich would send the results to its own console, which is standard error.
        redirect_stdout=sys.stdout.isatty(),
    )
    with bar:
        yield from bar.track(iterable, total=total, description=description)
