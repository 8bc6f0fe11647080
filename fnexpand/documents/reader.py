"""Reading files, folders and standard input as a stream of passages."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from fnexpand.documents.limits import MAX_LINE
from fnexpand.documents.passages import Passage, cut, printable
from fnexpand.errors import InputError
from fnexpand.files import StrPath

STANDARD_INPUT = "-"

_CHUNK = 1 << 16
_JSON_LINES = (".jsonl", ".ndjson", ".json")

#: A document's name, and its text in chunks.
_Document = tuple[str, Iterable[str]]


@dataclass(frozen=True, kw_only=True)
class DocumentReader:
    """Reads plain text, JSON Lines and spaCy's `.spacy` files.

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
                    for _, chunks in self._documents(file):
                        for _ in chunks:
                            pass
                for source, chunks in self._documents(file):
                    yield from cut(source, chunks)
            except InputError as error:
                if self.on_skip is None or len(files) == 1:
                    raise
                self.on_skip(error)
                skipped += 1
        if files and skipped == len(files):
            raise InputError(f"None of the {skipped} files could be read.")

    def _documents(self, file: str) -> Iterator[_Document]:
        suffix = Path(file).suffix.lower()
        if suffix == ".spacy":
            documents = _stored_docs(file)
        elif suffix in _JSON_LINES or (self.text_field and file == STANDARD_INPUT):
            documents = self._records(file)
        else:
            yield printable(file), self._chunks(file)
            return
        empty = True
        for number, text in documents:
            if text.strip():
                empty = False
                yield printable(f"{file}:{number}"), [printable(text)]
        if empty:
            raise _empty(file)

    def _chunks(self, file: str) -> Iterator[str]:
        empty = True
        with self._open(file) as stream:
            for number, chunk in enumerate(iter(partial(stream.read, _CHUNK), "")):
                if "\0" in chunk:
                    raise InputError(
                        f"{_name(file)} is binary, not text. Save it as plain text, "
                        "or if it is UTF-16 give --encoding utf-16."
                    )
                text = chunk if number else chunk.removeprefix("\ufeff")
                empty = empty and not text.strip()
                yield text
        if empty:
            raise _empty(file)

    def _records(self, file: str) -> Iterator[tuple[int, str]]:
        with self._open(file) as stream:
            lines = iter(partial(stream.readline, MAX_LINE + 1), "")
            for number, line in enumerate(lines, 1):
                if record := line.removeprefix("\ufeff").strip():
                    place = f"{_name(file)}, line {number}"
                    if len(line) > MAX_LINE:
                        raise InputError(
                            f"{place} is longer than {MAX_LINE:,} characters. "
                            "Divide the record, or save its text as a plain text file."
                        )
                    yield number, self._text_of(record, place)

    def _text_of(self, line: str, place: str) -> str:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{place} is not a JSON object. Write one whole object on each line.")
        by_any_case = {name.casefold(): name for name in record}
        field = self.text_field or "text"
        field = field if field in record else by_any_case.get(field.casefold(), field)
        if field not in record:
            raise InputError(
                f'{place} has no field "{field}", only {", ".join(list(record)[:10]) or "{}"}. '
                "Name the one that holds the text with --text-field."
            )
        if not isinstance(record[field], str | None):
            raise InputError(f'{place}: the field "{field}" must be a string.')
        return record[field] or ""

    @contextmanager
    def _open(self, file: str) -> Iterator[IO[str]]:
        """The file as text, with its line ends untouched."""
        try:
            if file == STANDARD_INPUT:
                stream = io.TextIOWrapper(sys.stdin.buffer, self.encoding, newline="")
                try:
                    yield stream
                finally:
                    stream.detach()
            else:
                with open(file, encoding=self.encoding, newline="") as stream:
                    yield stream
        except UnicodeError:
            raise InputError(
                f"{_name(file)} is not {self.encoding.upper()} text. Save it as plain text in "
                "UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16."
            ) from None
        except OSError as error:
            raise _unreadable(file, error) from None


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


def _stored_docs(file: str) -> Iterator[tuple[int, str]]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        for number, doc in enumerate(DocBin().from_disk(file).get_docs(Vocab()), 1):
            yield number, doc.text
    except OSError as error:
        raise _unreadable(file, error) from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is not a spaCy DocBin. Save it with DocBin.to_disk.") from None


def _name(file: str) -> str:
    return "Standard input" if file == STANDARD_INPUT else file


def _empty(file: str) -> InputError:
    return InputError(f"{_name(file)} is empty. Give a file that holds text.")


def _unreadable(file: str, error: OSError) -> InputError:
    return InputError(f"{_name(file)} cannot be read: {error.strerror or error}.")
