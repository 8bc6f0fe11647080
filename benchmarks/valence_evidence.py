"""Whether a word whose arguments fit a frame's elements badly is more often in the wrong frame.

It labels each tagged item of the `real` suite under its first candidates. The regressions are
cross-validated on those items, to see whether the misfit adds anything. Nothing is kept of them.
"""

from collections import Counter
from functools import cache
from math import log

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fnexpand.arrays import Floats
from fnexpand.elements.labeller import Labeller, Question
from fnexpand.elements.parses import parse_texts
from fnexpand.elements.valences import Realisation, frame_patterns, realisations
from fnexpand.english.pipeline import load_pipeline
from fnexpand.evaluation.real import tagged_items
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import part_of_speech
from fnexpand.records import Example
from fnexpand.training.occurrences import shipped

MISFITS = ("arguments left over", "doubt of the labels", "rarity of the valence")
ARGUMENTS = {"nsubj", "nsubjpass", "dobj", "dative", "ccomp", "xcomp", "prep", "agent", "poss"}
CANDIDATES = 3
LEXICON = Lexicon()
LABELLER = Labeller(LEXICON)


@cache
def shares(frame: str, pos: str) -> dict[Realisation, float]:
    """The share of the frame's own sentences that have each realisation."""
    patterns, counts = frame_patterns(LEXICON, frame, pos), Counter[Realisation]()
    for pattern, times in patterns.items():
        counts.update(dict.fromkeys(pattern, times))
    return {one: times / patterns.total() for one, times in counts.items()}


def misfits(question: Question, pos: str) -> list[float]:
    parse, target, frame = question
    (elements,) = LABELLER.label([question])
    cores = {element.name for element in LEXICON.frame(frame).elements if element.core}
    held = {w: e.confidence for e in elements if e.name in cores for w in parse.covering(e.offsets)}
    head = parse.head_of(parse.covering(target))
    arguments = [w for w, h in enumerate(parse.heads) if h == head]
    arguments = [word for word in arguments if parse.relations[word] in ARGUMENTS]
    found = realisations(Example(parse.text, target, "", elements), parse)
    return [
        mean([1 - held.get(word, 0) for word in arguments]),
        mean([1 - element.confidence for element in elements], 0.5),
        mean([-log(shares(frame, pos).get(one, 0) + 0.01) for one in found], 2),
    ]


def mean(values: list[float], otherwise: float = 0) -> float:
    return sum(values) / len(values) if values else otherwise


def out_of_fold(features: Floats, truth: Floats, items: Floats) -> Floats:
    model = make_pipeline(StandardScaler(), LogisticRegression())
    folds = GroupKFold(10).split(features, groups=items)
    return cross_val_predict(model, features, truth, cv=folds, method="decision_function")


def main() -> None:
    pairs = [(item, record) for item, record in tagged_items(shipped("test_unseen")) if record]
    parses = parse_texts((item.example.text for item, _ in pairs), load_pipeline())
    rows, chances, right = [], [], []
    for (item, record), parse in zip(pairs, parses, strict=True):
        target, pos = tuple(map(tuple, record["offsets"])), part_of_speech(record["lu"])
        first = record["candidates"][:CANDIDATES]
        rows.append([misfits(Question(parse, target, c["frame"]), pos) for c in first])
        chances.append([c["probability"] for c in first])
        right.append([c["frame"] in item.answers for c in first])
    misfit, hits = np.array(rows), np.array(right)
    framed = np.array([item.has_frame for item, _ in pairs])
    verbs = np.array([record["lu"].endswith(".v") for _, record in pairs])
    stated = [(record["confidence"], record["anomaly_score"]) for _, record in pairs]
    sure, odd = logit(np.clip(stated, 1e-3, 1 - 1e-3)).T
    for title, some in (("All words", np.ones_like(verbs)), ("Verbs", verbs)):
        print(f"{title}: {some.sum()}")
        for fault, asked, truth, own in (
            ("wrong frame", some & framed, ~hits[:, 0], -sure),
            ("no frame", some, ~framed, odd),
        ):
            columns = dict(zip(MISFITS, misfit[asked, 0].T, strict=True))
            columns["the scorer"] = own[asked]
            both = np.c_[own, misfit[:, 0]][asked]
            columns["the scorer and all three"] = out_of_fold(
                both, truth[asked], np.flatnonzero(asked)
            )
            for name, scores in columns.items():
                print(f"  AUROC for {fault}, by {name}: {roc_auc_score(truth[asked], scores):.3f}")
        asked = np.flatnonzero(some & framed)
        features = np.dstack([np.log(np.array(chances) + 1e-3), misfit])[asked]
        truth, items = hits[asked], asked.repeat(CANDIDATES)
        scores = out_of_fold(features.reshape(len(items), -1), truth.ravel(), items)
        after = np.take_along_axis(truth, scores.reshape(truth.shape).argmax(1)[:, None], 1)
        print(f"  Top-1: {truth[:, 0].mean():.3f}, and reranked with all three {after.mean():.3f}")


if __name__ == "__main__":
    main()
