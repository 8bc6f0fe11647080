"""Sentences in which people have marked WordNet's senses: SemCor, and WordNet's own examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fnexpand.english.entries import find_target
from fnexpand.files import resource
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH, Example

_POS = {"1": "n", "2": "v", "3": "a", "4": "adv", "5": "a"}
# SemCor's files are not well-formed XML: some have a bare ampersand.
_SENTENCE = re.compile(r'<s snum="(\d+)">(.*?)</s>', re.DOTALL)
_TOKEN = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


@dataclass(frozen=True)
class Tagged:
    """A word in a sentence, in the sense that is the row `synset` of WordNet's tables.

    An occurrence is `counted` if WordNet's count of the sense includes it.
    """

    lu: str
    synset: int
    example: Example
    counted: bool


def read_semcor(root: Path, wordnet: WordNet, *, withheld: bool = False) -> Iterator[Tagged]:
    """Every word with one sense that is no name. Some files and sentences are kept for tests."""
    kept = set(resource("semcor_withheld.txt").read_text().split())
    for file in sorted(root.glob("brown*/tagfiles/*.xml")):
        for number, sentence in _SENTENCE.findall(file.read_text(encoding="latin-1")):
            if kept.isdisjoint((file.stem, source := f"{file.stem}:{number}")) != withheld:
                yield from _sentence(sentence, source, wordnet)


def _sentence(markup: str, source: str, wordnet: WordNet) -> Iterator[Tagged]:
    tokens = [(dict(_ATTRIBUTE.findall(marks)), word) for marks, word in _TOKEN.findall(markup)]
    text, start = " ".join(word.replace("_", " ") for _, word in tokens), 0
    for marks, word in tokens:
        example = Example(text, ((start, start + len(word)),), source)
        start += len(word) + 1
        if marks.get("wnsn", "").isdigit() and "lexsn" in marks and "pn" not in marks:
            lu = f"{marks['lemma'].replace('_', ' ').lower()}.{_POS[marks['lexsn'][0]]}"
            senses = wordnet.senses(lu)
            if 0 < int(marks["wnsn"]) <= len(senses):
                yield Tagged(lu, senses[int(marks["wnsn"]) - 1].id, example, True)


def wordnet_examples(wordnet: WordNet) -> Iterator[Tagged]:
    for name in (name for pos in PARTS_OF_SPEECH for name in wordnet.names(pos)):
        for sense in wordnet.senses(name):
            for text in sense.examples:
                if offsets := find_target(name, text):
                    yield Tagged(name, sense.id, Example(text, offsets), False)
