"""A proposal file that several threads and processes change, such as `review` and `propose`."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock

from fnexpand.errors import InputError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.locate import cache_folder
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.proposals.storage.frame_files import FrameFile


class Store:
    """Each change is made under a lock, to what is on disk at that moment, so none is lost."""

    def __init__(
        self, path: StrPath, lexicon: Lexicon | None = None, written: FrameFile | None = None
    ) -> None:
        self.path = Path(path)
        self.lexicon = lexicon or Lexicon()
        self.frames = FrameNames(self.lexicon)
        self._read = partial(files.read, path, self.lexicon, written=written)
        self._writer = files.Writer(path)
        self._file = ProposalFile()
        self._stamp: tuple[int, ...] | None = None
        self._thread_lock = threading.RLock()

    def load(self) -> ProposalFile:
        """The file as it is on disk. It is the same object for as long as that does not change."""
        with self._thread_lock:
            if self._refresh():
                self._writer.render(self._file)  # Now, so that the first decision is quick too.
            return self._file

    def update(
        self, change: Callable[[ProposalFile], ProposalFile], *, create: bool = False
    ) -> ProposalFile:
        """Apply a change, and return once the result is on disk."""
        with self._thread_lock, _locked(self.path.resolve().parent):
            if self.path.exists() or not create:
                self._refresh()
            file = change(self._file)
            self._writer.write(file)
            self._file, self._stamp = file, self._stamp_on_disk()
            return file

    def _refresh(self) -> bool:
        stamp = self._stamp_on_disk()
        if stale := stamp is None or stamp != self._stamp:
            self._file, self._stamp = self._read(), stamp
        return stale

    def _stamp_on_disk(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock the folder itself, since the file is replaced. All users share it, and nothing is left.

    Windows cannot lock a folder, so there one lock in the cache serves for all.
    """
    if sys.platform == "win32":
        with FileLock(cache_folder() / "proposals.lock"):
            yield
    else:
        import fcntl

        try:
            descriptor = os.open(folder, os.O_RDONLY)
        except OSError as error:
            raise InputError(
                f"The folder {folder} cannot be opened: {error.strerror}. "
                "Create it, or choose another."
            ) from None
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # A forked child may hold a copy.
            os.close(descriptor)
