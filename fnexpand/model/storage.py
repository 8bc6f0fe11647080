"""A trained model, and its folder of safetensors and JSON."""

import json
import zlib
from dataclasses import asdict, dataclass, fields
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load, save

from fnexpand.errors import InputError, ModelError
from fnexpand.files import StrPath, atomic_folder
from fnexpand.model.arrays import STEPS
from fnexpand.model.autoencoder import Autoencoder
from fnexpand.model.calibration import Calibration
from fnexpand.model.known import SenseChooser
from fnexpand.model.memory import Frames, Memory, Units
from fnexpand.model.mixer import Mixer
from fnexpand.model.recipe import RECIPES, Recipe
from fnexpand.model.space import Space

FORMAT_VERSION = 1
SETTINGS, LEXICON, WEIGHTS = "model.json", "lexicon.json", "weights.safetensors"
_NETWORKS = ("sdec", "mixer", "chooser")


@dataclass(frozen=True)
class Model:
    """All that training gives. `release` names the FrameNet that it was trained on."""

    recipe: Recipe
    release: str
    space: Space
    memory: Memory
    sdec: Autoencoder
    mixer: Mixer
    chooser: SenseChooser
    calibration: Calibration


def model_folder(model: StrPath) -> Path:
    """The folder of a shipped scorer by its name, or else the given folder."""
    folder = Path(str(files("fnexpand_resources") / model) if model in RECIPES else model)
    if not (folder / SETTINGS).is_file():
        raise ModelError(
            f"{model} is not a scorer: there is no {folder / SETTINGS}. "
            f"Give {', '.join(RECIPES)} or a folder from `fnexpand train`."
        )
    return folder


def check_destination(folder: Path, *, force: bool) -> None:
    """Only an earlier model, with nothing else in its folder, may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a new folder for the model.")
    names = {entry.name for entry in folder.iterdir()} if folder.exists() else set()
    if names - {SETTINGS, LEXICON, WEIGHTS}:
        raise InputError(
            f"{folder} holds files that are not a model's. Give a new or empty folder."
        )
    if names and not force:
        raise InputError(f"{folder} already holds a model. Add --force to replace it.")


def write_model(model: Model, folder: Path) -> None:
    arrays = {f"space.{k}": v.astype(np.float32) for k, v in vars(model.space).items()}
    for name in _NETWORKS:
        state = getattr(model, name).state_dict()
        arrays |= {f"{name}.{key}": tensor.float().numpy() for key, tensor in state.items()}
    lexicon: dict[str, Any] = {"relations": model.memory.relations}
    for table in ("frames", "units"):
        for name, column in vars(getattr(model.memory, table)).items():
            if column.dtype == object:
                lexicon[f"{table}.{name}"] = column.tolist()
            else:
                arrays[f"{table}.{name}"] = _packed(column)
    contents = {
        WEIGHTS: save({key: np.array(array, order="C") for key, array in arrays.items()}),
        LEXICON: json.dumps(lexicon, separators=(",", ":")).encode(),
    }
    settings = {
        "format_version": FORMAT_VERSION,
        "framenet_release": model.release,
        "recipe": model.recipe.to_json(),
        "checksums": {name: zlib.crc32(content) for name, content in contents.items()},
        "calibration": asdict(model.calibration),
    }
    with atomic_folder(folder) as new:
        for name, content in contents.items():
            (new / name).write_bytes(content)
        (new / SETTINGS).write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")


def read_model(folder: Path) -> Model:
    try:
        return _read(folder)
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
        cause = f"{SETTINGS} lacks {error}" if isinstance(error, KeyError) else error
        raise ModelError(
            f"The scorer in {folder} is damaged ({cause}). "
            "Copy it again, reinstall fnexpand if it came with that, or run `fnexpand train`."
        ) from None


def _read(folder: Path) -> Model:
    settings = json.loads((folder / SETTINGS).read_bytes())
    if settings["format_version"] != FORMAT_VERSION:
        raise ModelError(
            f"The scorer in {folder} has format version {settings['format_version']}, and this "
            f"fnexpand reads version {FORMAT_VERSION}. Upgrade fnexpand."
        )
    contents = {name: (folder / name).read_bytes() for name in (WEIGHTS, LEXICON)}
    for name, content in contents.items():
        if zlib.crc32(content) != settings["checksums"][name]:
            raise ValueError(f"{name} is not as it was written")
    lexicon = json.loads(contents[LEXICON])
    relations = lexicon.pop("relations")
    arrays = {key: _unpacked(array) for key, array in load(contents[WEIGHTS]).items()}
    arrays |= {key: np.array(column, object) for key, column in lexicon.items()}

    def table(prefix: str, kind: Any) -> Any:
        return kind(*(arrays[f"{prefix}.{field.name}"] for field in fields(kind)))

    recipe = Recipe.from_json(settings["recipe"])
    with torch.random.fork_rng(devices=[]):
        networks: dict[str, Any] = {
            "sdec": Autoencoder(len(arrays["sdec.centre"]), recipe.sdec_sizes),
            "mixer": Mixer(*(len(arrays[f"mixer.{a}_scale.mean"]) for a in ("frame", "sense"))),
            "chooser": SenseChooser(),
        }
    for name, network in networks.items():
        state = {key: torch.from_numpy(arrays[f"{name}.{key}"]) for key in network.state_dict()}
        network.requires_grad_(False).load_state_dict(state)
    return Model(
        recipe=recipe,
        release=settings["framenet_release"],
        space=table("space", Space),
        memory=Memory(table("frames", Frames), table("units", Units), relations),
        calibration=Calibration(**settings["calibration"]),
        **networks,
    )


def _packed(column: np.ndarray) -> np.ndarray:
    """A column that lies on the grid, as a byte for each number."""
    if column.dtype.kind != "f":
        return column
    steps = (column * STEPS).astype(np.int8)
    return steps if np.array_equal(steps / STEPS, column) else column


def _unpacked(array: np.ndarray) -> np.ndarray:
    return array * np.float32(1 / STEPS) if array.dtype == np.int8 else array
