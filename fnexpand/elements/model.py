"""A trained labeller, and its one file."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load, save

from fnexpand.elements.decoding import Confidence
from fnexpand.elements.inputs import Inputs, TextSpace
from fnexpand.elements.network import ElementNetwork
from fnexpand.errors import ModelError
from fnexpand.files import StrPath, atomic_write, resource
from fnexpand.scoring.folder import ELEMENTS, model_folder

FORMAT_VERSION = 1
_STEPS = 127


@dataclass(frozen=True)
class LabellerModel:
    """`recipe` says how it was trained, and so what it has never seen."""

    recipe: Mapping[str, Any]
    inputs: Inputs
    network: ElementNetwork
    confidence: Confidence


def labeller_file(model: StrPath) -> Path:
    """The labeller in a scorer's folder, or else the one that ships."""
    own = model_folder(model) / ELEMENTS
    return own if own.is_file() else resource("elements") / ELEMENTS


def to_bytes(model: LabellerModel) -> bytes:
    """Matrices are kept at a byte a weight."""
    texts = model.inputs.texts
    arrays: dict[str, np.ndarray] = {"texts.keys": texts.keys, "texts.vectors": texts.vectors}
    weights = {f"network.{k}": v.cpu().numpy() for k, v in model.network.state_dict().items()}
    for name, array in (weights | {"texts.centre": texts.centre, "texts.axes": texts.axes}).items():
        arrays[name] = array
        if array.ndim == 2:
            step = arrays[f"{name}.step"] = np.abs(array).max(1, keepdims=True) / _STEPS + 1e-12
            arrays[name] = np.round(array / step).astype(np.int8)
    settings = {
        "format_version": FORMAT_VERSION,
        "recipe": model.recipe,
        "confidence": asdict(model.confidence),
        "word_traits": list(model.inputs.word_traits),
        "role_traits": list(model.inputs.role_traits),
    }
    arrays["settings"] = np.frombuffer(json.dumps(settings).encode(), np.uint8)
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return save(arrays | {"checksum": np.array([_checksum(arrays)])})


def from_bytes(content: bytes) -> LabellerModel:
    arrays = load(content)
    if arrays.pop("checksum")[0] != _checksum(arrays):
        raise ValueError("it is not as it was written")
    settings = json.loads(arrays["settings"].tobytes())
    if settings["format_version"] > FORMAT_VERSION:
        raise ModelError(
            f"The labeller has format version {settings['format_version']}, and this fnexpand "
            f"reads up to version {FORMAT_VERSION}. Upgrade fnexpand."
        )

    def array(name: str) -> np.ndarray:
        whole: np.ndarray = arrays[name] * arrays.get(f"{name}.step", 1)
        return whole

    texts = TextSpace(*(array(f"texts.{name}") for name in ("centre", "axes", "keys", "vectors")))
    inputs = Inputs(numbered(settings["word_traits"]), numbered(settings["role_traits"]), texts)
    # On the `meta` device, making an embedding would import torch's compiler.
    with torch.random.fork_rng(devices=[]):
        network = ElementNetwork(len(inputs.word_traits) + 1, len(inputs.role_traits) + 1)
    state = {name: torch.from_numpy(array(f"network.{name}")) for name in network.state_dict()}
    network.load_state_dict(state, assign=True)
    network.requires_grad_(False).eval()
    return LabellerModel(settings["recipe"], inputs, network, Confidence(**settings["confidence"]))


def read_labeller(file: Path) -> LabellerModel:
    try:
        return from_bytes(file.read_bytes())
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"The labeller {file} is missing or damaged ({error}). Copy it again, reinstall "
            "fnexpand if it came with that, or run `fnexpand train --recipe elements`."
        ) from None


def write_labeller(model: LabellerModel, file: Path) -> None:
    with atomic_write(file, "wb") as stream:
        stream.write(to_bytes(model))


def numbered(traits: Sequence[str]) -> dict[str, int]:
    """Number 0 is for a trait that training did not meet."""
    return {trait: number for number, trait in enumerate(traits, 1)}


def _checksum(arrays: Mapping[str, np.ndarray]) -> int:
    return zlib.crc32(b"".join(arrays[name].tobytes() for name in sorted(arrays)))
