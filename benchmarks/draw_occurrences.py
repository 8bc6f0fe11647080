"""Draw the occurrences that are labelled for training and for the `real` suite, as one table.

Only openly licensed texts are drawn from, since the sentences ship. A third of all lemmas, by a
hash, may be in the test set, and none that is drawn for it is in the training set. Files that
are named as arguments are tables whose `sentence` column must not be drawn again.
"""

import csv
import hashlib
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree

import nltk.corpus
import spacy
from nltk.tokenize.treebank import TreebankWordDetokenizer

from fnexpand.english.finder.predicates import PredicateFinder, known_names
from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import load_wordnet

SHARES = {
    "masc_tagged": 50,
    "state_union": 12,
    "movie_reviews": 14,
    "gutenberg": 12,
    "biocreative_ppi": 12,
}
WANTED = {
    ("test", "unseen"): 800,
    ("test", "known"): 600,
    ("training", "unseen"): 5600,
    ("training", "outside WordNet"): 1400,
    ("training", "known"): 4400,
}
MOST_OF_A_NAME = {"test": 1, "training": 3}


def sentences(name: str) -> Iterator[tuple[str, str]]:
    join = TreebankWordDetokenizer().detokenize
    if name == "biocreative_ppi":
        file = nltk.data.find("corpora/biocreative_ppi/bc_sentences.xml")
        for sentence in ElementTree.parse(file).getroot():
            yield "bc_sentences.xml", join("".join(sentence.itertext()).split())
        return
    corpus = getattr(nltk.corpus, name)
    for file in corpus.fileids():
        if name == "masc_tagged":
            texts = [join([w.rpartition("_")[0] for w in s.split()]) for s in _lines(corpus, file)]
            texts = [re.sub(r"(?<=\w) (-) (?=\w)| (’)(?=[a-z])", r"\1\2", text) for text in texts]
        elif name == "movie_reviews":
            texts = [join(line.split()) for line in _lines(corpus, file)]
        elif re.match("bible|shakespeare|milton|blake|whitman", file):
            texts = []
        else:
            texts = re.split(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])", " ".join(corpus.raw(file).split()))
        yield from ((file, text) for text in texts)


def _lines(corpus, file: str) -> list[str]:
    return corpus.raw(file).splitlines()


def bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def stream(barred: set[str], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Sentences of 5 to 50 words with their sources, each once."""
    pools = {}
    for name in SHARES:
        pools[name] = [
            (text, f"{name}/{file}")
            for file, text in sentences(name)
            if 5 <= len(text.split()) <= 50 and not re.search(r"[\[\]\t]", text)
        ]
        rng.shuffle(pools[name])
    while names := [name for name in pools if pools[name]]:
        text, source = pools[rng.choices(names, [SHARES[name] for name in names])[0]].pop()
        if bare(text) not in barred:
            barred.add(bare(text))
            yield text, source


def draw(barred: set[str], rng: random.Random) -> Iterator[list[str]]:
    """The test set is filled first. A sentence serves one set, with one word of each kind."""
    nlp, finder = spacy.load("en_core_web_sm", exclude=["ner"]), PredicateFinder(known_names())
    wordnet, left, met, tested = load_wordnet(), Counter(WANTED), Counter(), set()
    for doc, source in nlp.pipe(stream(barred, rng), as_tuples=True):
        part = "test" if left["test", "unseen"] or left["test", "known"] else "training"
        found, used = finder.find(doc), set()
        for predicate in rng.sample(found, len(found)):
            word, kind = lemma(predicate.lu), "known" if predicate.known else "unseen"
            if kind == "unseen" and part == "training" and predicate.lu not in wordnet:
                kind = "outside WordNet"
            held = int(hashlib.sha256(f"test:{word}".encode()).hexdigest(), 16) % 3 == 0
            allowed = held if part == "test" else word not in tested
            if not allowed or kind in used or not left[part, kind]:
                continue
            if met[part, predicate.lu] < MOST_OF_A_NAME[part]:
                used.add(kind)
                left[part, kind] -= 1
                met[part, predicate.lu] += 1
                tested |= {word} if part == "test" else set()
                text = doc.text
                for start, end in reversed(predicate.offsets):
                    text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
                yield [part, kind, predicate.lu, source, text]
        if not +left:
            return


if __name__ == "__main__":
    taken = {bare(target.example.text) for target in Release(framenet_root(None)).targets()}
    for path in sys.argv[1:]:
        with open(path, encoding="utf-8") as table:
            rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            taken |= {bare(row["sentence"]) for row in rows}
    print("part", "kind", "lu", "source", "sentence", sep="\t")
    for row in draw(taken, random.Random(0)):
        print(*row, sep="\t")
