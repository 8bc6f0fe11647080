"""A file to read, or standard input, with what the user has said of it."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from fnexpand.errors import InputError

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Source:
    path: str
    encoding: str
    text_field: str | None

    @property
    def name(self) -> str:
        return "Standard input" if self.path == STANDARD_INPUT else self.path

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """The file as text, with its line ends untouched."""
        try:
            if self.path == STANDARD_INPUT:
                stream = io.TextIOWrapper(sys.stdin.buffer, self.encoding, newline="")
                try:
                    yield stream
                finally:
                    stream.detach()
            else:
                with open(self.path, encoding=self.encoding, newline="") as stream:
                    yield stream
        except UnicodeError:
            raise InputError(
                f"{self.name} is not {self.encoding.upper()} text. Save it as plain text in "
                "UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16."
            ) from None
        except OSError as error:
            raise self.unreadable(error) from None

    def unreadable(self, error: OSError) -> InputError:
        return InputError(f"{self.name} cannot be read: {error.strerror or error}.")
