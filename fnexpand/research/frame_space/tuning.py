"""Teaching a sentence encoder to predict the frames of a sentence."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from fnexpand.arrays import Floats
from fnexpand.errors import InputError
from fnexpand.files import progress

#: The layers below these stay as they are, and so need to read each sentence only once.
TUNED_LAYERS = 2
EPOCHS = 4
_BATCH = 16
_ENCODER_RATE, _HEAD_RATE = 4e-4, 2e-3
_HEAD_EPOCHS = 30


class Head(nn.Module):
    """A logistic regression for each frame, on standardised sentence vectors."""

    centre: Tensor
    scale: Tensor

    def __init__(self, vectors: Floats, frames: NDArray[np.bool_]) -> None:
        """`frames` is (sentences, frames). The head is fitted, from each one's frequency on."""
        super().__init__()
        inputs, truth = torch.from_numpy(vectors), torch.from_numpy(frames).float()
        self.register_buffer("centre", inputs.mean(0))
        self.register_buffer("scale", (inputs - self.centre).std().clamp(min=1e-9))
        self.linear = nn.Linear(inputs.shape[1], truth.shape[1])
        nn.init.zeros_(self.linear.weight)
        self.linear.bias.data = truth.mean(0).logit(1e-5)
        optimiser = torch.optim.AdamW(self.parameters(), _HEAD_RATE, fused=True)
        for _ in range(_HEAD_EPOCHS):
            for rows in torch.randperm(len(inputs)).split(128):
                _step(optimiser, self(inputs[rows]), truth[rows])

    def forward(self, vectors: Tensor) -> Tensor:
        logits: Tensor = self.linear((vectors - self.centre) / self.scale)
        return logits

    @torch.no_grad()
    def logits(self, vectors: Floats) -> Floats:
        return np.asarray(self(torch.from_numpy(vectors)))


def fine_tune(
    network: Any, head: Head, sentences: Sequence[str], frames: NDArray[np.bool_]
) -> Floats:
    """Train the top layers of a SentenceTransformer, together with a head that already fits it.

    Return the new vectors of the sentences.
    """
    order = np.argsort([len(sentence) for sentence in sentences], kind="stable")
    batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
    inputs = [_features(network, [sentences[row] for row in rows]) for rows in batches]
    truth = torch.from_numpy(frames).float().to(network.device)
    layers = layers_of(network)
    top = layers[-TUNED_LAYERS:]
    network.eval().requires_grad_(False)
    states: list[Tensor] = []
    with top[0].register_forward_pre_hook(lambda _, given: states.append(given[0].half())):
        for features in progress(inputs, "Reading the training sentences"):
            network(dict(features))

    def encode(number: int) -> Tensor:
        with _from_the_top(layers, states[number].float()):
            vectors: Tensor = network(dict(inputs[number]))["sentence_embedding"]
        return vectors

    head.to(network.device)
    groups = [{"params": top.requires_grad_().parameters()}, {"params": head.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = [int(n) for _ in range(EPOCHS) for n in torch.randperm(len(batches))]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [_ENCODER_RATE, _HEAD_RATE], total_steps=max(len(steps), 20), pct_start=0.1
    )
    network.train()
    for number in progress(steps, "Fine-tuning"):
        _step(optimiser, head(encode(number)), truth[batches[number]])
        schedule.step()
    network.eval().requires_grad_(False)
    head.cpu()
    return torch.cat([encode(n) for n in range(len(batches))]).cpu().numpy()[order.argsort()]


@contextmanager
def _from_the_top(layers: nn.ModuleList, states: Tensor) -> Iterator[None]:
    """Take the lower layers out, and give the first of the others what those would have."""
    lower = list(layers[:-TUNED_LAYERS])
    del layers[:-TUNED_LAYERS]
    with layers[0].register_forward_pre_hook(lambda _, given: (states, *given[1:])):
        yield
    for layer in reversed(lower):
        layers.insert(0, layer)


def layers_of(network: Any) -> nn.ModuleList:
    transformer = network[0].auto_model
    for module in transformer.modules():
        if (
            isinstance(module, nn.ModuleList)
            and len(module) == transformer.config.num_hidden_layers
        ):
            return module
    raise InputError(
        f"{type(transformer).__name__} has no stack of separate layers to tune. "
        "Leave out --fine-tune, or give an encoder of BERT's kind."
    )


def _features(network: Any, sentences: list[str]) -> dict[str, Any]:
    from sentence_transformers.util import batch_to_device

    return dict(batch_to_device(network.preprocess(sentences), network.device))


def _step(optimiser: torch.optim.Optimizer, logits: Tensor, truth: Tensor) -> None:
    optimiser.zero_grad()
    (binary_cross_entropy_with_logits(logits, truth, reduction="sum") / len(truth)).backward()
    optimiser.step()
