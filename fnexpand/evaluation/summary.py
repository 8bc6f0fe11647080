"""From the predictions of `heldout` to its records."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from fnexpand.evaluation.heldout import Prediction, Run
from fnexpand.evaluation.metrics import bcubed, calibration_error, coverage, share
from fnexpand.proposals.decisions.drafts import cluster, likely_parents
from fnexpand.records import Record

#: The table is printed in parts, to fit a terminal.
TABLES = (
    (
        "condition",
        "seed",
        "top1",
        "top5",
        "auroc",
        "coverage90",
        "ece",
        "caught",
        "kept",
        "precision",
    ),
    ("condition", "seed", "bcubed", "bcubed_singletons", "parent_top5"),
    ("condition", "seed", "training_lus", "frames", "normal", "anomalous"),
)


def summarise(run: Run) -> Iterator[Record]:
    """One record for each condition."""
    training = run.split.training
    for condition, predictions in by_condition(run.predictions).items():
        yield {
            "condition": condition,
            "seed": run.seed,
            **scores(predictions),
            **draft_scores(predictions),
            "training_lus": len(training.units),
            "frames": len(training.definitions),
        }


def means(records: Sequence[Record]) -> Iterator[Record]:
    """For each condition, the mean over the seeds."""
    for condition in dict.fromkeys(record["condition"] for record in records):
        rows = [record for record in records if record["condition"] == condition]
        columns = {
            key: [row[key] for row in rows if row[key] is not None] for key in list(rows[0])[2:]
        }
        mean = {key: round(fmean(values), 4) if values else None for key, values in columns.items()}
        yield {"condition": condition, "seed": "mean", **mean}


def by_condition(predictions: Sequence[Prediction]) -> dict[str, list[Prediction]]:
    groups = defaultdict(list)
    for prediction in predictions:
        groups[prediction.condition].append(prediction)
    return groups


def is_right(prediction: Prediction, among: int = 1) -> bool:
    return any(c["frame"] == prediction.true_frame for c in prediction.answer.candidates[:among])


def scores(predictions: Sequence[Prediction]) -> Record:
    """`precision` is of all that is kept and `ece` of all, and an anomaly counts as wrong."""
    normal = [p for p in predictions if not p.anomalous]
    anomalous = [p for p in predictions if p.anomalous]
    confidences, right = [p.answer.confidence for p in normal], list(map(is_right, normal))
    every = [p.answer.confidence for p in predictions], list(map(is_right, predictions))
    ranking = [p.anomalous for p in predictions], [p.answer.anomaly_score for p in predictions]
    return {
        "top1": share(right),
        "top5": share([is_right(p, 5) for p in normal]),
        "auroc": round(float(roc_auc_score(*ranking)), 4) if normal and anomalous else None,
        "coverage90": round(coverage(confidences, right), 4) if normal else None,
        "ece": round(calibration_error(*every), 4),
        "caught": share([p.answer.status == "anomalous" for p in anomalous]),
        "kept": share([p.answer.status == "assigned" for p in normal]),
        "precision": share([is_right(p) for p in predictions if p.answer.status == "assigned"]),
        "normal": len(normal),
        "anomalous": len(anomalous),
    }


def draft_scores(predictions: Sequence[Prediction]) -> Record:
    """All that was flagged is clustered, rightly or not, as `propose` clusters it.

    `parent_top5` is over the true anomalies whose frame has a relative in training.
    """
    flagged = [p for p in predictions if p.answer.status == "anomalous"]
    if not flagged:
        return dict.fromkeys(("bcubed", "bcubed_singletons", "parent_top5"))
    answers, truth = [p.answer for p in flagged], [p.true_frame for p in flagged]
    labels = cluster(np.array([np.frombuffer(a.vector, np.int8) for a in answers], np.float32))
    members = defaultdict(list)
    for label, answer in zip(labels, answers, strict=True):
        members[label].append(answer.candidates)
    found = [
        not set(likely_parents(members[label])).isdisjoint(p.related)
        for label, p in zip(labels, flagged, strict=True)
        if p.anomalous and p.related
    ]
    return {
        "bcubed": round(bcubed(truth, labels), 4),
        "bcubed_singletons": round(bcubed(truth, range(len(truth))), 4),
        "parent_top5": share(found),
    }
