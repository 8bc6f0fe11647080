"""A model's folder of safetensors and JSON, whatever its recipe."""

import json
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from safetensors.numpy import save

from fnexpand.array_files import DiskRows, checksum, read_arrays
from fnexpand.arrays import STEPS, Steps, widen
from fnexpand.errors import InputError, ModelError
from fnexpand.files import StrPath, atomic_folder, content_hash, resource
from fnexpand.records import DEFAULT_MODEL, SHIPPED_MODELS
from fnexpand.scoring.calibration import Calibration

T = TypeVar("T")

FORMAT_VERSION = 2
SETTINGS, LEXICON, WEIGHTS = "model.json", "lexicon.json", "weights.safetensors"
#: The sense model lies apart, since scorers share it. Version 1 has none.
SENSES = "senses.safetensors"
#: A labeller of frame elements, in a folder that does not use the one that ships.
ELEMENTS = "elements.safetensors"


@dataclass(frozen=True)
class Stored:
    """What a folder holds. The keys of `lexicon` and `arrays` are `table.column`."""

    release: str
    recipe: dict[str, Any]
    calibration: Calibration
    lexicon: dict[str, Any]
    arrays: dict[str, Any]

    def put(self, name: str, table: Any) -> None:
        """Add a dataclass of columns."""
        for key, column in vars(table).items():
            if column.dtype == object:
                self.lexicon[f"{name}.{key}"] = column.tolist()
            else:
                self.arrays[f"{name}.{key}"] = _packed(column)

    def table(self, name: str, kind: Any) -> Any:
        def column(key: str, annotation: object) -> np.ndarray:
            if key in self.lexicon:
                return np.array(self.lexicon[key], object)
            array: np.ndarray = self.arrays[key]
            return widen(array) if array.dtype == np.int8 and annotation != Steps else array

        return kind(*(column(f"{name}.{field.name}", field.type) for field in fields(kind)))

    def fill(self, name: str, network: torch.nn.Module) -> None:
        fill(network, self.arrays, name)


def fill(network: torch.nn.Module, arrays: dict[str, Any], name: str) -> None:
    """Give a network, which may have been made on the `meta` device, the arrays under a name."""
    blanks = network.state_dict().items()
    state = {k: torch.from_numpy(arrays[f"{name}.{k}"]).to(blank.dtype) for k, blank in blanks}
    network.requires_grad_(False).load_state_dict(state, assign=True)


def model_folder(model: StrPath) -> Path:
    """The folder of a shipped scorer by its name, or else the given folder."""
    folder = resource(str(model)) if model in SHIPPED_MODELS else Path(model)
    if not (folder / SETTINGS).is_file():
        raise ModelError(
            f"{model} is not a scorer: there is no {folder / SETTINGS}. "
            f"Give {', '.join(SHIPPED_MODELS)} or a folder from `fnexpand train`."
        )
    return folder


def identity(folder: Path) -> int:
    """A hash of a model's files, small enough for any reader of JSON to keep whole.

    The settings stand for the other files, whose checksums they hold.
    """
    return int(content_hash(folder, SETTINGS), 16)


def check_destination(folder: Path, *, force: bool) -> None:
    """Only an earlier model, with nothing else in its folder, may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a new folder for the scorer.")
    names = {entry.name for entry in folder.iterdir()} if folder.exists() else set()
    if names - {SETTINGS, LEXICON, WEIGHTS, SENSES, ELEMENTS}:
        raise InputError(
            f"{folder} holds files that are not a scorer's. Give a new or empty folder."
        )
    if names and not force:
        raise InputError(f"{folder} already holds a scorer. Add --force to replace it.")


def write_folder(stored: Stored, folder: Path) -> None:
    parts: dict[str, dict[str, np.ndarray]] = {WEIGHTS: {}}
    for key, array in stored.arrays.items():
        file = SENSES if key.startswith("senses.") else WEIGHTS
        parts.setdefault(file, {})[key] = np.array(array, order="C")
    contents = {file: save(arrays) for file, arrays in parts.items()}
    contents[LEXICON] = json.dumps(stored.lexicon, separators=(",", ":")).encode()
    settings = {
        "format_version": FORMAT_VERSION,
        "framenet_release": stored.release,
        "recipe": stored.recipe,
        "checksums": {name: zlib.crc32(content) for name, content in contents.items()},
        "calibration": asdict(stored.calibration),
    }
    with atomic_folder(folder, keep=[ELEMENTS] if (folder / ELEMENTS).exists() else []) as new:
        for name, content in contents.items():
            (new / name).write_bytes(content)
        (new / SETTINGS).write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")


def read_folder(folder: Path, build: Callable[[Stored], T]) -> T:
    """The model that `build` makes of the folder's contents."""
    try:
        with torch.random.fork_rng(devices=[]):
            return build(_read(folder))
    except (OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
        cause = f"{SETTINGS} lacks {error}" if isinstance(error, KeyError) else error
        raise ModelError(
            f"The scorer in {folder} is damaged ({cause}). "
            "Copy it again, reinstall fnexpand if it came with that, or run `fnexpand train`."
        ) from None


def _read(folder: Path) -> Stored:
    settings = json.loads((folder / SETTINGS).read_bytes())
    if settings["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"The scorer in {folder} has format version {settings['format_version']}, and this "
            f"fnexpand reads up to version {FORMAT_VERSION}. Upgrade fnexpand."
        )
    names = [WEIGHTS, LEXICON, *{SENSES} & {*settings["checksums"]}]
    # The shipped scorers have one sense model between them, which its checksum vouches for.
    homes = {} if (folder / SENSES).exists() else {SENSES: model_folder(DEFAULT_MODEL)}
    paths = {name: homes.get(name, folder) / name for name in names}
    for name, path in paths.items():
        if checksum(path) != settings["checksums"][name]:
            raise ValueError(f"{name} is not as it was written")
    return Stored(
        settings["framenet_release"],
        settings["recipe"],
        Calibration(**settings["calibration"]),
        json.loads(paths.pop(LEXICON).read_bytes()),
        {k: v for path in paths.values() for k, v in read_arrays(path, _stays_on_disk).items()},
    )


def _stays_on_disk(name: str, array: DiskRows) -> bool:
    """Unsigned bytes are the tables that grow with WordNet, and an encoder's changes."""
    return array.dtype == np.uint8


def _packed(column: np.ndarray) -> np.ndarray:
    """A column that lies on the grid, as a byte for each number."""
    if column.dtype.kind != "f":
        return column
    steps = (column * STEPS).astype(np.int8)
    return steps if np.array_equal(steps / STEPS, column) else column
