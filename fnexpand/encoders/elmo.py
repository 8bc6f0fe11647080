"""ELMo (Peters et al., 2018) in torch."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fnexpand.arrays import Floats
from fnexpand.encoders.cache import VectorCache
from fnexpand.encoders.elmo_files import ElmoSpec, cell_name, checksum_of, read_elmo
from fnexpand.records import Example

_TOKEN = re.compile(r"\w+(?:-\w+)*|'\w+|\S")
# Bytes stand for themselves, and these follow them.
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
_BATCH = 32
#: Tokens that are read on each side of a target.
_REACH = 100


class Elmo:
    """The state of the LSTMs starts at zero for each sentence, so no vector depends on another."""

    def __init__(self, spec: ElmoSpec, *, device: str = "cpu", cache: bool = False) -> None:
        self._device = device
        self._options, arrays = read_elmo(spec)
        self._weights = {name: torch.tensor(a).float().to(device) for name, a in arrays.items()}
        key = f"elmo-{spec.checksum}-{checksum_of(Path(spec.options))}"
        self._cache = VectorCache.named(key, device, cache=cache)

    def words(self, examples: Sequence[Example]) -> Floats:
        """(examples, width): each target in its sentence, with all layers side by side."""
        return self._cache.vectors(examples, self._encode, "Encoding sentences")

    def _encode(self, examples: Sequence[Example]) -> Floats:
        tokens, rows = zip(*map(_tokenise, examples), strict=True)
        order = sorted(range(len(tokens)), key=lambda number: len(tokens[number]))
        vectors = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            for number, layers in zip(batch, self.layers([tokens[n] for n in batch]), strict=True):
                vectors[number] = layers[:, rows[number]].mean(1).ravel()
        return np.stack([vectors[number] for number in range(len(examples))])

    @torch.inference_mode()
    def layers(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """(layers, tokens, width) for each sentence. The forward half of a vector comes first."""
        spelled = [
            [[_SENTENCE_START], *(t.encode(errors="replace") for t in tokens), [_SENTENCE_END]]
            for tokens in sentences
        ]
        embedded = self._embed([token for tokens in spelled for token in tokens])
        rows = embedded.split([len(tokens) for tokens in spelled])
        forward = self._direction(0, pad_sequence(list(rows)))
        backward = self._direction(1, pad_sequence([row.flip(0) for row in rows]))
        both = (
            torch.cat([forward[:, : len(row), n], backward[:, : len(row), n].flip(1)], 2)
            for n, row in enumerate(rows)
        )
        return [layers[:, 1:-1].cpu().numpy() for layers in both]

    def _embed(self, tokens: list[Sequence[int]]) -> Tensor:
        """Convolutions over each token's bytes, highway layers, and a projection."""
        cnn, w = self._options["char_cnn"], self._weights
        size = cnn["max_characters_per_token"]
        ids = [[_WORD_START, *t[: size - 2], _WORD_END, *[_PADDING] * size][:size] for t in tokens]
        letters = w["char_embed"][torch.tensor(ids, device=self._device)].transpose(1, 2)
        filters = [
            torch.conv1d(letters, w[f"CNN/W_cnn_{n}"][0].permute(2, 1, 0), w[f"CNN/b_cnn_{n}"])
            for n in range(len(cnn["filters"]))
        ]
        x = torch.cat([values.amax(2) for values in filters], 1)
        x = x.tanh() if cnn["activation"] == "tanh" else x.relu()
        for name in (f"CNN_high_{n}" for n in range(cnn["n_highway"])):
            gate = (x @ w[f"{name}/W_carry"] + w[f"{name}/b_carry"]).sigmoid()
            x = x.lerp((x @ w[f"{name}/W_transform"] + w[f"{name}/b_transform"]).relu(), gate)
        return x @ w["CNN_proj/W_proj"] + w["CNN_proj/b_proj"]

    def _direction(self, direction: int, inputs: Tensor) -> Tensor:
        """(layers, steps, sentences, width), with the inputs as the first layer."""
        lstm, layers = self._options["lstm"], [inputs]
        for number in range(lstm["n_layers"]):
            prefix = cell_name(direction, number)
            gates, bias, projection = (self._weights[prefix + n] for n in ("W_0", "B", "W_P_0"))
            from_input, from_state = gates.chunk(2)
            state, memory = torch.zeros_like(inputs[0]), inputs.new_zeros(())
            states = []
            for step in layers[-1] @ from_input + bias:
                write, new, forget, read = (step + state @ from_state).chunk(4, 1)
                memory = write.sigmoid() * new.tanh() + (forget + 1).sigmoid() * memory
                memory = memory.clamp(-lstm["cell_clip"], lstm["cell_clip"])
                state = (read.sigmoid() * memory.tanh()) @ projection
                state = state.clamp(-lstm["proj_clip"], lstm["proj_clip"])
                states.append(state)
            skip = layers[-1] if number and lstm["use_skip_connections"] else 0
            layers.append(torch.stack(states) + skip)
        return torch.stack(layers)


def _tokenise(example: Example) -> tuple[list[str], list[int]]:
    """The tokens around the target, and the target's numbers among them."""
    tokens = list(_TOKEN.finditer(example.text))
    rows = [
        number
        for number, token in enumerate(tokens)
        if any(start < token.end() and token.start() < end for start, end in example.offsets)
    ] or [0]
    first = max(0, rows[0] - _REACH)
    kept = [token[0] for token in tokens[first : rows[0] + _REACH]] or [""]
    return kept, [row - first for row in rows if row - first < len(kept)]
