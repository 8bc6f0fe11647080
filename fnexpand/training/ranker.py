"""Training a model from a lexicon, and from nothing else of FrameNet.

The lexicon is split in turn as the benchmark splits it. For each fold the space, SDEC-AD and the
memory are fitted without some lemmas and some frames, which are then asked about. Most folds teach
the ranker, and the others calibrate it. Last, all but the ranker is fitted again on everything.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save

from fnexpand.errors import InputError
from fnexpand.files import atomic_write, progress
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.ranker.features import CANDIDATES, FeatureExtractor
from fnexpand.scoring.ranker.known import SenseChooser
from fnexpand.scoring.ranker.memory import Memory, build_memory, frame_labels
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.ranker.recipe import RankerRecipe, View
from fnexpand.scoring.ranker.space import Space
from fnexpand.scoring.ranker.views import Encoded, EntryEncoder, Views, thinned
from fnexpand.scoring.sdec.autoencoder import Autoencoder
from fnexpand.scoring.sdec.estimator import SDECAD
from fnexpand.scoring.training_set import TrainingSet
from fnexpand.training.calibration import Answered, calibrate
from fnexpand.training.examples import RankingExamples, build_examples, train_ranker
from fnexpand.training.fitting import checkpoint
from fnexpand.training.known import train_chooser
from fnexpand.training.splits import split

FEWEST_FRAMES = 2 * CANDIDATES
_TEACHING_SENTENCES = 2
_VIEWS: tuple[View, ...] = ("contexts", "definition", "glosses")

#: Words from real text with their frames, which SDEC-AD learns beside the lexicon's.
Real = Sequence[tuple[Views, str]]


@dataclass(frozen=True)
class Core:
    """What is fitted anew for each fold."""

    space: Space
    sdec: Autoencoder
    memory: Memory


def train(
    lexicon: TrainingSet,
    recipe: RankerRecipe,
    wordnet: WordNet,
    *,
    release: str = "",
    device: str = "cpu",
    known_words: bool = True,
    real: Real = (),
) -> RankerModel:
    """Vectors and finished folds are kept in the cache, so an interrupted run resumes.

    Without `known_words` the sense chooser stays untrained, which changes no unseen word's answer.
    """
    if len(lexicon.definitions) < FEWEST_FRAMES:
        raise InputError(
            f"Training needs {FEWEST_FRAMES} frames with lexical units, and this release has "
            f"{len(lexicon.definitions)}. A shipped scorer can tag with it: give it as --framenet."
        )
    encoded = encode(lexicon, recipe, wordnet, device)
    views = encoded.views.values()
    if absent := tuple(name for name in _VIEWS if not any(len(getattr(v, name)) for v in views)):
        recipe = replace(recipe, without=absent)
        encoded = encode(lexicon, recipe, wordnet, device)
    encoders = [recipe.context_encoder.key, recipe.text_encoder.key]
    folder = checkpoint(
        recipe, encoders, len(real), lexicon.units, lexicon.definitions, lexicon.relations
    )
    with torch.random.fork_rng(devices=[]):
        teaching, calibrating = inner_examples(lexicon, encoded, recipe, folder, device, real)
        torch.manual_seed(0)
        ranker = train_ranker(teaching, recipe.mixer_epochs)
        core = fit_core(lexicon, encoded, recipe, device, real)
        chooser = SenseChooser().requires_grad_(False)
        if known_words:
            chooser = train_chooser(lexicon, encoded, core.space, core.memory)
    calibration = calibrate(Answered.by(ranker, calibrating))
    shutil.rmtree(folder, ignore_errors=True)
    return RankerModel(
        recipe, release, core.space, core.memory, core.sdec, ranker, chooser, calibration
    )


def refit(
    model: RankerModel, lexicon: TrainingSet, wordnet: WordNet, device: str = "cpu"
) -> RankerModel:
    """The model with its ranker and calibration, and all else fitted on another lexicon."""
    encoded = encode(lexicon, model.recipe, wordnet, device)
    core = fit_core(lexicon, encoded, model.recipe, device)
    chooser = train_chooser(lexicon, encoded, core.space, core.memory)
    return replace(model, space=core.space, memory=core.memory, sdec=core.sdec, chooser=chooser)


def encode(lexicon: TrainingSet, recipe: RankerRecipe, wordnet: WordNet, device: str) -> Encoded:
    recipe.fetch_encoders()
    return Encoded.of(lexicon, EntryEncoder(recipe, wordnet, device=device, cache=True))


def inner_examples(
    lexicon: TrainingSet,
    encoded: Encoded,
    recipe: RankerRecipe,
    folder: Path,
    device: str,
    real: Real = (),
) -> tuple[RankingExamples, RankingExamples]:
    """The questions that teach the ranker, and those that calibrate it."""
    folder.mkdir(parents=True, exist_ok=True)
    calibrating = max(1, recipe.folds // 5)
    parts = []
    for fold in progress(range(recipe.folds), "Holding out words and frames"):
        file = folder / f"fold-{fold}.safetensors"
        if not file.is_file():
            held = split(lexicon, "inner", fold=fold)
            core = fit_core(held.training, encoded, recipe, device, real)
            sentences = recipe.exemplars if fold < calibrating else _TEACHING_SENTENCES
            extractor = FeatureExtractor(core.memory, core.sdec, encoded.wordnet)
            examples = build_examples(
                held, encoded, core.space, core.memory, extractor, sentences=sentences
            )
            with atomic_write(file, "wb") as stream:
                stream.write(save(examples.tensors()))
        parts.append(RankingExamples(**load_file(file)))
    return RankingExamples.joined(parts[calibrating:]), RankingExamples.joined(parts[:calibrating])


def fit_core(
    lexicon: TrainingSet, encoded: Encoded, recipe: RankerRecipe, device: str, real: Real = ()
) -> Core:
    views = [encoded.views[labelled.id] for labelled in lexicon.units]
    labels = frame_labels(lexicon)
    space = Space.fit(views, labels, recipe.width)
    numbers = {frame: number for number, frame in enumerate(lexicon.definitions)}
    real = [(view, frame) for view, frame in real if frame in numbers]
    points = space.place([*thinned(views, 2), *(view for view, _ in real)]).joint
    sdec = SDECAD(recipe.sdec_sizes, epochs=recipe.sdec_epochs, device=device)
    sdec.fit(points, np.array([*labels, *labels, *(numbers[frame] for _, frame in real)]))
    memory = build_memory(lexicon, encoded, space, sdec.network_, sdec.cluster_centers_)
    return Core(space, sdec.network_, memory)
