"""The hidden folder in which a file or a folder is made, and the step that puts it in place."""

import ctypes
import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from fnexpand.errors import NO_ROOM

_HERE, _EXCHANGE = -100, 2  # Linux's AT_FDCWD; its RENAME_EXCHANGE and macOS's RENAME_SWAP


@contextmanager
def stand_in(path: Path) -> Iterator[Path]:
    """A free name on the disk of `path`. Whatever has that name in the end is deleted."""
    clear_up(path)
    workspace = Path(tempfile.mkdtemp(".partial", f".{path.name}.", path.parent))
    lock = FileLock(workspace / "lock")
    try:
        with suppress(NotImplementedError, OSError):  # Some network disks have no locks.
            lock.acquire()
        yield workspace / "new"
    except OSError as error:
        # A copy that fails names its source, and a write names nothing.
        written = Path(str(error.filename2 or error.filename or workspace))
        if error.errno in NO_ROOM and written.is_relative_to(workspace):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        lock.release()
        _remove(workspace, path)


def clear_up(path: Path) -> None:
    """Remove what killed runs left beside `path`. A workspace that is in use is locked."""
    for left in path.parent.glob(f".{glob.escape(path.name)}.{'[!.]' * 8}.partial"):
        with suppress(NotImplementedError, OSError):
            if left.is_dir():
                with FileLock(left / "lock", timeout=0):
                    pass
                _remove(left, path)
            else:
                left.unlink()


def swap(new: Path, path: Path) -> None:
    """Put a stand-in in the place of a folder: in one step, where the disk can do that."""
    if not _exchange(os.fsencode(new), os.fsencode(path)):
        aside = path.rename(_aside(new.parent))
        new.rename(path)
        aside.rename(new)


def _exchange(one: bytes, other: bytes) -> bool:
    with suppress(AttributeError):  # The C library lacks the call.
        if sys.platform == "linux":
            return not ctypes.CDLL(None).renameat2(_HERE, one, _HERE, other, _EXCHANGE)
        if sys.platform == "darwin":
            return not ctypes.CDLL(None).renamex_np(one, other, _EXCHANGE)
    return False


def _aside(workspace: Path) -> Path:
    """Where the old folder lies between two steps: in sight, under its own name and `.old`."""
    return workspace.with_name(workspace.name[1:]).with_suffix(".old")


def _remove(workspace: Path, path: Path) -> None:
    """What was set aside goes back first. Version 0.1 set it aside inside the workspace."""
    for old in filter(Path.is_dir, (_aside(workspace), workspace / "old")):
        if not path.exists():
            old.rename(path)
            continue
        for name in set(os.listdir(old)) - set(os.listdir(path)):
            (old / name).rename(path / name)
        shutil.rmtree(old)
    shutil.rmtree(workspace, ignore_errors=True)
