"""Vectors on disk, so that each text is encoded once."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from fnexpand.arrays import Floats
from fnexpand.errors import FnexpandError
from fnexpand.files import progress
from fnexpand.lexicon.locate import cache_folder
from fnexpand.records import Example

T = TypeVar("T", str, Example)

_CHUNK = 512
_RECENT = 2**13


@dataclass(frozen=True)
class VectorCache:
    """The vectors of one encoder. The file grows only with `cache`.

    Without that, the latest ones are kept in memory, since a text repeats its words.
    """

    file: Path
    cache: bool
    _recent: dict[bytes, bytes] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def named(cls, key: str, device: str, *, cache: bool) -> "VectorCache":
        # A GPU computes in half precision, and so gives slightly different vectors.
        return cls(cache_folder() / f"{key}{'' if device == 'cpu' else '-cuda'}.sqlite", cache)

    def vectors(
        self, items: Sequence[T], encode: Callable[[Sequence[T]], Floats], description: str
    ) -> Floats:
        """Vectors are rounded to half precision whether or not they were cached."""
        try:
            return self._vectors(items, encode, description)
        except sqlite3.OperationalError as error:
            raise FnexpandError(
                f"The cache {self.file} cannot be used ({error}). Free some space there, "
                "or set FNEXPAND_CACHE to another folder."
            ) from None
        except sqlite3.DatabaseError:  # It is damaged, so it starts again.
            self.file.unlink(missing_ok=True)
            return self._vectors(items, encode, description)

    def _vectors(
        self, items: Sequence[T], encode: Callable[[Sequence[T]], Floats], description: str
    ) -> Floats:
        keys = [text_key(item) for item in items]
        with closing(sqlite3.connect(self.file, timeout=600)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            if self.file.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise sqlite3.DatabaseError("SQLite would fill the cut page with zeros.")
            found = {key: vector for key in keys if (vector := self._recent.get(key))}
            for start in range(0, len(keys), _CHUNK):
                some = keys[start : start + _CHUNK]
                marks = ",".join("?" * len(some))
                found.update(db.execute(f"SELECT * FROM vectors WHERE key IN ({marks})", some))
            missing = list(
                {k: i for k, i in zip(keys, items, strict=True) if k not in found}.items()
            )
            # Targets that share a sentence then fall in one chunk.
            missing.sort(key=lambda pair: getattr(pair[1], "text", ""))
            starts = range(0, len(missing), _CHUNK)
            for start in (
                progress(starts, description) if len(starts) > 4 and self.cache else starts
            ):
                chunk = missing[start : start + _CHUNK]
                vectors = encode([item for _, item in chunk]).astype(np.float16)
                rows = [(k, v.tobytes()) for (k, _), v in zip(chunk, vectors, strict=True)]
                found.update(rows)
                if self.cache:
                    with db:
                        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        if not self.cache and len(found) <= _RECENT:
            if len(self._recent) + len(found) > _RECENT:
                self._recent.clear()
            self._recent.update(found)
        halves = np.frombuffer(b"".join(found[key] for key in keys), np.float16)
        return halves.reshape(len(keys), -1 if keys else 0).astype(np.float32)


def text_key(item: str | Example) -> bytes:
    content = item if isinstance(item, str) else (item.text, item.offsets)
    return hashlib.blake2b(ascii(content).encode(), digest_size=16).digest()
