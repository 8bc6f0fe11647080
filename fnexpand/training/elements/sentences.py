"""The parses and word vectors of the training sentences, kept on disk until training ends."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np

from fnexpand.arrays import Floats, Integers
from fnexpand.elements.parses import Parse, parse_texts
from fnexpand.elements.words import STRETCH, WordEncoder, stretch
from fnexpand.english.pipeline import load_pipeline
from fnexpand.files import atomic_write, progress

_SHARD = 2000
#: At a byte a number the release's words take 3 GB. These steps span all that the encoder gives.
_STEPS = 20


@dataclass(frozen=True)
class Sentences:
    """Parses by their text, each with the row at which its words start."""

    parses: Mapping[str, tuple[Parse, int]]
    steps: Integers

    def vectors(self, rows: Integers) -> Floats:
        return self.steps[rows] * np.float32(1 / _STEPS)


def read_sentences(texts: Sequence[str], folder: Path, encode: WordEncoder) -> Sentences:
    nlp, parses, tables = load_pipeline(), [], []
    for start in progress(range(0, len(texts), _SHARD), "Parsing and encoding the sentences"):
        listed, table = folder / f"{start}.json", folder / f"{start}.npy"
        if not listed.is_file():
            some = list(parse_texts(texts[start : start + _SHARD], nlp))
            stretches = [stretch(p, n) for p in some for n in range(-(-len(p) // STRETCH))]
            steps = np.round(np.vstack(encode(stretches)) * _STEPS).clip(-127, 127)
            with atomic_write(table, "wb") as stream:
                np.save(stream, steps.astype(np.int8))
            with atomic_write(listed) as stream:
                json.dump([astuple(parse) for parse in some], stream)
        rows = json.loads(listed.read_bytes())
        parses += [Parse(text, *map(tuple, columns)) for text, *columns in rows]
        tables.append(np.load(table, mmap_mode="r"))
    starts = accumulate(map(len, parses), initial=0)
    placed = zip(parses, starts, strict=False)
    return Sentences(dict(zip(texts, placed, strict=True)), np.concatenate(tables))
