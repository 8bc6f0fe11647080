"""Fitting the labeller's network, and then its confidence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from fnexpand.elements.decoding import Confidence, Guess
from fnexpand.elements.network import ElementNetwork, log_probabilities
from fnexpand.encoders.runtime import own_randomness
from fnexpand.errors import InputError
from fnexpand.files import atomic_write, progress
from fnexpand.records import Element
from fnexpand.training.elements.blurring import Blur
from fnexpand.training.elements.lessons import Batch, Course, Lesson, batches

_RATE, _DECAY = 2.5e-3, 0.05
_KEPT_EVERY = 500
#: Exemplars were picked for being clear, so each pass has running text several times.
_FULL_TEXT_TIMES = 2


def schedule(course: Course, epochs: int) -> list[list[Lesson]]:
    """The last pass leans further towards running text."""
    random = np.random.default_rng(0)
    running = [lesson for lesson in course.lessons if not lesson.exemplar]
    exemplars = [lesson for lesson in course.lessons if lesson.exemplar]
    passes = [[*running * _FULL_TEXT_TIMES, *exemplars]] * epochs + [[*running, *exemplars[::9]]]
    return [batch for lessons in passes for batch in batches(lessons, random)]


def fit(
    course: Course, steps: Sequence[Sequence[Lesson]], resumable: Path, device: str
) -> ElementNetwork:
    inputs = course.inputs
    blur = Blur(list(inputs.role_traits), device)
    with own_randomness(device):
        torch.manual_seed(0)
        network = ElementNetwork(len(inputs.word_traits) + 1, len(inputs.role_traits) + 1)
        network.to(device)
        optimiser = torch.optim.AdamW(
            network.parameters(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True
        )
        taken = 0
        if resumable.is_file():
            taken, weights, moments = torch.load(resumable, weights_only=True)
            network.load_state_dict(weights)
            optimiser.load_state_dict(moments)
        for step in progress(range(taken, len(steps)), "Learning frame elements"):
            if step % _KEPT_EVERY == 0:
                with atomic_write(resumable, "wb") as stream:
                    torch.save((step, network.state_dict(), optimiser.state_dict()), stream)
                torch.manual_seed(step)
            done = (step + 0.5) / len(steps)
            optimiser.param_groups[0]["lr"] = _RATE * min(done * 40, 1 - done)
            optimiser.zero_grad()
            batch = course.batch(steps[step], device)
            _loss(network, batch._replace(frames=blur(batch.frames))).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
    return network.cpu().eval().requires_grad_(False)


def calibrate(
    guessed: Sequence[Sequence[tuple[Element, Guess]]], right: Sequence[Sequence[Element]]
) -> Confidence:
    """The least confidence is half of the best F1, which is the best cut for calibrated ones."""
    pairs = [(g, e in gold) for some, gold in zip(guessed, right, strict=True) for e, g in some]
    hits = np.array([hit for _, hit in pairs])
    if len(set(hits)) < 2:
        raise InputError("Too few sentences have frame elements. Give a whole release.")
    fitted = LogisticRegression().fit([guess.evidence for guess, _ in pairs], hits)
    confidence = Confidence(fitted.coef_[0].tolist(), float(fitted.intercept_[0]), 0)
    ranked = hits[np.argsort([-confidence.of(guess) for guess, _ in pairs])]
    scores = 2 * ranked.cumsum() / (np.arange(len(hits)) + 1 + sum(map(len, right)))
    return replace(confidence, least=round(float(scores.max()) / 2, 2))


def _loss(network: ElementNetwork, batch: Batch) -> Tensor:
    kind, present = batch.answers.device.type, batch.frames.present
    halved = kind == "cpu" and torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(kind, torch.bfloat16, enabled=halved):
        scores = network(batch.windows, *network.roles(batch.frames))
    of_role, of_span = log_probabilities(scores, present)
    window, span, role = batch.answers.T
    times = torch.zeros(present.shape, device=present.device)
    times.index_put_((window, role), torch.ones(len(role), device=present.device), accumulate=True)
    roles = (of_role[window, span, role] / times[window, role]).sum()
    roles = roles + of_role[:, -1][present & (times == 0)].sum()
    spans = of_span[..., -1].sum() + (of_span[window, span, role] - of_span[window, span, -1]).sum()
    return -(roles + spans) / 32
