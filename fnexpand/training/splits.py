"""Holding out lemmas and frames."""

import hashlib
from dataclasses import dataclass
from functools import partial

from fnexpand.scoring.training_set import Labelled, TrainingSet


@dataclass(frozen=True)
class Split:
    """A lexicon to train on, new words of its frames, and words of frames that it lacks."""

    training: TrainingSet
    normal: tuple[Labelled, ...]
    anomalous: tuple[Labelled, ...]


def is_held(key: str, seed: int | str, fold: int = 0) -> bool:
    return int(hashlib.sha256(f"{seed}:{key}".encode()).hexdigest(), 16) % 10 == fold


def split(lexicon: TrainingSet, seed: int | str, *, fold: int = 0) -> Split:
    """Hold out a tenth of the lemmas and a tenth of the frames. The ten folds are disjoint."""
    held = partial(is_held, seed=seed, fold=fold)
    training = lexicon.keep(u for u in lexicon.units if not held(u.frame) and not held(u.lemma))
    lemmas = {unit.lemma for unit in training.units}
    unseen = [unit for unit in lexicon.units if unit.lemma not in lemmas]
    normal = tuple(unit for unit in unseen if unit.frame in training.definitions)
    lemmas = {unit.lemma for unit in normal}
    anomalous = tuple(unit for unit in unseen if held(unit.frame) and unit.lemma not in lemmas)
    return Split(training, normal, anomalous)
