"""Predicting the set of frames of a sentence. Sets are (sentences, frames) matrices."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score, precision_recall_curve
from spacy.language import Language

from fnexpand.arrays import Floats
from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.files import progress
from fnexpand.records import Entry, Example, Record
from fnexpand.research.frame_space.summary import rounded
from fnexpand.scoring.protocol import Scorer

Sets = NDArray[np.bool_]


def f1_scores(truth: Sets, predicted: Sets) -> Record:
    """Macro F1 is over the frames that the sentences really have."""
    present = truth.any(0)
    macro = f1_score(truth, predicted, average=None, zero_division=0)[present].mean()
    return {
        "micro_f1": rounded(f1_score(truth.ravel(), predicted.ravel())),
        "macro_f1": rounded(macro),
    }


def best_threshold(truth: Sets, scores: Floats) -> float:
    """The score from which to predict a frame, for the best micro F1 on these sentences."""
    precision, recall, thresholds = precision_recall_curve(truth.ravel(), scores.ravel())
    return float(thresholds[(precision * recall / (precision + recall + 1e-12))[:-1].argmax()])


def tagged_sets(
    nlp: Language,
    scorer: Scorer,
    finder: PredicateFinder,
    sentences: Sequence[str],
    frames: Sequence[str],
) -> Sets:
    """The frames that the tagger gives the known words of each sentence."""
    docs = nlp.pipe(sentences)
    found = [
        (row, Entry(predicate.lu, "", (Example(doc.text, predicate.offsets),)))
        for row, doc in enumerate(progress(docs, "Tagging", len(sentences)))
        for predicate in finder.find(doc)
        if predicate.known
    ]
    columns = {name: number for number, name in enumerate(frames)}
    sets = np.zeros((len(sentences), len(frames)), bool)
    for (row, _), answer in zip(found, scorer.assign([e for _, e in found]), strict=True):
        if answer.frame:
            sets[row, columns[answer.frame]] = True
    return sets
