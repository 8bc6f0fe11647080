"""Remake resources/grammar.tsv, which gives an element its GF and PT. It takes a few minutes."""

from collections import Counter

from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from fnexpand.elements.grammar import features
from fnexpand.elements.parses import parse_texts
from fnexpand.english.pipeline import load_pipeline
from fnexpand.evaluation.realisations import accuracy
from fnexpand.files import resource
from fnexpand.lexicon import annotations
from fnexpand.lexicon.fulltext_split import DEVELOPMENT, TEST
from fnexpand.lexicon.lexicon import Lexicon

HEADER = """\
# A linear model of phrase types and grammatical functions, fitted on FrameNet 1.7 (CC BY 3.0).
# Each line: a feature, then labels, each with its weight in hundredths.
"""
#: The exemplars of one LU in so many are used, which makes them about as many as the full text's.
SAMPLE = 10
RAREST_LABEL, RAREST_FEATURE = 20, 8
#: The inverse weight of the L1 penalty, chosen on the development documents.
C = 0.1


def main() -> None:
    release = Lexicon().release
    full = [a for name in release.documents for a in annotations.of_document(release, name)]
    exemplars = [a for unit in release.units[::SAMPLE] for a in annotations.of_unit(release, unit)]
    # The full text's sentences are exemplars too.
    held = [a for a in full if a.document in TEST | DEVELOPMENT]
    training = without(full, held) + without(exemplars, full)
    development = [a for a in full if a.document in DEVELOPMENT]
    texts = list(dict.fromkeys(a.example.text for a in training + development))
    parses = dict(zip(texts, parse_texts(texts, load_pipeline()), strict=True))

    rows = [row for a in training for row in labelled(a, parses[a.example.text])]
    labels = Counter(label for _, label in rows)
    rows = [row for row in rows if labels[row[1]] >= RAREST_LABEL]
    counts = Counter(feature for found, _ in rows for feature in found)
    table = DictVectorizer()
    x = table.fit_transform(
        {f: 1 for f in found if counts[f] >= RAREST_FEATURE} for found, _ in rows
    )
    x.indices, x.indptr = x.indices.astype("int32"), x.indptr.astype("int32")  # For liblinear.
    model = LinearSVC(penalty="l1", C=C, tol=3e-3, fit_intercept=False, random_state=0)
    model.fit(x, [label for _, label in rows])

    with resource("grammar.tsv").open("w", encoding="utf-8") as file:
        file.write(HEADER)
        for feature, column in zip(table.feature_names_, model.coef_.T, strict=True):
            weights = zip(model.classes_, (100 * column).round().astype(int), strict=True)
            if cells := [cell for pair in weights if pair[1] for cell in pair]:
                print(feature, *cells, sep="\t", file=file)
    print(f"Fitted on {len(rows):,} elements. On the development documents:")
    print(accuracy(development, (parses[a.example.text] for a in development)))


def without(kept, others):
    taken = annotations.sentence_keys(others)
    return [a for a in kept if taken.isdisjoint(annotations.sentence_keys([a]))]


def labelled(gold, parse):
    target = parse.covering(gold.example.offsets)
    for element, *label in zip(gold.example.elements, gold.phrases, gold.functions, strict=True):
        words = parse.covering(element.offsets)
        if all(label) and not set(words) <= set(target):
            yield features(parse, words, target), ".".join(label)


if __name__ == "__main__":
    main()
