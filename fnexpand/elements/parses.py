"""A parsed sentence as a plain record, which may pass to another thread or into a cache."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from fnexpand.records import Offsets

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

#: The head of a word that has none in its sentence.
ROOT = -1


@dataclass(frozen=True)
class Parse:
    """A column for each property of the words. White space is no word.

    `tags` are the Penn Treebank's, and `relations` those of spaCy's English pipelines.
    """

    text: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    tags: tuple[str, ...]
    relations: tuple[str, ...]
    heads: tuple[int, ...]

    @classmethod
    def of(cls, sentence: "Span") -> "Parse":
        """Offsets count from the span's start."""
        tokens = [token for token in sentence if not token.is_space]
        places = {token.i: place for place, token in enumerate(tokens)}
        origin = sentence.start_char if len(sentence) else 0
        return cls(
            sentence.text,
            tuple(token.idx - origin for token in tokens),
            tuple(token.idx - origin + len(token) for token in tokens),
            tuple(token.tag_ for token in tokens),
            tuple(token.dep_ for token in tokens),
            tuple(next((places[a.i] for a in t.ancestors if a.i in places), ROOT) for t in tokens),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self.text[a:b] for a, b in zip(self.starts, self.ends, strict=True))

    def covering(self, offsets: Offsets) -> list[int]:
        """The words that some characters touch."""
        return [
            word
            for start, end in offsets
            for word in range(bisect_right(self.ends, start), bisect_left(self.starts, end))
        ]

    def upwards(self, word: int) -> list[int]:
        """A word, its head, and so on to the root."""
        chain = [word]
        while (head := self.heads[chain[-1]]) != ROOT:
            chain.append(head)
        return chain

    def head_of(self, words: Iterable[int]) -> int:
        """The first of the words that lie highest."""
        return min(words, key=lambda word: len(self.upwards(word)))


def parse_texts(texts: Iterable[str], nlp: "Language") -> Iterator[Parse]:
    unwanted = [name for name in ("ner", "lemmatizer", "fnexpand") if name in nlp.pipe_names]
    return (Parse.of(doc[:]) for doc in nlp.pipe(texts, disable=unwanted, batch_size=128))
