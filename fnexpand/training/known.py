"""Teaching the sense chooser, on sentences and senses that are kept out of its memory in turn."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fnexpand.arrays import group_sums, l2_normalise, narrow
from fnexpand.files import progress
from fnexpand.scoring.ranker.known import FEATURES, SenseChooser, SenseFeatures
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.space import Space
from fnexpand.scoring.ranker.views import Encoded
from fnexpand.scoring.training_set import TrainingSet
from fnexpand.training.fitting import optimise

_FOLDS = 6
_MOST_LISTED = 12
# Exemplars are spread evenly over senses, as running text is not, so they count for less.
_EXEMPLAR_WEIGHT = 0.15
# The share of names with one sense that are asked about. Their answer is always "listed".
_UNAMBIGUOUS_SHARE = 0.15
# The share of other wordings of a listed sense's definition that are taken for that sense.
_RECOGNISED = 0.93


@torch.random.fork_rng(devices=[])
def train_chooser(
    lexicon: TrainingSet, encoded: Encoded, space: Space, memory: Memory
) -> SenseChooser:
    torch.manual_seed(0)
    parts = list(_questions(lexicon, encoded, space, memory))
    chooser = SenseChooser()
    chooser.definition_threshold.fill_(_definition_threshold(lexicon, encoded, space))
    if not parts:
        return chooser.requires_grad_(False)
    features, listed, answers, hidden, weights = (
        torch.cat(some) for some in zip(*parts, strict=True)
    )
    chooser.scale.fit(features[:, :1])

    def loss(rows: Tensor) -> Tensor:
        logits, novelty = chooser(features[rows], listed[rows])
        choice = functional.cross_entropy(logits, answers[rows], ignore_index=-1, reduction="none")
        new = (answers[rows] < 0).float()
        detection = functional.binary_cross_entropy_with_logits(novelty, new, reduction="none")
        return (weights[rows] * (choice + hidden[rows] * detection)).mean()

    optimise(
        chooser,
        loss,
        len(answers),
        epochs=5,
        decay=0.1,
        description="Learning to tell senses apart",
    )
    return chooser


def _definition_threshold(lexicon: TrainingSet, encoded: Encoded, space: Space) -> float:
    """Where WordNet has one sense of a word, its gloss says the definition again in other words."""
    views = (encoded.views[labelled.id] for labelled in lexicon.units)
    single = [v for v in views if len(v.senses) == len(v.definition) == 1 and not v.borrowed]
    if not single:
        return 0.0
    points = space.place(single)
    return float(np.quantile((points.definition * points.gloss).sum(1), 1 - _RECOGNISED))


def _questions(
    lexicon: TrainingSet, encoded: Encoded, space: Space, memory: Memory
) -> Iterator[tuple[Tensor, ...]]:
    """Each sentence is asked twice: of all of its name's senses, and with one of them hidden.

    The memory then lacks the sentence, and the rest of its document.
    """
    units = sorted(lexicon.units, key=lambda labelled: labelled.frame)
    usage = [encoded.usage[labelled.id] for labelled in units]
    views = [
        view.only(definition=False, examples=slice(n, n + 1))
        for view in usage
        for n in range(len(view.contexts))
    ]
    if not views:
        return
    rows = np.repeat(np.arange(len(units)), [len(view.contexts) for view in usage])
    examples = [view.entry.examples[0] for view in views]
    folds = np.array([zlib.crc32((e.source or e.text).encode()) % _FOLDS for e in examples])
    running = np.array([bool(example.source) for example in examples])
    contexts = np.vstack(
        [space.place(views[n : n + 4096]).context for n in range(0, len(views), 4096)]
    )
    ambiguous = np.array([len(memory.rows_by_name[name]) > 1 for name in memory.units.name])
    random = np.random.default_rng(0)

    for fold in progress(range(_FOLDS), "Asking about known words"):
        rest = folds != fold
        without_fold = replace(
            memory.units,
            usage=narrow(l2_normalise(group_sums(contexts[rest], rows[rest], len(units)))),
            usage_count=np.bincount(rows[rest], minlength=len(units)),
            frequency=np.bincount(rows[rest & running], minlength=len(units)),
        )
        for hide in (False, True, True):
            kept = np.ones(len(units), bool)
            if hide:
                kept[[random.choice(r) for r in memory.rows_by_name.values() if len(r) > 1]] = False
            sampled = hide & (random.random(len(views)) < _UNAMBIGUOUS_SHARE)
            asked = np.flatnonzero(~rest & (ambiguous[rows] | sampled))
            if not len(asked):
                continue
            evidence = SenseFeatures(Memory(memory.frames, without_fold, []).keep(kept))
            some = [views[number] for number in asked]
            features, listed = evidence(some, space.place(some))
            own = np.where(kept, kept.cumsum() - 1, -2)[rows[asked]]
            yield _padded(features, listed, own, hide, running[asked])


def _padded(
    features: np.ndarray, listed: np.ndarray, own: np.ndarray, hide: bool, running: np.ndarray
) -> tuple[Tensor, ...]:
    """Names with very many senses are left out, so that all questions have one width."""
    narrow = (listed >= 0).sum(1) <= _MOST_LISTED
    columns = np.arange(_MOST_LISTED)
    real = columns < listed.shape[1]
    features = features[:, columns * real].reshape(-1, _MOST_LISTED, FEATURES)
    listed = np.where(real, listed[:, columns * real], -1)
    right = listed == own[:, None]
    answers = np.where(right.any(1), right.argmax(1), -1)
    weights = np.where(running, 1, _EXEMPLAR_WEIGHT).astype(np.float32)
    parts = (features, listed >= 0, answers, np.full(len(own), hide), weights)
    return tuple(torch.from_numpy(part[narrow]) for part in parts)
