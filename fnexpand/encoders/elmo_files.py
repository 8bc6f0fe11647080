"""Finding and checking the options.json and the HDF5 weights of an ELMo."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fnexpand.arrays import Floats
from fnexpand.errors import MissingDataError, ModelError

WEIGHT_SUFFIXES = (".hdf5", ".h5")
_CHARACTERS = 261
#: The options that running the network needs.
_SETTINGS = {
    "char_cnn": ("max_characters_per_token", "filters", "activation", "n_highway"),
    "lstm": ("n_layers", "cell_clip", "proj_clip", "use_skip_connections"),
}


@dataclass(frozen=True)
class ElmoSpec:
    """The two files of an ELMo, and the checksum of the weights when they were chosen."""

    options: str
    weights: str
    checksum: str

    @classmethod
    def at(cls, path: Path) -> "ElmoSpec":
        """From a folder that holds both files, or from either file with the other beside it."""
        if not path.exists():
            raise MissingDataError(f"{path} does not exist. Give the path of ELMo's weights.")
        folder = (path if path.is_dir() else path.parent).resolve()
        # The makers name a pair elmo_..._options.json and elmo_..._weights.hdf5.
        stem = re.sub(r"(options|weights)$", "", path.stem) if path.is_file() else ""
        options = _only(folder, stem, "options", (".json",))
        weights = _only(folder, stem, "weights", WEIGHT_SUFFIXES)
        return cls(str(options), str(weights), checksum_of(weights))

    @property
    def name(self) -> str:
        return f"ELMo ({Path(self.weights).name})"


def _only(folder: Path, stem: str, word: str, suffixes: tuple[str, ...]) -> Path:
    files = [file for file in folder.iterdir() if file.suffix.lower() in suffixes]
    named = [file for file in files if file.stem.endswith(word)]
    found = [file for file in files if file.stem in (stem, stem + word)] or named or files
    if len(found) != 1:
        raise MissingDataError(
            f"ELMo needs one file of {word} ({suffixes[0]}), and {folder} has {len(found)}. "
            "Put its options.json and its weights in a folder of their own."
        )
    return found[0]


def checksum_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16]


def cell_name(direction: int, layer: int) -> str:
    return f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell/"


def _shapes(options: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    """Every array that these options call for."""
    cnn, lstm = options["char_cnn"], options["lstm"]
    letter, cell, width = cnn["embedding"]["dim"], lstm["dim"], lstm["projection_dim"]
    total = sum(count for _, count in cnn["filters"])
    shapes: dict[str, tuple[int, ...]] = {"char_embed": (_CHARACTERS, letter)}
    for n, (size, count) in enumerate(cnn["filters"]):
        shapes |= {f"CNN/W_cnn_{n}": (1, size, letter, count), f"CNN/b_cnn_{n}": (count,)}
    for name in (f"CNN_high_{n}" for n in range(cnn["n_highway"])):
        for part in ("carry", "transform"):
            shapes |= {f"{name}/W_{part}": (total, total), f"{name}/b_{part}": (total,)}
    shapes |= {"CNN_proj/W_proj": (total, width), "CNN_proj/b_proj": (width,)}
    for prefix in (cell_name(d, n) for d in (0, 1) for n in range(lstm["n_layers"])):
        shapes[prefix + "W_0"] = (2 * width, 4 * cell)
        shapes |= {prefix + "B": (4 * cell,), prefix + "W_P_0": (cell, width)}
    return shapes


def _next_layers(options: dict[str, Any]) -> tuple[str, str]:
    return f"CNN_high_{options['char_cnn']['n_highway']}", cell_name(0, options["lstm"]["n_layers"])


def read_elmo(spec: ElmoSpec) -> tuple[dict[str, Any], dict[str, Floats]]:
    """The options, and the weights once they are known to match them."""
    try:
        import h5py
    except ImportError:
        raise MissingDataError("ELMo needs h5py. Run `pip install 'fnexpand[elmo]'`.") from None
    for file in (spec.options, spec.weights):
        if not Path(file).is_file():
            raise MissingDataError(f"ELMo's file {file} is missing. Put it back there.")
    if checksum_of(Path(spec.weights)) != spec.checksum:
        raise ModelError(
            f"{spec.weights} is not the file that this scorer was trained with. "
            "Put that one back, or train again."
        )
    try:
        options = json.loads(Path(spec.options).read_bytes())
        shapes = _shapes(options)
        for group, names in _SETTINGS.items():
            options[group] = {name: options[group][name] for name in names}
        for name in ("cell_clip", "proj_clip"):
            options["lstm"][name] = float(options["lstm"][name] or "inf")
    except (ValueError, LookupError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ModelError(
            f"{spec.options} is not ELMo's options.json ({cause}). Download it again."
        ) from None
    try:
        with h5py.File(spec.weights) as stored:
            arrays = {name: stored[name][()] for name in shapes if name in stored}
            deeper = [name for name in _next_layers(options) if name in stored]
    except OSError:
        raise ModelError(f"{spec.weights} is not a whole HDF5 file. Download it again.") from None
    if deeper:
        raise ModelError(
            f"{spec.weights} does not match {spec.options}: it has the further layer {deeper[0]}. "
            "Use the two files of one ELMo."
        )
    for name, shape in shapes.items():
        if name not in arrays or arrays[name].shape != shape:
            found = f"has the shape {arrays[name].shape}" if name in arrays else "is missing"
            raise ModelError(
                f"{spec.weights} does not match {spec.options}: {name} {found}, and the options "
                f"call for {shape}. Use the two files of one ELMo."
            )
    return options, arrays
