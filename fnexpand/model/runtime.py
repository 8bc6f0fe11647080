"""Running a Hugging Face encoder: int8 in ONNX Runtime on a CPU, and else in torch."""

import logging
import os
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
import torch
from filelock import FileLock

from fnexpand.errors import InputError, MissingDataError
from fnexpand.lexicon.locate import cache_folder
from fnexpand.model.arrays import Floats

_FILES = ["*.json", "vocab.txt", "merges.txt", "model.safetensors"]
_PIECES_PER_BATCH = 4096

# ONNX Runtime reports to its maker over the network, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


@dataclass(frozen=True)
class EncoderSpec:
    """An encoder by name or folder, and how it is read.

    The hidden states of `layers` are averaged, and later layers are never run. The mean of the
    `early` layers, which stay closer to the words as written, goes beside that. `int8` says which
    matrices are quantised on a CPU. `most` spares each layer's last one, whose inputs have
    outliers that ruin some encoders.
    """

    name: str
    layers: tuple[int, ...]
    revision: str = "main"
    int8: Literal["all", "most", "none"] = "none"
    early: tuple[int, ...] = ()

    @property
    def key(self) -> str:
        """A file name that differs whenever the vectors would."""
        parts = [self.name, self.revision[:12], *map(str, self.layers), self.int8]
        parts += map(str, self.early)
        return re.sub(r"[^\w.-]", "_", "-".join(parts))

    def folder(self) -> Path:
        """Where the encoder's files lie. Never uses the network."""
        from huggingface_hub import try_to_load_from_cache

        if Path(self.name).is_dir():
            return Path(self.name)
        weights = try_to_load_from_cache(self.name, "model.safetensors", revision=self.revision)
        if not isinstance(weights, str):
            raise MissingDataError(
                f"The encoder {self.name} is not installed. Run `fnexpand download`, "
                "with the same --model if you give one."
            )
        return Path(weights).parent

    def fetch(self) -> Path:
        """Download the encoder unless it is there."""
        from huggingface_hub import hf_hub_download, snapshot_download

        try:
            return self.folder()
        except MissingDataError:
            pass
        try:
            # The weights come last, so that their presence means that all is there.
            snapshot_download(self.name, revision=self.revision, allow_patterns=_FILES[:-1])
            hf_hub_download(self.name, _FILES[-1], revision=self.revision)
        except Exception as error:  # The hub's client raises many unrelated kinds.
            raise MissingDataError(
                f"Could not fetch the encoder {self.name} from huggingface.co. "
                f"Check its name and the network, and try again. ({type(error).__name__})"
            ) from None
        return self.folder()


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


class OnnxRuntime:
    """One sequence a call, since dynamic int8 takes its scales from all that is in the call.

    The session has no threads of its own, and the pool lives for one call, so a fork is safe.
    """

    def __init__(self, spec: EncoderSpec) -> None:
        import onnxruntime

        path = cache_folder() / f"{spec.key}.onnx"
        if not path.is_file():
            with FileLock(path.with_suffix(".lock")):
                if not path.is_file():
                    _export(spec, path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return list(pool.map(self._run, sequences))

    def _run(self, ids: Sequence[int]) -> Floats:
        states: Floats = self._session.run(None, {"ids": np.array([ids], np.int64)})[0][0]
        return states


class TorchRuntime:
    """Batched by length, and in half precision on a GPU."""

    def __init__(self, spec: EncoderSpec, device: str) -> None:
        precision = torch.float32 if device == "cpu" else torch.float16
        self._network = _Network(spec).to(device, precision)
        self._device = device

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        order = sorted(range(len(sequences)), key=lambda i: len(sequences[i]))
        states: dict[int, Floats] = {}
        while order:
            size = max(1, _PIECES_PER_BATCH // len(sequences[order[-1]]))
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
        with _quiet():
            from transformers import AutoConfig, AutoModel

            config = AutoConfig.from_pretrained(spec.folder())
            if max(spec.layers) > config.num_hidden_layers:
                raise InputError(
                    f"{spec.name} has {config.num_hidden_layers} layers, but the recipe reads "
                    f"layer {max(spec.layers)}. Change its `layers`."
                )
            self.encoder = AutoModel.from_pretrained(
                spec.folder(), attn_implementation="eager", num_hidden_layers=max(spec.layers)
            )
        self.groups = [group for group in (spec.layers, spec.early) if group]
        self.eval()

    def forward(self, ids: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        states = self.encoder(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        means = [torch.stack([states[n] for n in group]).mean(0) for group in self.groups]
        return torch.cat(means, -1)


def _export(spec: EncoderSpec, path: Path) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, _quiet():
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "int8.onnx")
        torch.onnx.export(
            _Network(spec),
            (torch.arange(100, 108)[None],),
            exact,
            dynamo=False,
            input_names=["ids"],
            dynamic_axes={"ids": {1: "pieces"}},
        )
        names = [node.name for node in onnx.load(exact).graph.node]
        last = [name for name in names if re.search(r"\d/output/dense/MatMul", name)]
        quantize_dynamic(
            exact,
            small,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=last if spec.int8 == "most" else [],
            per_channel=True,
            # Seven-bit weights cannot overflow on processors without VNNI.
            reduce_range=True,
        )
        small.replace(path)


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence what transformers and the exporter say about the layers that we leave out."""
    from transformers.utils import logging as their_logging

    library: Any = their_logging
    bars, level = library.is_progress_bar_enabled(), logging.root.manager.disable
    library.disable_progress_bar()
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(level)
        if bars:
            library.enable_progress_bar()


# OpenMP's threads do not survive a fork, and a child that waits for them hangs.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
