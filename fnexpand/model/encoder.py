"""Vectors for texts and for targets in context, with a cache on disk."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from tokenizers import Encoding, Tokenizer

from fnexpand.files import progress
from fnexpand.lexicon.locate import cache_folder
from fnexpand.model.arrays import Floats
from fnexpand.model.runtime import EncoderSpec, Runtime, open_runtime
from fnexpand.records import Example, Offsets

T = TypeVar("T", str, Example)

# A longer sentence is read in windows on a fixed grid, so a target's vector does not depend on
# which other targets the sentence has. A longer definition is cut.
_WINDOW = 96
_STRIDE = 72
_CHUNK = 512
# A definition starts with the kind of thing that it defines, which says most about the frame.
_FADING = 0.15


class Encoder:
    """One pretrained encoder. With `remember`, all that it encodes is added to the cache.

    Only training and `download` remember, so nothing of a user's text is left on disk.
    """

    def __init__(self, spec: EncoderSpec, *, device: str = "cpu", remember: bool = False) -> None:
        self.spec = spec
        self._device = device
        self._remember = remember
        # A GPU computes in half precision, and so gives slightly different vectors.
        self._cache = cache_folder() / f"{spec.key}{'' if device == 'cpu' else '-cuda'}.sqlite"

    def texts(self, texts: Sequence[str]) -> Floats:
        """(texts, width), for texts of the form `word` or `word: definition`."""
        return self._through_cache(texts, self._encode_texts, "Encoding definitions")

    def targets(self, examples: Sequence[Example]) -> Floats:
        """(examples, 2 * width): each target in its sentence, and then its surroundings."""
        if examples and not self._remember:
            return self._encode_targets(examples).astype(np.float16).astype(np.float32)
        return self._through_cache(examples, self._encode_targets, "Encoding sentences")

    def copy_texts(self, texts: Sequence[str], folder: Path) -> None:
        """Put the vectors of these texts, and no others, into the cache at `folder`."""
        other = Encoder(self.spec, device=self._device, remember=True)
        other._cache = folder / self._cache.name
        other._through_cache(texts, self.texts, "Copying vectors")

    @cached_property
    def runtime(self) -> Runtime:
        return open_runtime(self.spec, self._device)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.spec.folder() / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # "[SEP]" in a user's text is text.
        tokenizer.encode_special_tokens = True
        return tokenizer

    def _pieces(self, text: str) -> Encoding:
        # The tokenizer refuses lone surrogates. Each becomes one "?", so the offsets hold.
        return self._tokenizer.encode(text.encode(errors="replace").decode())

    def _encode_texts(self, texts: Sequence[str]) -> Floats:
        pieces = [self._pieces(text) for text in texts]
        states = self.runtime([_window(some.ids, 0) for some in pieces])
        return np.stack(list(map(_pool_text, states, pieces, texts)))

    def _encode_targets(self, examples: Sequence[Example]) -> Floats:
        pieces = {text: self._pieces(text) for text in {example.text for example in examples}}
        spans = {text: np.array(p.offsets[1:-1]).reshape(-1, 2) for text, p in pieces.items()}
        wanted = defaultdict(list)
        for number, example in enumerate(examples):
            start, rows = _locate(spans[example.text], example.offsets)
            wanted[example.text, start].append((number, rows))
        states = self.runtime([_window(pieces[text].ids, start) for text, start in wanted])
        vectors = {
            number: _pool_target(hidden, rows)
            for hidden, targets in zip(states, wanted.values(), strict=True)
            for number, rows in targets
        }
        return np.stack([vectors[number] for number in range(len(examples))])

    def _through_cache(
        self, items: Sequence[T], encode: Callable[[Sequence[T]], Floats], description: str
    ) -> Floats:
        """Vectors are rounded to half precision whether or not they were cached."""
        keys = [_key(item) for item in items]
        with closing(sqlite3.connect(self._cache, timeout=600)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            found: dict[bytes, bytes] = {}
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
                progress(starts, description) if len(starts) > 4 and self._remember else starts
            ):
                chunk = missing[start : start + _CHUNK]
                vectors = encode([item for _, item in chunk]).astype(np.float16)
                rows = [(k, v.tobytes()) for (k, _), v in zip(chunk, vectors, strict=True)]
                found.update(rows)
                if self._remember:
                    with db:
                        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        halves = np.frombuffer(b"".join(found[key] for key in keys), np.float16)
        return halves.reshape(len(keys), -1 if keys else 0).astype(np.float32)


def _pool_text(hidden: Floats, pieces: Encoding, text: str) -> Floats:
    """The word counts as one piece, and the definition's pieces for less as it goes on."""
    word = len(text.partition(":")[0])
    head = sum(start < word for start, _ in pieces.offsets[1:-1])
    place = np.arange(len(hidden)) - head - 1
    weights = np.where(place < 0, 1 / max(head, 1), (place > 0) / (1 + _FADING * np.abs(place)))
    # The marks at each end count only where there is nothing else.
    weights[[0, -1]] = 1e-6
    pooled: Floats = (weights / weights.sum()).astype(np.float32) @ hidden
    return pooled


def _pool_target(hidden: Floats, rows: list[int]) -> Floats:
    """The mean of the target's pieces, and that of the others, of which the nearer count more."""
    distance = np.abs(np.arange(len(hidden))[:, None] - rows).min(1)
    weights = np.stack([distance == 0, (distance > 0) / (1 + distance)]).astype(np.float32)
    pooled: Floats = (weights / weights.sum(1, keepdims=True) @ hidden).ravel()
    return pooled


def _key(item: str | Example) -> bytes:
    content = item if isinstance(item, str) else (item.text, item.offsets)
    return hashlib.blake2b(ascii(content).encode(), digest_size=16).digest()


def _window(ids: list[int], start: int) -> list[int]:
    """The pieces from `start` on, between the encoder's opening and closing marks."""
    return [ids[0], *ids[1:-1][start : start + _WINDOW], ids[-1]]


def _locate(spans: np.ndarray, offsets: Offsets) -> tuple[int, list[int]]:
    """The window in which the target is most central, and the target's rows in that window."""
    pieces = [
        piece
        for start, end in offsets
        for piece in range(
            spans[:, 1].searchsorted(start, side="right"), spans[:, 0].searchsorted(end)
        )
    ]
    if not pieces:
        # The tokenizer dropped all of the target's characters. The opening mark stands in.
        return 0, [0]
    start = 0
    if len(spans) > _WINDOW:
        step = max(0, pieces[0] - (_WINDOW - _STRIDE) // 2) // _STRIDE
        start = min(step * _STRIDE, len(spans) - _WINDOW)
    return start, [piece - start + 1 for piece in pieces if 0 <= piece - start < _WINDOW]
