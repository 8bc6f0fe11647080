"""The evidence of an unfinished run, kept beside its output so that the next run goes on."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import Any

from fnexpand.documents.passages import Passage
from fnexpand.files import StrPath, atomic_write, content_hash, make_folder
from fnexpand.proposals.gathering.evidence import Evidence

Block = list[Passage]

#: Tagging goes on for this many times as long as the last save took, before the next.
_WORK_PER_SAVE = 30
_RECORDS = ("fnexpand.proposals.", "fnexpand.records", "fnexpand.scoring.pooling")
_CONTAINERS = {("collections", "Counter"), ("array", "array"), ("array", "_array_reconstructor")}


class Checkpoint:
    """A hidden file with the evidence of the first blocks, and a hash of each of them.

    It serves only a run of the same code and settings whose text begins with those blocks.
    """

    def __init__(self, output: StrPath, say: Callable[[str], None]) -> None:
        target = Path(output).expanduser().resolve()
        self._path, self._say = target.with_name(f".{target.name}.resume"), say

    def gather(
        self,
        blocks: Iterable[Block],
        tag: Callable[[Iterable[Block]], Iterable[Evidence]],
        empty: Evidence,
        settings: object,
    ) -> Evidence:
        """The evidence of all blocks. `tag` gives that of each, in order."""
        key = _hash((content_hash(Path(__file__).parents[1], "**/*.py"), settings))
        hashes, evidence = self._load(key) or ([], empty)
        same, blocks = _after(hashes, iter(blocks))
        if not same:
            hashes, evidence = [], empty
        elif hashes:
            self._say("Resuming where the last run stopped.")

        def hashed() -> Iterator[Block]:
            for block in blocks:
                hashes.append(_hash(list(map(vars, block))))
                yield block

        due = 0.0
        for done, part in enumerate(tag(hashed()), len(hashes) + 1):
            evidence.merge(part)
            if done > 1 and (began := monotonic()) >= due:
                make_folder(self._path.parent)
                with atomic_write(self._path, "wb") as file:
                    pickle.dump((key, hashes[:done], evidence), file)
                due = began + _WORK_PER_SAVE * (monotonic() - began)
        return evidence

    def finish(self) -> None:
        """Once the output is written."""
        self._path.unlink(missing_ok=True)

    def _load(self, key: bytes) -> tuple[list[bytes], Evidence] | None:
        try:
            with self._path.open("rb") as file:
                stored_key, hashes, evidence = _RecordsOnly(file).load()
        except Exception:  # There is none, or it is damaged in any of many ways.
            return None
        return (hashes, evidence) if stored_key == key else None


class _RecordsOnly(pickle.Unpickler):
    """Others may write beside the output, so the file can name no code but our records."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _CONTAINERS:
            return super().find_class(module, name)
        if module.startswith(_RECORDS) and "." not in name:
            found = super().find_class(module, name)
            if found.__module__ == module and (is_dataclass(found) or issubclass(found, tuple)):
                return found
        raise pickle.UnpicklingError(name)


def _after(hashes: list[bytes], blocks: Iterator[Block]) -> tuple[bool, Iterator[Block]]:
    """Whether the blocks begin with these; and those that follow, or if not, all of them.

    A pipe can be read only once, so the blocks wait in a temporary file until that is known.
    """
    spool = TemporaryFile()  # noqa: SIM115 (it may outlive this call)
    count = matched = 0
    for expected, block in zip(hashes, blocks, strict=False):
        pickle.dump(block, spool)
        count += 1
        if _hash(list(map(vars, block))) != expected:
            break
        matched += 1
    if matched == len(hashes):
        spool.close()
        return True, blocks

    def again() -> Iterator[Block]:
        with spool:
            spool.seek(0)
            yield from (pickle.load(spool) for _ in range(count))

    return False, chain(again(), blocks)


def _hash(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=12).digest()
