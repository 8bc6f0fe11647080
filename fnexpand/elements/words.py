"""What the labeller knows of a sentence's words: their vectors, and how each stands to a target."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from tokenizers import Tokenizer

from fnexpand.arrays import Floats
from fnexpand.elements.parses import ROOT, Parse
from fnexpand.encoders.pretrained import load_tokenizer
from fnexpand.encoders.transformer import Encoder
from fnexpand.scoring.senses.model import TEXT_ENCODER

#: Elements are looked for within so many words of their target.
REACH = 40
#: The encoder reads a longer sentence in stretches of so many words.
STRETCH = 100
WORD_WIDTH = 768
TRAITS = 8
_PIECES_PER_WORD = 5
_LONGEST_WORD = 100
_LONGEST_PATH = 4
_DISTANCES = (0, 1, 2, 3, 4, 6, 9, 14)
_FUNCTION_TAGS = frozenset({"IN", "TO", "RP", "WDT", "WP", "WRB", "CC", "POS", "PRP", "PRP$"})


class WordEncoder:
    """The default scorer's encoder of definitions, untuned, so that nothing more is fetched."""

    def __init__(self, device: str = "cpu") -> None:
        self.encoder = Encoder(TEXT_ENCODER, device=device)

    def __call__(self, stretches: Sequence[Sequence[str]]) -> list[Floats]:
        """(words, WORD_WIDTH) for each stretch of words: the means of their pieces."""
        split = [[self._pieces(word) for word in words] for words in stretches]
        first, last = self._tokenizer.encode("").ids
        states = self.encoder.runtime(
            [[first, *(piece for word in words for piece in word), last] for words in split]
        )
        vectors: list[Floats] = []
        for words, hidden in zip(split, states, strict=True):
            counts = np.array([len(word) for word in words])
            means = np.repeat(np.eye(len(words), dtype=np.float32) / counts, counts, 1)
            vectors.append(means.astype(np.float32) @ hidden[1:-1])
        return vectors

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(TEXT_ENCODER)

    def _pieces(self, word: str) -> list[int]:
        # The tokenizer refuses lone surrogates, and drops invisible characters.
        plain = word[:_LONGEST_WORD].encode(errors="replace").decode()
        pieces: list[int] = self._tokenizer.encode(plain, add_special_tokens=False).ids
        return pieces[:_PIECES_PER_WORD] or self._pieces("?")


def stretch(parse: Parse, number: int) -> Sequence[str]:
    return parse.words[number * STRETCH : (number + 1) * STRETCH]


def window(parse: Parse, target: Sequence[int]) -> range:
    return range(max(0, target[0] - REACH), min(len(parse), target[0] + REACH + 1))


def local_heads(parse: Parse, words: range) -> list[int]:
    """Each word's head, counted from the window's start. One with none there heads itself."""
    heads = ((word, parse.heads[word]) for word in words)
    return [(head if head in words else word) - words.start for word, head in heads]


def word_traits(parse: Parse, target: Sequence[int], words: range) -> list[str]:
    """`TRAITS` for each word in turn. Most describe the way to it from the target in the tree."""
    anchor = parse.head_of(target)
    above = parse.upwards(anchor)
    form = _form(parse, anchor)
    # For each word: the steps up from the target, and then those down.
    ways: dict[int, tuple[tuple[str, ...], tuple[str, ...]] | None] = {ROOT: None}
    for height, word in enumerate(above):
        ways[word] = tuple(parse.relations[w] for w in above[:height]), ()
    traits = []
    for word in words:
        unmet = [word]
        while unmet[-1] not in ways:
            unmet.append(parse.heads[unmet[-1]])
        way = ways[unmet.pop()]
        for lower in reversed(unmet):
            way = ways[lower] = way and (way[0], (*way[1], parse.relations[lower]))
        up, down = way or (("?",) * 9, ("?",))
        path = "far" if len(up + down) > _LONGEST_PATH else "<".join(up) + ">" + ">".join(down)
        side = "=" if word in target else "<" if word < anchor else ">"
        distance = sum(abs(word - anchor) > limit for limit in _DISTANCES)
        tag = parse.tags[word]
        traits += [
            f"tag:{tag}",
            f"relation:{parse.relations[word]}",
            f"word:{parse.words[word].lower() if tag in _FUNCTION_TAGS else ''}",
            f"place:{side}{distance}",
            f"steps:{min(len(up), 5)},{min(len(down), 5)}",
            f"branch:{up[-1:]}{down[:1]}{min(len(up), 2)}",
            f"path:{path}",
            f"form:{form}{side}{path if len(up + down) < 3 else ''}",
        ]
    return traits


def _form(parse: Parse, word: int) -> str:
    """A passive has other subjects than a perfect."""
    if parse.tags[word] != "VBN":
        return parse.tags[word][:1]
    before = range(max(0, word - REACH), word)
    below = {parse.relations[other] for other in before if parse.heads[other] == word}
    return "V" if "aux" in below and "auxpass" not in below else "passive"
