"""Vectors for texts and for targets in context, with a cache on disk."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from tokenizers import Encoding, Tokenizer

from fnexpand.arrays import Floats
from fnexpand.encoders.cache import VectorCache
from fnexpand.encoders.pretrained import EncoderSpec, load_tokenizer
from fnexpand.encoders.runtime import Runtime, open_runtime
from fnexpand.records import Example, Offsets

# A longer sentence is read in windows on a fixed grid, so a target's vector does not depend on
# which other targets the sentence has. A longer definition is cut.
_WINDOW = 96
_STRIDE = 72
# A definition starts with the kind of thing that it defines, which says most about the frame.
_FADING = 0.15


class Encoder:
    """One pretrained encoder. With `cache`, all that it encodes is added to the cache.

    Only training and `download` add to it, so nothing of a user's text is left on disk. With
    `masks`, a mask token in a text is that token, and not its letters.
    """

    def __init__(
        self, spec: EncoderSpec, *, device: str = "cpu", cache: bool = False, masks: bool = False
    ) -> None:
        self.spec = spec
        self._device = device
        self._masks = masks
        self._cache = VectorCache.named(spec.key, device, cache=cache)

    def texts(self, texts: Sequence[str]) -> Floats:
        """(texts, width), for texts of the form `word` or `word: definition`."""
        return self._cache.vectors(texts, self._encode_texts, "Encoding definitions")

    def targets(self, examples: Sequence[Example]) -> Floats:
        """(examples, 2 * width): each target in its sentence, and then its surroundings."""
        if examples and not self._cache.cache:
            return self._encode_targets(examples).astype(np.float16).astype(np.float32)
        return self._cache.vectors(examples, self._encode_targets, "Encoding sentences")

    def words(self, examples: Sequence[Example]) -> Floats:
        """(examples, width): each target in its sentence."""
        return np.hsplit(self.targets(examples), 2)[0]

    @cached_property
    def runtime(self) -> Runtime:
        return open_runtime(self.spec, self._device)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.spec, masks=self._masks)

    def _pieces(self, text: str) -> Encoding:
        # The tokenizer refuses lone surrogates. Each becomes one "?", so the offsets hold.
        return self._tokenizer.encode(text.encode(errors="replace").decode())

    def _encode_texts(self, texts: Sequence[str]) -> Floats:
        pieces = [self._pieces(text) for text in texts]
        states = self.runtime([_window(some.ids, 0) for some in pieces])
        return np.stack(list(map(_pool_text, states, pieces, texts)))

    def windows(
        self, examples: Sequence[Example]
    ) -> list[tuple[list[int], list[tuple[int, list[int]]]]]:
        """The word pieces to read, each with the numbers and the rows of the targets in them."""
        pieces = {text: self._pieces(text) for text in {example.text for example in examples}}
        spans = {text: np.array(p.offsets[1:-1]).reshape(-1, 2) for text, p in pieces.items()}
        wanted = defaultdict(list)
        for number, example in enumerate(examples):
            start, rows = _locate(spans[example.text], example.offsets)
            wanted[example.text, start].append((number, rows))
        return [(_window(pieces[text].ids, start), some) for (text, start), some in wanted.items()]

    def _encode_targets(self, examples: Sequence[Example]) -> Floats:
        windows = self.windows(examples)
        states = self.runtime([pieces for pieces, _ in windows])
        vectors = {
            number: (target_weights(len(hidden), rows) @ hidden).ravel()
            for hidden, (_, targets) in zip(states, windows, strict=True)
            for number, rows in targets
        }
        return np.stack([vectors[number] for number in range(len(examples))])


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


def target_weights(pieces: int, rows: list[int]) -> Floats:
    """(2, pieces): the mean of the target, and that of the others, the nearer counting more."""
    distance = np.abs(np.arange(pieces)[:, None] - rows).min(1)
    weights = np.stack([distance == 0, (distance > 0) / (1 + distance)]).astype(np.float32)
    shares: Floats = weights / weights.sum(1, keepdims=True)
    return shares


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
