"""Running a Hugging Face encoder: int8 in ONNX Runtime on a CPU, and else in torch."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from fnexpand.array_files import DiskRows
from fnexpand.arrays import Floats
from fnexpand.encoders.int8 import PROVIDERS, read_pieces, write_int8
from fnexpand.encoders.pretrained import EncoderSpec, load_network, read_config
from fnexpand.errors import InputError
from fnexpand.lexicon.locate import open_cached

_PIECES_PER_BATCH = 4096

# ONNX Runtime reports to its maker over the network, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


class Runtime(Protocol):
    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        """The (pieces, width) states of each sequence of word piece IDs."""


def open_runtime(spec: EncoderSpec, device: str) -> Runtime:
    if device == "cpu" and spec.int8 != "none":
        return OnnxRuntime(spec)
    return TorchRuntime(spec, device)


def check_device(device: str) -> None:
    if not re.fullmatch(r"cpu|cuda(:\d+)?", device):
        raise InputError(f"Unknown device {device!r}. Use cpu, cuda or cuda:N.")
    if device != "cpu" and int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
        raise InputError(f"torch finds no GPU for the device {device!r}. Use the device cpu.")


def training_device(device: str | None) -> str:
    """The given device, or else a GPU where there is one."""
    device = device or ("cuda" if torch.cuda.is_available() else "cpu")
    check_device(device)
    return device


def own_randomness(device: str) -> AbstractContextManager[None]:
    """Restores torch's random state afterwards. Left to itself, torch would start every GPU."""
    chosen = torch.device(device)
    return torch.random.fork_rng([chosen] if chosen.type == "cuda" else [])


class OnnxRuntime:
    """One sequence a call, since dynamic int8 takes its scales from all that is in the call.

    The session has no threads of its own, and the pool lives for one call, so a fork is safe.
    """

    def __init__(self, spec: EncoderSpec) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for each length of sequence.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL

        def read(path: Path) -> tuple[DiskRows, onnxruntime.InferenceSession]:
            return read_pieces(path), onnxruntime.InferenceSession(path, options, PROVIDERS)

        self._pieces, self._session = open_cached(
            f"{spec.key}-3.onnx",
            read,
            lambda path: write_int8(_Network(spec), path, last_by_piece=spec.int8 == "most"),
        )
        self._takes_rows = len(self._session.get_inputs()) > 1

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        distinct = np.array(sorted(set().union(*sequences)) if self._takes_rows else [])
        table = self._pieces[distinct]

        def run(ids: Sequence[int]) -> Floats:
            inputs = {"ids": np.array([ids], np.int64)}
            if self._takes_rows:
                inputs["rows"] = table[distinct.searchsorted(inputs["ids"])]
            states: Floats = self._session.run(None, inputs)[0][0]
            return states

        if (threads := min(torch.get_num_threads(), len(sequences))) < 2:
            return list(map(run, sequences))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(run, sequences))


class TorchRuntime:
    """On a GPU, batched by length and in half precision.

    On a CPU, one sequence a call, since the order of a sum depends on the shape of its batch.
    """

    def __init__(self, spec: EncoderSpec, device: str) -> None:
        precision = torch.float32 if device == "cpu" else torch.float16
        self._network = _Network(spec).to(device, precision)
        self._device = device
        self._pieces_per_batch = 0 if device == "cpu" else _PIECES_PER_BATCH

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        order = sorted(range(len(sequences)), key=lambda i: len(sequences[i]))
        states: dict[int, Floats] = {}
        while order:
            size = max(1, self._pieces_per_batch // len(sequences[order[-1]]))
            order, batch = order[:-size], order[-size:]
            rows = [torch.tensor(sequences[i]) for i in batch]
            ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
            ids = ids.to(self._device)
            hidden = self._network(ids.clamp(min=0), ids >= 0).float().cpu().numpy()
            states.update({i: h[: len(sequences[i])] for i, h in zip(batch, hidden, strict=True)})
        return [states[i] for i in range(len(sequences))]


class _Network(torch.nn.Module):
    def __init__(self, spec: EncoderSpec) -> None:
        super().__init__()
        depth = read_config(spec.folder(), spec.name).num_hidden_layers
        if max(spec.layers) > depth:
            raise InputError(
                f"{spec.name} has {depth} layers, but the recipe reads layer {max(spec.layers)}. "
                "Change its `layers`."
            )
        self.encoder = load_network(
            spec, attn_implementation="eager", num_hidden_layers=max(spec.layers)
        )
        spec.adjust(self.encoder)
        late = [(layer,) for layer in spec.layers] if spec.apart else [spec.layers]
        self.groups = [group for group in (*late, spec.early) if group]
        self.eval()

    def forward(self, ids: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        states = self.encoder(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        means = [torch.stack([states[n] for n in group]).mean(0) for group in self.groups]
        return torch.cat(means, -1)


# OpenMP's threads do not survive a fork, and a child that waits for them hangs.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
