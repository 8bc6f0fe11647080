"""The loop that fits small networks, and the names under which unfinished training is kept."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from fnexpand.files import content_hash, progress
from fnexpand.lexicon.locate import cache_folder

_LEARNING_RATE = 6e-3
_BATCH = 128
_PACKAGE = Path(__file__).parents[1]
#: The code that vectors, features and fits depend on.
_PARTS = ("elements", "encoders", "english", "scoring", "training")
_CODE = ("arrays.py", *(f"{part}/**/*.py" for part in _PARTS))


def checkpoint(*inputs: object) -> Path:
    """Where unfinished work on these inputs is kept. A run never resumes that of other code."""
    content = repr((content_hash(_PACKAGE, *_CODE), inputs)).encode(errors="replace")
    return cache_folder() / "training" / hashlib.sha256(content).hexdigest()[:16]


def optimise(
    network: nn.Module,
    loss: Callable[[Tensor], Tensor],
    rows: int,
    *,
    epochs: int,
    decay: float,
    description: str,
) -> None:
    """Lower `loss`, which is given a batch of row numbers. `decay` is that of the weights."""
    batches = [batch for _ in range(epochs) for batch in torch.randperm(rows).split(_BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=max(len(batches), 20), pct_start=0.1
    )
    for batch in progress(batches, description):
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()
    network.requires_grad_(False)
