"""Questions with known answers, from which the ranker learns and on which it is calibrated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fnexpand.scoring.calibration import KINDS
from fnexpand.scoring.ranker.features import FeatureExtractor
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.network import FrameRanker
from fnexpand.scoring.ranker.space import Space
from fnexpand.scoring.ranker.views import Encoded, Views
from fnexpand.training.fitting import optimise
from fnexpand.training.splits import Split

ANOMALOUS = -1
_BATCH = 256


@dataclass(frozen=True)
class RankingExamples:
    """Evidence for many questions. `senses` says how many rows of `by_sense` each one has.

    An answer is the right candidate's place, or one past the last if the frame is none of them,
    or ANOMALOUS. `plain` marks the questions that had WordNet, as a user's do.
    """

    frames: Tensor
    by_frame: Tensor
    by_sense: Tensor
    senses: Tensor
    answers: Tensor
    kinds: Tensor
    plain: Tensor
    units: Tensor
    true_frames: Tensor

    def __len__(self) -> int:
        return len(self.answers)

    def tensors(self) -> dict[str, Tensor]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def joined(cls, parts: Sequence["RankingExamples"]) -> "RankingExamples":
        return cls(*(torch.cat([getattr(p, field.name) for p in parts]) for field in fields(cls)))

    @cached_property
    def _starts(self) -> Tensor:
        return self.senses.cumsum(0) - self.senses

    def inputs(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """What the ranker takes, for some of the questions."""
        counts = self.senses[rows]
        owners = torch.repeat_interleave(counts)
        shifts = self._starts[rows] - (counts.cumsum(0) - counts)
        senses = torch.arange(len(owners)) + shifts[owners]
        return self.by_frame[rows].float(), self.by_sense[senses].float(), owners


def build_examples(
    split: Split,
    encoded: Encoded,
    space: Space,
    memory: Memory,
    extractor: FeatureExtractor,
    *,
    sentences: int,
) -> RankingExamples:
    """Ask about each of the split's queries in several ways, and in up to so many sentences."""
    questions = [
        (labelled, *question)
        for labelled in (*split.normal, *split.anomalous)
        for question in ways(encoded.views[labelled.id], sentences, labelled.id)
    ]
    parts = []
    for start in range(0, len(questions), _BATCH):
        units, views, plain = zip(*questions[start : start + _BATCH], strict=True)
        evidence = extractor(views, space.place(views), [()] * len(views))
        truth = np.array([memory.frame_numbers.get(u.frame, ANOMALOUS) for u in units])
        right = evidence.frames == truth[:, None]
        answers = np.where(right.any(1), right.argmax(1), right.shape[1])
        columns = (
            evidence.frames,
            evidence.by_frame.astype(np.float16),
            evidence.by_sense.astype(np.float16),
            [len(view.senses) for view in views],
            np.where(truth == ANOMALOUS, ANOMALOUS, answers),
            [KINDS.index(view.kind) for view in views],
            plain,
            [labelled.id for labelled in units],
            truth,
        )
        parts.append(RankingExamples(*map(torch.tensor, columns)))
    return RankingExamples.joined(parts)


def ways(views: Views, sentences: int, seed: int) -> Iterator[tuple[Views, bool]]:
    """The views of each question, and whether it is plain."""
    count = len(views.contexts)
    yield views.only(definition=False, examples=slice(0)), True
    yield views.only(definition=True, examples=slice(0)), True
    for number in range(min(count, sentences)):
        yield views.only(definition=False, examples=slice(number, number + 1)), True
    if count:
        yield views.only(definition=True, examples=slice(1 + seed % 3 + seed % 2)), True
    # Without WordNet most questions are of one sentence, and a few are of every other kind.
    examples = slice(0) if seed % 7 == 0 else slice(-3, None) if seed % 7 == 1 else slice(-1, None)
    yield views.only(definition=seed % 4 == 0, examples=examples, wordnet=False), False


def train_ranker(examples: RankingExamples, epochs: int) -> FrameRanker:
    ranker = FrameRanker(examples.by_frame.shape[2], examples.by_sense.shape[2])
    ranker.frame_scale.fit(examples.by_frame[::7])
    ranker.sense_scale.fit(examples.by_sense[::7])

    def loss(rows: Tensor) -> Tensor:
        logits, anomaly = ranker(*examples.inputs(rows))
        answers = examples.answers[rows]
        choice = functional.cross_entropy(logits, answers, ignore_index=ANOMALOUS, reduction="none")
        anomalous = (answers == ANOMALOUS).float()
        return 1.5 * choice.mean() + functional.binary_cross_entropy_with_logits(anomaly, anomalous)

    # With less decay, the ranker learns single words and frames by heart.
    optimise(
        ranker, loss, len(examples), epochs=epochs, decay=0.6, description="Weighing the evidence"
    )
    return ranker


def answer(ranker: FrameRanker, examples: RankingExamples) -> tuple[Tensor, Tensor]:
    """The ranker's logits for all of the questions."""
    batches = [ranker(*examples.inputs(rows)) for rows in torch.arange(len(examples)).split(_BATCH)]
    logits, anomaly = zip(*batches, strict=True)
    return torch.cat(logits), torch.cat(anomaly)
