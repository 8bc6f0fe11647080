"""Files of arrays, whose large tables stay on disk.

A text needs few rows of those. They are read and not mapped, since the system maps the pages around
each row too, and would soon have the whole table in memory.
"""

import json
import math
import os
import sys
import threading
import weakref
import zlib
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from fnexpand.files import atomic_write

_KINDS = {"F": "float", "I": "int", "U": "uint", "B": "bool"}
#: The CRC-32 of any bytes that end in their own.
_WHOLE = 0x2144DF1C


class OpenFile:
    """It may be read from several threads, and after a fork."""

    def __init__(self, path: Path) -> None:
        self._file, self._lock = path.open("rb", buffering=0), threading.Lock()
        weakref.finalize(self, self._file.close)

    def read(self, size: int, offset: int) -> bytes:
        if sys.platform != "win32":
            return os.pread(self._file.fileno(), size, offset)
        with self._lock:
            self._file.seek(offset)
            return self._file.read(size)


@dataclass(frozen=True)
class DiskRows:
    """An array at an `offset` in a file. `np.asarray` reads all of it."""

    file: OpenFile
    offset: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        whole = self.file.read(math.prod(self.shape) * self.dtype.itemsize, self.offset)
        return np.array(np.frombuffer(whole, self.dtype).reshape(self.shape), dtype)

    def __getitem__(self, rows: Any) -> np.ndarray:
        """By their numbers, or by a slice that has no step."""
        read, offset = self.file.read, self.offset
        size = math.prod(self.shape[1:]) * self.dtype.itemsize
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self))
            content = read((stop - start) * size, offset + start * size)
        else:
            content = b"".join([read(size, offset + row * size) for row in map(int, rows)])
        return np.frombuffer(content, self.dtype).reshape(-1, *self.shape[1:])


Table = np.ndarray | DiskRows


def read_arrays(path: Path, on_disk: Callable[[str, DiskRows], bool]) -> dict[str, Any]:
    """The arrays of a safetensors file. Those `on_disk` are `DiskRows`."""
    file = OpenFile(path)
    arrays: dict[str, Table] = {}
    size = int.from_bytes(file.read(8, 0), "little")
    for name, about in json.loads(file.read(size, 8)).items():
        dtype = np.dtype(_KINDS[about["dtype"][0]] + about["dtype"].lstrip("BFILOU"))
        rows = DiskRows(file, 8 + size + about["data_offsets"][0], dtype, tuple(about["shape"]))
        if on_disk(name, rows):
            arrays[name] = rows
        else:
            whole = np.fromfile(path, dtype, math.prod(rows.shape), offset=rows.offset)
            arrays[name] = whole.reshape(rows.shape)
    return arrays


def write_checked(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """Safetensors, and then their checksum."""
    content = save(dict(arrays))
    with atomic_write(path, "wb") as file:
        file.writelines([content, zlib.crc32(content).to_bytes(4, "little")])


def read_checked(path: Path, on_disk: Container[str] = ()) -> dict[str, Any]:
    if checksum(path) != _WHOLE:
        raise ValueError(f"{path} is not as it was written")
    return read_arrays(path, lambda name, _: name in on_disk)


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(2**18):
            total = zlib.crc32(block, total)
    return total


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
