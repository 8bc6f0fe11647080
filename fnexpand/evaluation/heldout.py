"""The `heldout` suite: a recipe is trained without some lemmas and frames, and asked about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from fnexpand.files import progress
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import WordNet, load_wordnet
from fnexpand.records import Assignment, Entry
from fnexpand.scoring.pooling import Tally, judge
from fnexpand.scoring.protocol import Model, Scorer
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.training_set import Labelled, read_training_set, spread
from fnexpand.training.recipes import Recipe, train
from fnexpand.training.splits import Split, split
from fnexpand.training.stages import shipped_senses

_NO_WORDNET = "sentence-no-wordnet"
#: Whether each condition has the definition, and how many exemplars.
CONDITIONS = {
    "word": (False, 0),
    "sentence": (False, 1),
    "definition": (True, 0),
    "entry": (True, 3),
    _NO_WORDNET: (False, 1),
}
#: Each of a word's exemplars is scored alone, and they are then pooled, as `propose` does.
POOLED = "many-sentences"
_FEWEST_POOLED, _MOST_POOLED = 5, 10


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
        return {
            key: value for key, value in record.items() if key not in ("answer", "vector", "sense")
        }


@dataclass(frozen=True)
class Run:
    seed: int
    split: Split
    predictions: list[Prediction]


def run(release: Release, recipe: Recipe, seeds: Sequence[int], device: str) -> Iterator[Run]:
    lexicon, wordnet = read_training_set(release, exemplars=recipe.exemplars), load_wordnet()
    for seed in seeds:
        held = split(lexicon, seed)
        options: dict[str, Any] = {"device": device, "known_words": False}
        if isinstance(recipe, RankerRecipe):
            asked = {unit.lemma for unit in (*held.normal, *held.anomalous)}
            options |= {"withheld": asked, "senses": shipped_senses}
        model = train(held.training, recipe, wordnet, **options)
        yield Run(seed, held, list(predict(model, held, release, wordnet, device)))


def predict(
    model: Model, held: Split, release: Release, wordnet: WordNet, device: str
) -> Iterator[Prediction]:
    """Queries are whole sentences, and take the same path as a user's."""
    scorer = model.scorer(wordnet, device=device, cache=True)
    queries = [*held.normal, *held.anomalous]
    sentences = [tuple(e.example for e in release.exemplars(q.id)) for q in queries]
    trained = held.training.definitions

    def prediction(condition: str, query: Labelled, answer: Assignment) -> Prediction:
        pairs = (
            {r.parent, r.child} for r in release.relations if query.frame in (r.parent, r.child)
        )
        related = sorted(f for pair in pairs for f in pair if f in trained and f != query.frame)
        listed = condition != _NO_WORDNET and query.entry.lu in wordnet
        anomalous = query.frame not in trained
        return Prediction(condition, query.name, query.frame, anomalous, listed, related, answer)

    for condition, (definition, count) in progress(CONDITIONS.items(), "Asking"):
        asked = [
            (q, Entry(q.entry.lu, q.entry.definition if definition else "", examples[:count]))
            for q, examples in zip(queries, sentences, strict=True)
            if examples or definition or not count
        ]
        answers = scorer.assign([entry for _, entry in asked], wordnet=condition != _NO_WORDNET)
        for (query, _), answer in zip(asked, answers, strict=True):
            yield prediction(condition, query, answer)

    for query, examples in zip(queries, sentences, strict=True):
        if len(examples) >= _FEWEST_POOLED:
            entry = Entry(query.entry.lu, "", tuple(spread(examples, _MOST_POOLED)))
            yield prediction(POOLED, query, _pooled(scorer, entry))


def _pooled(scorer: Scorer, entry: Entry) -> Assignment:
    answers = scorer.assign([Entry(entry.lu, "", (example,)) for example in entry.examples])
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
