"""Fitting SDEC-AD at the paper's width, and calibrating it as every scorer is calibrated."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save

from fnexpand.arrays import Floats
from fnexpand.errors import InputError
from fnexpand.files import atomic_write, make_folder
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import Entry
from fnexpand.scoring.calibration import KINDS, Calibration
from fnexpand.scoring.sdec.autoencoder import Autoencoder
from fnexpand.scoring.sdec.estimator import SDECAD
from fnexpand.scoring.sdec.model import Clusters, Members, PaperModel, tabulate
from fnexpand.scoring.sdec.recipe import PaperRecipe
from fnexpand.scoring.sdec.scorer import anomaly_scores, kind_of, place
from fnexpand.scoring.sdec.vectors import UnitVectors
from fnexpand.scoring.training_set import TrainingSet
from fnexpand.training.calibration import Answered, calibrate
from fnexpand.training.examples import ANOMALOUS
from fnexpand.training.fitting import checkpoint
from fnexpand.training.splits import Split, split

# The logits are squared distances, whose scale depends on the training.
_TEMPERATURES = (0.005, 100.0)
_IMPOSSIBLE = -1e9


class Trainer:
    """Each fit is kept in the cache until `finish`, so that an interrupted run resumes."""

    def __init__(self, recipe: PaperRecipe, device: str) -> None:
        self.vectors = UnitVectors(recipe, device=device, cache=True)
        self._recipe, self._device = recipe, device
        self._files: list[Path] = []

    def fit(
        self, lexicon: TrainingSet, *, unlabelled: Sequence[Entry] = (), seed: int = 0
    ) -> tuple[Autoencoder, Clusters, Members]:
        """The network's weights are rounded to half precision, as they are stored."""
        recipe, count = self._recipe, len(lexicon.units)
        points = self.vectors([*(labelled.entry for labelled in lexicon.units), *unlabelled])
        labels = np.full(len(points), -1)
        labels[:count] = np.unique([u.frame for u in lexicon.units], return_inverse=True)[1]
        sdec = SDECAD(
            recipe.sdec_sizes,
            epochs=recipe.sdec_epochs,
            supervision=recipe.supervision,
            learning_rate=recipe.learning_rate,
            random_state=seed,
            device=self._device,
        )
        inputs = hashlib.sha256(points.tobytes() + labels.tobytes()).digest()
        file = checkpoint(sdec.get_params(), inputs).with_suffix(".safetensors")
        if not file.is_file():
            make_folder(file.parent)
            state = sdec.fit(points, labels).network_.half().state_dict()
            if not all(weights.isfinite().all() for weights in state.values()):
                raise InputError("The training diverged. Lower the recipe's `learning_rate`.")
            with atomic_write(file, "wb") as stream:
                stream.write(save(state))
        self._files.append(file)
        network = Autoencoder.blank(points.shape[1], recipe.sdec_sizes).to_empty(device="cpu")
        network.requires_grad_(False).load_state_dict(load_file(file))
        latent = network.encode(torch.from_numpy(points[:count])).numpy()
        return network, *tabulate(lexicon, latent)

    def finish(self) -> None:
        for file in self._files:
            file.unlink(missing_ok=True)


def train(
    lexicon: TrainingSet,
    recipe: PaperRecipe,
    wordnet: WordNet,
    *,
    release: str = "",
    device: str = "cpu",
    known_words: bool = True,
) -> PaperModel:
    """The paper sets no τ and gives no confidence, so a first fit holds words out to find them.

    The method reads no `wordnet`, and has no step for `known_words`.
    """
    held = split(lexicon, "inner")
    if not (held.training.units and held.normal and held.anomalous):
        raise InputError(
            f"This release has only {len(lexicon.units)} lexical units, too few to hold some "
            "words and frames out for calibration. Train on a larger one."
        )
    trainer = Trainer(recipe, device)
    calibration = _calibrate(trainer, held, recipe)
    model = PaperModel(recipe, release, *trainer.fit(lexicon), calibration)
    trainer.finish()
    return model


def _calibrate(trainer: Trainer, held: Split, recipe: PaperRecipe) -> Calibration:
    network, frames, _ = trainer.fit(held.training)
    numbers = {name: number for number, name in enumerate(frames.name)}
    queries = (*held.normal, *held.anomalous)
    units, entries = zip(*((u, e) for u in queries for e in _questions(u.entry)), strict=True)
    _, distances, errors = place(network, frames.centroid, trainer.vectors(entries))
    logits: Floats = np.pad(-distances, ((0, 0), (0, 1)), constant_values=_IMPOSSIBLE)
    answers = np.array([numbers.get(labelled.frame, ANOMALOUS) for labelled in units])
    asked = Answered(
        frames=np.broadcast_to(np.arange(len(numbers)), distances.shape),
        logits=logits.astype(float),
        scores=anomaly_scores(errors),
        answers=answers,
        kinds=np.array([KINDS.index(kind_of(entry, recipe)) for entry in entries]),
        units=np.array([labelled.id for labelled in units]),
        true_frames=answers,
    )
    return calibrate(asked, _TEMPERATURES)


def _questions(entry: Entry) -> Iterator[Entry]:
    """The word alone, in each of its sentences, and with its definition and a few of them."""
    yield Entry(entry.lu)
    yield from (Entry(entry.lu, "", (example,)) for example in entry.examples)
    if entry.definition:
        yield from (replace(entry, examples=entry.examples[:count]) for count in (0, 3))
