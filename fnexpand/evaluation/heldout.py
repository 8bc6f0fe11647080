"""The `heldout` suite: a recipe is trained without some lemmas and frames, and asked about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from fnexpand.files import progress
from fnexpand.lexicon.release import Release
from fnexpand.model.lexicon import Labelled, Split, read_lexicon, split
from fnexpand.model.pooling import Tally, judge
from fnexpand.model.recipe import Recipe
from fnexpand.model.scorer import Scorer
from fnexpand.model.training import train
from fnexpand.model.views import Viewer, Views
from fnexpand.records import Assignment

#: Whether each condition has the definition, how many exemplars, and whether it has WordNet.
CONDITIONS = {
    "word": (False, 0, True),
    "sentence": (False, 1, True),
    "definition": (True, 0, True),
    "entry": (True, 3, True),
    "sentence-no-wordnet": (False, 1, False),
}
#: Each of a word's exemplars is scored alone, and they are then pooled, as `propose` does.
POOLED = "many-sentences"
_FEWEST_POOLED = 5
_BATCH = 256


@dataclass(frozen=True)
class Prediction:
    """`related` are the frames in training that FrameNet relates to the true one."""

    condition: str
    lu: str
    true_frame: str
    anomalous: bool
    in_wordnet: bool
    related: list[str]
    answer: Assignment

    def to_json(self) -> dict[str, Any]:
        record = vars(self) | vars(self.answer) | {"lu": self.lu}
        return {key: value for key, value in record.items() if key not in ("answer", "vector")}


@dataclass(frozen=True)
class Run:
    seed: int
    split: Split
    predictions: list[Prediction]


def run(release: Release, recipe: Recipe, seeds: Sequence[int], device: str) -> Iterator[Run]:
    lexicon = read_lexicon(release, exemplars=recipe.exemplars)
    for seed in seeds:
        held = split(lexicon, seed)
        model = train(held.training, recipe, device=device, known_words=False)
        viewer = Viewer(recipe, device=device, remember=True)
        yield Run(seed, held, list(predict(Scorer(model, viewer), viewer, held, release)))


def predict(scorer: Scorer, viewer: Viewer, held: Split, release: Release) -> Iterator[Prediction]:
    """Queries are whole sentences, those of lowest ID, and take the same path as a user's."""
    queries = [*held.normal, *held.anomalous]
    entries = [
        replace(q.entry, examples=tuple(e.example for e in release.exemplars(q.id)[:3]))
        for q in queries
    ]
    views = viewer.views(entries)
    trained = held.training.definitions

    def prediction(condition: str, query: Labelled, view: Views, answer: Assignment) -> Prediction:
        pairs = (
            {r.parent, r.child} for r in release.relations if query.frame in (r.parent, r.child)
        )
        related = sorted(f for pair in pairs for f in pair if f in trained and f != query.frame)
        listed = bool(view.senses) and not view.borrowed
        anomalous = query.frame not in trained
        return Prediction(condition, query.name, query.frame, anomalous, listed, related, answer)

    for condition, (definition, count, wordnet) in progress(CONDITIONS.items(), "Asking"):
        asked = [
            (query, view.only(definition=definition, examples=slice(count), wordnet=wordnet))
            for query, view in zip(queries, views, strict=True)
            if len(view.contexts) or definition or not count
        ]
        answers = _judge(scorer, [view for _, view in asked])
        for (query, view), answer in zip(asked, answers, strict=True):
            yield prediction(condition, query, view, answer)

    frequent = [query for query in queries if len(query.entry.examples) >= _FEWEST_POOLED]
    for query, view in zip(frequent, viewer.views([q.entry for q in frequent]), strict=True):
        yield prediction(POOLED, query, view, _pooled(scorer, view))


def _judge(scorer: Scorer, views: list[Views]) -> list[Assignment]:
    return [a for at in range(0, len(views), _BATCH) for a in scorer.judge(views[at : at + _BATCH])]


def _pooled(scorer: Scorer, view: Views) -> Assignment:
    sentences = [slice(n, n + 1) for n in range(len(view.contexts))]
    answers = scorer.judge([view.only(definition=False, examples=one) for one in sentences])
    tally = reduce(add, (Tally.of(a.candidates, a.anomaly_score) for a in answers))
    vectors = [np.frombuffer(answer.vector, np.int8) for answer in answers]
    verdict = judge(tally, scorer.pooling())
    return replace(
        answers[0],
        status="anomalous" if verdict.anomalous else "assigned",
        frame=None if verdict.anomalous else verdict.candidates[0]["frame"],
        confidence=verdict.confidence,
        anomaly_score=verdict.anomaly_score,
        candidates=verdict.candidates,
        vector=np.mean(vectors, 0).round().astype(np.int8).tobytes(),
    )
