"""Measure scorers on words that FrameNet really lacks, against the labels in unseen.tsv."""

import csv
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import click
import nltk.corpus
import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from fnexpand.corpus import read_nltk
from fnexpand.english.entries import find_target
from fnexpand.errors import InputError
from fnexpand.records import DEFAULT_MODEL, Assignment, Entry, Example
from fnexpand.scorers import load_scorer

LABELS = Path(__file__).with_name("unseen.tsv")
CONFIDENT = 0.9

Row = dict[str, str]


@cache
def file_text(corpus: str, file: str) -> str:
    return "".join(passage.text for passage in read_nltk(getattr(nltk.corpus, corpus), file))


def rebuild(row: Row) -> Entry:
    """The row's word in its sentence. Offsets that no longer point at the word are refused."""
    start, source = int(row["start"]), f"{row['corpus']}/{row['file']}"
    sentence = file_text(row["corpus"], row["file"])[start : int(row["end"])]
    parts = (part.split("-") for part in row["target"].split())
    offsets = tuple((int(first) - start, int(last) - start) for first, last in parts)
    target = " ".join(sentence[first:last] for first, last in offsets)
    if find_target(row["lu"], target) != ((0, len(target)),):
        raise InputError(
            f"{source} has {target!r} at {row['target']}, not {row['lu']}. "
            "Download the corpus again, or correct the row's offsets."
        )
    return Entry(row["lu"], examples=(Example(sentence, offsets, source),))


def share(hits: NDArray[np.bool_]) -> str:
    """A proportion with its counts and its 95% Wilson interval."""
    count, total = int(hits.sum()), len(hits)
    if not total:
        return "no cases"
    low, high = binomtest(count, total).proportion_ci(0.95, method="wilson")
    return f"{count / total:.3f}  {count}/{total}  [{low:.3f}, {high:.3f}]"


def figures(rows: Sequence[Row], answers: Sequence[Assignment]) -> Iterator[tuple[str, str]]:
    frame, also = (np.array([row[column] for row in rows]) for column in ("frame", "also"))
    first = np.array([answer.candidates[0]["frame"] for answer in answers])
    status = np.array([answer.status for answer in answers])
    framed, assigned, flagged = frame != "none", status == "assigned", status == "anomalous"
    confident = assigned & np.array([answer.confidence >= CONFIDENT for answer in answers])
    strict = first == frame

    yield "have a frame", share(framed)
    yield "assigned", share(assigned)
    for way, right in {"strict": strict, "lenient": strict | (first == also)}.items():
        yield f"precision of assigned, {way}", share(right[assigned])
        yield f"  at confidence {CONFIDENT} or more", share(right[confident])
    yield "top-1, of those with a frame", share(strict[framed])
    yield "anomalous, of those with a frame", share(flagged[framed])
    yield "anomalous, of those with none", share(flagged[~framed])
    yield "AUROC", f"{roc_auc_score(~framed, [answer.anomaly_score for answer in answers]):.3f}"


@click.command(help=__doc__)
@click.option("--model", "models", multiple=True, default=[DEFAULT_MODEL], help="Repeatable.")
def main(models: Sequence[str]) -> None:
    with LABELS.open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    entries = [rebuild(row) for row in rows]
    for model in models:
        click.echo(model)
        for name, value in figures(rows, load_scorer(model).assign(entries)):
            click.echo(f"  {name:<34}{value}")


if __name__ == "__main__":
    main()
