"""Running every system on every task, and making records of the outcomes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from fnexpand.arrays import Floats
from fnexpand.encoders.elmo_files import ElmoSpec
from fnexpand.evaluation.metrics import bcubed, purity_f
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import WordNet, load_wordnet
from fnexpand.records import Entry, Record
from fnexpand.research.yong_torrent import data, systems
from fnexpand.research.yong_torrent.systems import Outcome
from fnexpand.research.yong_torrent.tasks import HELDOUT, SEEN, Task, tasks
from fnexpand.scorers import read_model
from fnexpand.scoring.protocol import Model
from fnexpand.scoring.ranker.recipe import RECIPES, RankerRecipe
from fnexpand.scoring.sdec.recipe import PaperRecipe
from fnexpand.scoring.training_set import TrainingSet, read_training_set
from fnexpand.training.ranker import FEWEST_FRAMES, train
from fnexpand.training.sdec import Trainer

KEYS = ("system", "protocol", "definitions")
#: The clustering of units with sentences, of all units, and of all with FrameNet+.
CLUSTERING = ("pif", "bcf", "top1", "pif_all", "bcf_all", "pif_plus", "bcf_plus")
DETECTION = tuple(f"{m}_{s}" for s in ("frames", "adjectives", "own") for m in ("auroc", "auprc"))


@dataclass(frozen=True)
class Result:
    task: Task
    outcome: Outcome

    def rankings(self) -> Iterator[tuple[str, list[bool], Floats]]:
        """For each set of anomalies: which of it and the asked units are one, and their scores."""
        sizes = [len(self.task.asked), *map(len, self.task.anomalies.values())]
        normal, *odd = np.split(self.outcome.scores, np.cumsum(sizes)[:-1])
        for name, scores in zip(self.task.anomalies, odd, strict=True):
            yield name, [False] * len(normal) + [True] * len(scores), np.append(normal, scores)


def run(
    release: Release,
    recipe: PaperRecipe,
    beside: tuple[str, RankerRecipe],
    *,
    seed: int,
    runs: int = 1,
    device: str = "cpu",
    own: Sequence[Entry] = (),
    plus: Path | None = None,
) -> list[Result]:
    """`beside` is a recipe of ours, with its name. `own` are the user's anomalies."""
    trainer = Trainer(replace(recipe, definitions=True), device)
    beside[1].fetch_encoders()
    lexicon = read_training_set(release, exemplars=recipe.exemplars)
    added = data.framenet_plus(plus, lexicon, recipe.exemplars) if plus else []
    wordnet = load_wordnet()
    anomalies = {
        "adjectives": data.adjectives(lexicon, wordnet, seed),
        **({"own": own} if own else {}),
    }
    results, scorers = [], {}
    for task in tasks(lexicon, seed, anomalies, added):
        outcomes = [*systems.sdec_ad(task, trainer, runs)]
        outcomes += systems.others(task, trainer, runs, device)
        # A protocol's first task has the definitions, which our recipes always learn from.
        if task.protocol not in scorers:
            model = _our_model(release, task.lexicon, task.protocol, beside[1], wordnet, device)
            scorers[task.protocol] = model and model.scorer(wordnet, device=device, cache=True)
        if scorer := scorers[task.protocol]:
            outcomes.append(systems.by_scorer(task, beside[0], scorer))
        results += [Result(task, outcome) for outcome in outcomes]
    trainer.finish()
    return results


def _our_model(
    release: Release,
    lexicon: TrainingSet,
    protocol: str,
    recipe: RankerRecipe,
    wordnet: WordNet,
    device: str,
) -> Model | None:
    """A shipped scorer has seen all the labels already. A tiny release cannot train another."""
    for name, shipped in RECIPES.items():
        if protocol == SEEN and recipe == shipped:
            whole = Lexicon(release.root)
            return read_model(name).sync_with_lexicon(whole, device=device, cache=True)
    if len(lexicon.definitions) < FEWEST_FRAMES:
        return None
    return train(lexicon, recipe, wordnet, device=device, known_words=False)


def summarise(results: Sequence[Result]) -> list[Record]:
    """One record for each system, protocol and kind of vector, with the means over its runs."""
    values: dict[tuple[str, str, bool], dict[str, list[float]]] = {}
    for result in results:
        key = result.outcome.system, result.task.protocol, result.task.definitions
        for name, value in _measures(result):
            values.setdefault(key, defaultdict(list))[name].append(value)
    return [
        dict(zip(KEYS, key, strict=True))
        | {n: round(fmean(v[n]), 4) if n in v else None for n in (*CLUSTERING, *DETECTION)}
        for key, v in values.items()
    ]


def _measures(result: Result) -> Iterator[tuple[str, float]]:
    task, clusters, frames = result.task, result.outcome.clusters, result.outcome.frames
    truth = np.array([labelled.frame for labelled in task.asked], object)
    every = np.ones(len(truth), bool)
    parts = {"_plus": every}
    if not task.plus:
        parts = {"": np.array([bool(labelled.entry.examples) for labelled in task.asked])}
        parts |= {"_all": every} if task.definitions else {}
    for suffix, rows in parts.items():
        if rows.any():
            yield f"pif{suffix}", purity_f(truth[rows], clusters[rows])
            yield f"bcf{suffix}", bcubed(truth[rows], clusters[rows])
            if not suffix and frames is not None:
                yield "top1", float(np.mean(truth[rows] == frames[rows]))
    for name, anomalous, scores in result.rankings():
        yield f"auroc_{name}", roc_auc_score(anomalous, scores)
        yield f"auprc_{name}", average_precision_score(anomalous, scores)


def first_runs(results: Sequence[Result]) -> list[Result]:
    return list({(id(r.task), r.outcome.system): r for r in reversed(results)}.values())[::-1]


def predictions(results: Sequence[Result]) -> Iterator[Record]:
    """A record for each unit and each anomaly, with every system's answer in its first run."""
    by_task = defaultdict(list)
    for result in first_runs(results):
        by_task[id(result.task)].append(result)
    for same in by_task.values():
        task = same[0].task
        rows = [(u.name, u.frame, None) for u in task.asked]
        odd = [(e.lu, None, name) for name, entries in task.anomalies.items() for e in entries]
        clusters = {r.outcome.system: r.outcome.clusters.tolist() for r in same}
        scores = {r.outcome.system: r.outcome.scores.tolist() for r in same if odd}
        for n, (lu, frame, anomalies) in enumerate([*rows, *odd]):
            yield {
                "protocol": task.protocol,
                "definitions": task.definitions,
                "plus": task.plus,
                "lu": lu,
                "true_frame": frame,
                "anomalies": anomalies,
                "clusters": {system: some[n] for system, some in clusters.items() if frame},
                "scores": {system: round(some[n], 5) for system, some in scores.items()},
            }


def notes(records: Sequence[Record], recipe: PaperRecipe, runs: int) -> Iterator[str]:
    """What a reader of the tables must know, and which rows could not be run."""
    yield (
        f"Vectors are from {recipe.encoder.name}, with at most {recipe.exemplars} exemplars an LU. "
        f"Epochs: {sum(recipe.sdec_epochs)}. Runs: {runs}, where the paper has 20."
    )
    yield "`seen` scores the LUs whose labels trained the model, as published: it measures memory."
    yield "`heldout` has few LUs of each frame, which lifts all `pif` and `bcf`: compare `top1`."
    yield "The adjectives are drawn at random from WordNet, and are only presumed anomalous."
    if not isinstance(recipe.encoder, ElmoSpec):
        yield "The ELMo rows were not run. Give the path of its weights with --encoder."
    if all(record["pif_plus"] is None for record in records):
        yield "The FrameNet+ rows of Table 4 were not run. Give that file with --framenet-plus."
    if sum(record["protocol"] == HELDOUT for record in records) < len(records) / 2:
        yield "This release is too small for some of the rows with words held out."
