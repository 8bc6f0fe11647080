"""Writing a file or a folder whole or not at all, hashing files, and showing progress."""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from fnexpand.errors import InputError
from fnexpand.workspace import stand_in, swap

if TYPE_CHECKING:
    from rich.progress import Progress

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
    with stand_in(target) as new:
        with open(new, mode, **open_kwargs) as file:
            if target.exists():
                shutil.copymode(target, new)
            yield file
            file.flush()
            os.fsync(file.fileno())
        new.replace(target)


@contextmanager
def atomic_folder(path: Path, *, keep: Iterable[str] = ()) -> Iterator[Path]:
    """Give an empty stand-in for the folder `path`, which takes its place once it is complete.

    The entries named in `keep` are in both folders when one replaces the other. Whatever the
    umask, only the owner may write to the rest, since NLTK reads no other data.
    """
    make_folder(path.parent)
    with stand_in(path) as new:
        new.mkdir()
        yield new
        for entry in (new, *new.rglob("*")):
            entry.chmod(stat.S_IMODE(entry.stat().st_mode) & ~(stat.S_IWGRP | stat.S_IWOTH))
        for name in keep:
            if (path / name).is_dir() and not (path / name).is_symlink():
                shutil.copytree(path / name, new / name, symlinks=True, copy_function=_link)
            else:
                _link(path / name, new / name)
        if path.exists():
            swap(new, path)
        else:
            new.rename(path)


def _link(source: StrPath, target: StrPath) -> None:
    """The same file under a second name, or a copy where the disk has no such links."""
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(source, target, follow_symlinks=False)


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
    with _bar("MofNCompleteColumn") as bar:
        yield from bar.track(iterable, total=total, description=description)


@contextmanager
def working(description: str) -> Iterator[Callable[[float], None]]:
    """A bar with the time that has passed. It pulses until it is told the share that is done."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    with _bar("TimeElapsedColumn") as bar:
        task = bar.add_task(description, total=None)
        yield lambda share: bar.update(task, completed=share, total=1)


def _bar(last_column: str) -> "Progress":
    import rich.progress
    from rich.console import Console

    return rich.progress.Progress(
        *rich.progress.Progress.get_default_columns(),
        getattr(rich.progress, last_column)(),
        console=Console(stderr=True),
        transient=True,
        # Rich would send the results to its own console, which is standard error.
        redirect_stdout=sys.stdout.isatty(),
    )


def resource(name: str) -> Path:
    """A file or a folder that ships with the package."""
    return Path(str(files("fnexpand_resources") / name))
