"""Records that wait on disk for a second pass, since standard input cannot be read again."""

import pickle
from collections.abc import Iterable, Iterator
from typing import IO, Generic, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """Keeps items in an open temporary file. Add them all before reading any."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def add(self, item: T) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def passing(self, items: Iterable[T]) -> Iterator[T]:
        """The items, each of which is added as it goes by."""
        for item in items:
            self.add(item)
            yield item

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        for _ in range(self._count):
            yield pickle.load(self._file)
