"""Tuning the context encoder, and the maps on top of it, to choose among WordNet's senses."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fnexpand.arrays import STEPS, Floats, on_grid
from fnexpand.encoders.pretrained import load_network
from fnexpand.encoders.transformer import Encoder, target_weights
from fnexpand.encoders.tuned import TunedSpec
from fnexpand.files import progress
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.senses.model import (
    CONTEXT_ENCODER,
    MOST_SENSES,
    TEXT_ENCODER,
    WIDTH,
    SenseModel,
    SenseNetwork,
    gloss_text,
    likely_senses,
    smoothed_counts,
)
from fnexpand.training.semcor import Tagged

_PIECES_PER_BATCH = 1200
_RATES = {"encoder": 2.5e-4, "network": 1.5e-3, "offsets": 2e-2}
# Telling a sense from those of the batch's other words makes the space serve unlisted words too.
_OTHER_WORDS = 0.3


@dataclass(frozen=True)
class _Window:
    """Word pieces, and for each target in them its pooling weights and its question.

    A question is its senses, padded with -1, their log counts, the right one, and a weight.
    """

    pieces: Tensor
    pooling: Floats
    questions: list[tuple[list[int], list[float], int, float]]


@torch.random.fork_rng(devices=[])
def train_senses(
    tagged: Sequence[Tagged], wordnet: WordNet, *, epochs: int, device: str = "cpu"
) -> SenseModel:
    torch.manual_seed(0)
    texts = [gloss_text(*wordnet.synset(number)) for number in range(len(wordnet))]
    glosses = torch.from_numpy(Encoder(TEXT_ENCODER, device=device, cache=True).texts(texts))
    tuner = _Tuner(glosses.to(device)).to(device).train()
    before = deepcopy(tuner.encoder.state_dict())
    windows = _windows(tagged, wordnet)
    batches = [batch for epoch in range(epochs) for batch in _batches(windows, epoch)]
    dense = [{"params": getattr(tuner, part).parameters()} for part in ("encoder", "network")]
    optimisers = [
        torch.optim.AdamW(dense, fused=True),
        torch.optim.SparseAdam(tuner.offsets.parameters()),
    ]
    groups = [group for optimiser in optimisers for group in optimiser.param_groups]
    for step, batch in enumerate(progress(batches, "Learning WordNet's senses")):
        done = (step + 0.5) / len(batches)
        for group, rate in zip(groups, _RATES.values(), strict=True):
            group["lr"] = rate * min(done * 20, 1 - done)
        tuner.zero_grad()
        tuner(batch).backward()
        for optimiser in optimisers:
            optimiser.step()
    tuner.eval().requires_grad_(False)
    vectors = tuner.network.gloss(tuner.glosses, tuner.offsets.weight).cpu().numpy()
    return SenseModel(
        TunedSpec.between(CONTEXT_ENCODER, before, tuner.encoder.state_dict()),
        tuner.network.cpu(),
        (on_grid(vectors) * STEPS + STEPS).astype(np.uint8),
    )


class _Tuner(nn.Module):
    """Each synset is its gloss, and an offset that only its own sentences move."""

    def __init__(self, glosses: Tensor) -> None:
        super().__init__()
        self.glosses = glosses
        self.encoder = load_network(
            CONTEXT_ENCODER,
            attn_implementation="eager",
            num_hidden_layers=max(CONTEXT_ENCODER.layers),
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.pooler = None
        for module in self.encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0  # Drawing its masks takes a third of the time on a CPU.
        self.network = SenseNetwork()
        self.offsets = nn.Embedding.from_pretrained(
            torch.zeros(len(glosses), WIDTH), freeze=False, sparse=True
        )

    def forward(self, batch: Sequence[_Window]) -> Tensor:
        """The loss."""
        device = self.glosses.device
        pieces = pad_sequence([w.pieces for w in batch], True, -1).to(device)
        pooling = torch.zeros(len(batch), max(len(w.pooling) for w in batch), pieces.shape[1])
        for rows, window in zip(pooling, batch, strict=True):
            rows[: len(window.pooling), : len(window.pieces)] = torch.from_numpy(window.pooling)
        pooling = pooling.to(device)
        columns = zip(*(q for window in batch for q in window.questions), strict=True)
        senses, counts, answers, weights = (torch.tensor(c, device=device) for c in columns)
        synsets, places = senses.clamp(min=0).unique(return_inverse=True)
        halved = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            states = self.encoder(pieces.clamp(min=0), pieces >= 0, output_hidden_states=True)
            hidden = torch.stack([states.hidden_states[n] for n in CONTEXT_ENCODER.layers]).mean(0)
        targets = (pooling @ hidden.float())[pooling.sum(2) > 0].reshape(len(senses), -1)
        glosses = self.network.gloss(self.glosses[synsets], self.offsets(synsets))
        fits = self.network.sharpness * self.network.context(targets) @ glosses.T
        logits = (fits.gather(1, places) + self.network.trust * counts).masked_fill(senses < 0, -99)
        own = nn.functional.cross_entropy(logits, answers, reduction="none")
        right = places.gather(1, answers[:, None])[:, 0]
        others = nn.functional.cross_entropy(fits, right, reduction="none")
        return (weights * (own + _OTHER_WORDS * others)).sum() / weights.sum()


def _windows(tagged: Sequence[Tagged], wordnet: WordNet) -> list[_Window]:
    """A count leaves out the occurrence that is asked about, and frequent senses weigh less."""
    listed = {name: likely_senses(wordnet, name) for name in {target.lu for target in tagged}}
    tagged = [t for t in tagged if any(sense.id == t.synset for sense in listed[t.lu])]
    met = Counter((target.lu, target.synset) for target in tagged)
    windows = []
    for pieces, targets in Encoder(CONTEXT_ENCODER).windows([t.example for t in tagged]):
        questions = []
        for target in (tagged[number] for number, _ in targets):
            senses, counts = [s.id for s in listed[target.lu]], smoothed_counts(listed[target.lu])
            answer, padding = senses.index(target.synset), MOST_SENSES - len(senses)
            counts[answer] -= target.counted and listed[target.lu][answer].count > 0
            logs = np.log(counts).tolist() + [0.0] * padding
            weight = min(1, 3 / met[target.lu, target.synset]) ** 0.5
            questions.append((senses + [-1] * padding, logs, answer, weight))
        pooling = np.vstack([target_weights(len(pieces), rows) for _, rows in targets])
        windows.append(_Window(torch.tensor(pieces), pooling, questions))
    return windows


def _batches(windows: Sequence[_Window], seed: int) -> Iterator[list[_Window]]:
    """Windows of about one length go together, and the batches come in a random order."""
    random = np.random.default_rng(seed)
    lengths = np.array([len(window.pieces) for window in windows])
    order = np.argsort(lengths * random.uniform(0.9, 1.1, len(lengths)))
    batches = defaultdict(list)
    for number, end in zip(order, lengths[order].cumsum(), strict=True):
        batches[end // _PIECES_PER_BATCH].append(windows[number])
    # The normalisation of a batch needs more than one row.
    yield from (batches[n] for n in random.permutation(list(batches)) if len(batches[n]) > 1)
