"""An open file, or standard input, unpacked if it is under gzip."""

import gzip
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from fnexpand.documents.limits import ALWAYS_UNPACKED, MAX_FILE, MAX_MARKUP, MAX_PACKING
from fnexpand.errors import InputError

STANDARD_INPUT = "-"

_HEAD = 8192
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """Its content can be taken once: with `open`, `text`, `content` or `package`."""

    path: str
    encoding: str
    text_field: str | None
    #: The first bytes, by which to tell what it is.
    head: bytes
    stream: IO[bytes]

    @property
    def name(self) -> str:
        return _name(self.path)

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """As a stream of text, with its line ends untouched."""
        with self._decoding():
            yield io.TextIOWrapper(self.stream, self.encoding, newline="")

    def text(self) -> str:
        """All of the text, without a BOM, and with every line end as LF."""
        with self._decoding():
            stream = io.TextIOWrapper(io.BytesIO(self.content(MAX_MARKUP)), self.encoding)
            return self.checked(stream.read().removeprefix("\ufeff"))

    def content(self, limit: int = MAX_FILE) -> bytes:
        known = os.path.getsize(self.path) if os.path.isfile(self.path) else 0
        if known > limit or len(content := self.stream.read(limit + 1)) > limit:
            raise InputError(
                f"{self.name} is larger than {limit // 10**6:,} MB, the limit for its format. "
                "Divide it."
            )
        return content

    def package(self) -> IO[bytes]:
        """An Office file, which is a zip archive of XML, if that unpacks within the limits."""
        content = self.content()
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(f.file_size for f in archive.infolist() if "/media/" not in f.filename)
        _check_packing(self.name, size, len(content))
        if size > MAX_MARKUP:
            raise InputError(
                f"{self.name} unpacks to more than the limit of {MAX_MARKUP // 10**6} MB. "
                "Divide it."
            )
        return io.BytesIO(content)

    def checked(self, text: str) -> str:
        if "\0" in text:
            raise InputError(
                f"{self.name} is binary, not text. Save it as plain text, "
                "or if it is UTF-16 give --encoding utf-16."
            )
        return text

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Around a library's parser, since damage can make it raise anything."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise InputError(
                f"{self.name} is damaged, or is not {kind}. Save or fetch it again."
            ) from error

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise InputError(
                f"{self.name} is not {self.encoding.upper()} text. Save it in UTF-8, "
                "or name its encoding, as in --encoding cp1252 or --encoding utf-16."
            ) from None


def suffix_of(path: str | os.PathLike[str]) -> str:
    """In lower case, and under gzip that of what the file holds."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: str, encoding: str = "utf-8", text_field: str | None = None) -> Iterator[Source]:
    name = _name(path)
    with ExitStack() as stack:
        with _reading(name):
            piped = path == STANDARD_INPUT
            raw = _Bytes(name, sys.stdin.buffer if piped else stack.enter_context(open(path, "rb")))
        if raw.head.startswith(_GZIP):
            raw = _Bytes(name, gzip.GzipFile(fileobj=raw), packed=raw)
        yield Source(path, encoding, text_field, raw.head, io.BufferedReader(raw))


class _Bytes(io.RawIOBase):
    """A stream whose head can be seen before it is read, also in a pipe."""

    def __init__(self, name: str, stream: Any, packed: "_Bytes | None" = None) -> None:
        self._name, self._stream, self._packed = name, stream, packed
        self.count = 0
        self.head = self._take(_HEAD)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        taken = self._unread.read(len(buffer)) or self._take(min(len(buffer), 1 << 20))
        buffer[: len(taken)] = taken
        return len(taken)

    def _take(self, size: int) -> bytes:
        with _reading(self._name):
            taken: bytes = self._stream.read(size)
        self.count += len(taken)
        if self._packed:
            _check_packing(self._name, self.count, self._packed.count)
        return taken


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(
            f"{name} is a gzip file that is cut off or damaged. Fetch it again."
        ) from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from None


def _check_packing(name: str, unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MAX_PACKING * packed):
        raise InputError(
            f"{name} unpacks to more than {MAX_PACKING} times its size, the limit for compressed "
            "input. If you trust it, unpack it or save it as text first."
        )


def _name(path: str) -> str:
    return "Standard input" if path == STANDARD_INPUT else path
