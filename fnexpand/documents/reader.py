"""Reading files, folders and standard input as a stream of passages."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from fnexpand.documents.formats import FORMATS
from fnexpand.documents.kinds import format_of
from fnexpand.documents.passages import Passage, Token, cut, printable
from fnexpand.documents.source import STANDARD_INPUT, Source, opened
from fnexpand.errors import InputError
from fnexpand.files import StrPath

_CHUNK = 1 << 16

#: A document's name, its text in chunks, and any tokens that it came with.
_Document = tuple[str, Iterable[str], tuple[Token, ...]]


@dataclass(frozen=True, kw_only=True)
class DocumentReader:
    """Reads plain text, and the `FORMATS`, also under gzip.

    A record's text is in the field `text`. With a `text_field`, standard input is JSON Lines too.

    Among several files, one that cannot be read goes to `on_skip` and the rest are read. Without
    `on_skip`, or when it is the only file, it raises `InputError`.
    """

    encoding: str = "utf-8"
    text_field: str | None = None
    on_skip: Callable[[InputError], None] | None = None
    #: The file or folder that the command writes, which is no part of a folder that it reads.
    output: StrPath | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise InputError(
                f"{self.encoding} is not an encoding. Give one such as utf-8, cp1252 or utf-16."
            ) from None

    def read(self, paths: Iterable[StrPath]) -> Iterator[Passage]:
        """The passages of every file, once. A missing path is refused before any is read."""
        files: dict[str, str] = {}
        output = os.path.realpath(self.output) if self.output else None
        for path in paths:
            for file in _files(os.fspath(path)):
                is_output = output and Path(os.path.realpath(file)).is_relative_to(output)
                if file == os.fspath(path) or not is_output:
                    files.setdefault(os.path.abspath(file), file)
        return self._passages(list(files.values()))

    def _passages(self, files: list[str]) -> Iterator[Passage]:
        skipped = 0
        for file in files:
            try:
                if file != STANDARD_INPUT and os.path.isfile(file):
                    # A quick pass first, so that a fault near the end leaves no half-used file.
                    for _, chunks, _ in self._documents(file):
                        for _ in chunks:
                            pass
                for name, chunks, tokens in self._documents(file):
                    yield from (
                        [Passage(name, 0, "".join(chunks), tokens)] if tokens else cut(name, chunks)
                    )
            except InputError as error:
                if self.on_skip is None or len(files) == 1:
                    raise
                self.on_skip(error)
                skipped += 1
        if files and skipped == len(files):
            raise InputError(f"None of the {skipped} files could be read.")

    def _documents(self, file: str) -> Iterator[_Document]:
        with opened(file, self.encoding, self.text_field) as source:
            if not (suffix := format_of(source)):
                yield printable(file), _chunks(source), ()
                return
            empty = True
            for number, content in resolve_name(FORMATS[suffix])(source):
                tokens = () if isinstance(content, str) else content
                text = "".join(t.form + " " * t.space for t in tokens) if tokens else content
                if text.strip():
                    empty = False
                    name = file if number is None else f"{file}:{number}"
                    yield printable(name), [printable(text)], tokens
            if empty:
                raise _empty(source)


def _chunks(source: Source) -> Iterator[str]:
    empty = True
    with source.open() as stream:
        for number, chunk in enumerate(iter(partial(stream.read, _CHUNK), "")):
            text = source.checked(chunk if number else chunk.removeprefix("\ufeff"))
            empty = empty and not text.strip()
            yield text
    if empty:
        raise _empty(source)


def _files(path: str) -> list[str]:
    """The path itself, or the files under it in order of name, less the hidden ones."""
    if path == STANDARD_INPUT:
        return [path]
    if not os.path.exists(path):
        raise InputError(f"{path} does not exist. Give a text file, a folder of them, or -.")
    if not os.path.isdir(path):
        return [path]
    found: list[str] = []
    # A subfolder that cannot be listed is kept, to be named as unreadable in its turn.
    for folder, folders, names in os.walk(path, onerror=lambda error: found.append(error.filename)):
        folders[:] = (name for name in folders if not name.startswith("."))
        found.extend(os.path.join(folder, name) for name in names if not name.startswith("."))
    # Opening a named pipe that nobody writes to would wait for ever.
    files = sorted(file for file in found if not _is_pipe(file))
    if not files:
        raise InputError(f"The folder {path} has no files. Give one that holds text.")
    return files


def _is_pipe(file: str) -> bool:
    return os.path.exists(file) and Path(file).is_fifo()


def _empty(source: Source) -> InputError:
    return InputError(f"{source.name} is empty. Give a file that holds text.")
