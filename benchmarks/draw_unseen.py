"""Draw predicates that FrameNet lacks from three of NLTK's corpora, as a table to be labelled."""

import csv
import random
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

import nltk.corpus
import spacy

from fnexpand.corpus import read_nltk
from fnexpand.documents.passages import Passage
from fnexpand.documents.tidying import PlainText
from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.english.vocabulary import EnglishVocabulary
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import load_wordnet

CORPORA = ("webtext", "abc", "brown")
PER_CORPUS = 50
SEED = 0


def random_passages(corpus: Any, rng: random.Random) -> Iterator[Passage]:
    """Passages without end: a file by its size, then one of its passages by its length."""
    files = corpus.fileids()
    sizes = [corpus.abspath(file).file_size() for file in files]
    read = cache(lambda file: list(read_nltk(corpus, file)))
    while True:
        passages = read(rng.choices(files, sizes)[0])
        yield rng.choices(passages, [len(passage.text) for passage in passages])[0]


def draw(rng: random.Random) -> Iterator[tuple[str, str, int, int, str, str]]:
    """One occurrence from each passage, and no name twice. Offsets count from the file's start."""
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    finder = PredicateFinder(Lexicon().names)
    drawn: set[str] = set()
    for name in CORPORA:
        passages = random_passages(getattr(nltk.corpus, name), rng)
        wanted = len(drawn) + PER_CORPUS
        while len(drawn) < wanted:
            passage = next(passages)
            plain = PlainText(passage.text, EnglishVocabulary(load_wordnet()))
            doc = nlp(plain.text)
            unseen = [p for p in finder.find(doc) if not p.known and p.lu not in drawn]
            if not unseen:
                continue
            predicate = rng.choice(unseen)
            drawn.add(predicate.lu)
            first, last = doc[predicate.tokens[0]].sent, doc[predicate.tokens[-1]].sent
            sentence = plain.locate([(first.start_char, last.end_char)])
            at = passage.start
            target = " ".join(f"{at + a}-{at + b}" for a, b in plain.locate(predicate.offsets))
            start, end = at + sentence[0][0], at + sentence[-1][1]
            yield name, passage.source, start, end, target, predicate.lu


if __name__ == "__main__":
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    table.writerow(["corpus", "file", "start", "end", "target", "lu"])
    table.writerows(draw(random.Random(SEED)))
