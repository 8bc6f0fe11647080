"""A Hugging Face encoder's files: where they lie, fetching them, and loading them."""

import json
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import torch
from pydantic import Field, StrictBool
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from fnexpand.errors import NO_ROOM, InputError, MissingDataError, ModelError
from fnexpand.files import content_hash
from fnexpand.validation import no_other_settings

_FILES = ["*.json", "vocab.txt", "merges.txt", "*_Dense/*.safetensors", "model.safetensors"]
_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_Layer = Annotated[int, Field(strict=True, ge=0)]


@no_other_settings
@dataclass(frozen=True)
class EncoderSpec:
    """An encoder by name or folder, and how it is read.

    The hidden states of `layers` are averaged, or with `apart` put side by side, and later layers
    are never run. The mean of the `early` layers, which stay closer to the words as written, goes
    beside that. `int8` says how it is quantised on a CPU. With `all`, a sentence's inputs to each
    matrix share one scale. `most` gives each word piece a scale of its own at a layer's last
    matrix, whose inputs have outliers that ruin some encoders.
    """

    name: str
    layers: Annotated[tuple[_Layer, ...], Field(min_length=1)]
    revision: str = "main"
    int8: Literal["all", "most", "none"] = "none"
    early: tuple[_Layer, ...] = ()
    apart: StrictBool = False

    def __post_init__(self) -> None:
        if max(self.early, default=0) > max(self.layers, default=0):
            raise InputError("No `early` layer may come after the last of `layers`.")

    @classmethod
    def whole(cls, name: str) -> "EncoderSpec":
        """The last layer of an encoder, which is fetched if need be, at the revision at hand."""
        path = Path(name).expanduser()
        if path.is_file():
            raise InputError(f"{name} is a file. Give the folder of the encoder, or its name.")
        folder = path.resolve() if path.is_dir() else cls(name, ()).fetch()
        layers = (read_config(folder, name).num_hidden_layers,)
        return cls(str(folder), layers) if path.is_dir() else cls(name, layers, folder.name)

    @property
    def key(self) -> str:
        """A file name that differs whenever the vectors would."""
        folder, revision = Path(self.name), self.revision[:12]
        if folder.is_dir():  # It may have been trained and saved again.
            revision = content_hash(folder, *_FILES, "*/*.json", "*.safetensors", "*.bin")
        parts = [self.name, revision, *map(str, self.layers), self.int8]
        parts += [*map(str, self.early), *["apart"] * self.apart]
        return re.sub(r"[^\w.-]", "_", "-".join(parts))

    def adjust(self, network: Any) -> None:
        """Change the pretrained weights, as a tuned encoder does."""

    def folder(self) -> Path:
        """Where the encoder's files lie. Never uses the network."""
        if Path(self.name).is_dir():
            return Path(self.name)
        if (folder := self._snapshot()) is None:
            raise MissingDataError(
                f"The encoder {self.name} is not installed. Run `fnexpand download`, "
                "with the same --model if you give one."
            )
        return folder

    def fetch(self) -> Path:
        """Download whatever of the encoder is missing or damaged."""
        from huggingface_hub import hf_hub_download, snapshot_download

        if Path(self.name).is_dir():
            return Path(self.name)
        folder = self._snapshot()
        damaged = [file for file in _NEEDED if folder and _is_damaged(folder / file)]
        if folder and not damaged and all((folder / file).is_file() for file in _NEEDED):
            return folder
        revision = folder.name if folder else self.revision
        try:
            for file in damaged:
                hf_hub_download(self.name, file, revision=revision, force_download=True)
            # The weights come last, since they are what says that the encoder is there.
            snapshot_download(self.name, revision=revision, allow_patterns=_FILES[:-1])
            hf_hub_download(self.name, _FILES[-1], revision=revision)
        except Exception as error:  # The hub's client raises many unrelated kinds.
            if getattr(error, "errno", None) in NO_ROOM:
                raise
            raise MissingDataError(
                f"Could not fetch the encoder {self.name} from huggingface.co. Check its name or "
                f"folder, the network, and that it has a {_FILES[-1]}. ({type(error).__name__})"
            ) from None
        return self.folder()

    def _snapshot(self) -> Path | None:
        """The folder of Hugging Face's cache that has the weights."""
        from huggingface_hub import constants

        home = Path(constants.HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}")
        if (home / "snapshots" / self.revision / _FILES[-1]).is_file():
            return home / "snapshots" / self.revision

        # Only now, since this imports the hub's whole client.
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.errors import HFValidationError

        try:
            weights = try_to_load_from_cache(self.name, _FILES[-1], revision=self.revision)
        except HFValidationError:
            raise InputError(
                f"There is no folder {self.name}, and that is no Hugging Face name. "
                "Give the path of the encoder's files, or put them back there."
            ) from None
        if isinstance(weights, str):
            return Path(weights).parent
        if self.revision != "main":
            return None
        # A scorer's encoder is fetched by its commit, which leaves no record of what `main` is.
        commits = (file.parent for file in home.glob(f"snapshots/*/{_FILES[-1]}") if file.is_file())
        return max(commits, key=lambda folder: folder.stat().st_mtime, default=None)


def _is_damaged(file: Path) -> bool:
    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        else:
            safe_open(file, "np")
    except (OSError, ValueError, SafetensorError):
        return file.is_file()
    return False


def read_config(folder: Path, name: str) -> Any:
    """The configuration of an encoder that fnexpand can run."""
    with quiet():
        from transformers import AutoConfig

        try:
            config = AutoConfig.from_pretrained(folder)
        except (OSError, ValueError):
            config = None
    if _is_damaged(folder / "config.json"):
        raise ModelError(f"The config.json of {name} is damaged. {_repair(EncoderSpec(name, ()))}")
    if config is None or config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
        raise InputError(
            f"{name} is not a text encoder that transformers knows. "
            "Give one of BERT's kind, such as FacebookAI/roberta-base."
        )
    return config


def load_network(spec: EncoderSpec, kind: str = "AutoModel", **settings: Any) -> Any:
    with quiet():
        import transformers

        try:
            return getattr(transformers, kind).from_pretrained(
                spec.folder(), dtype=torch.float32, **settings
            )
        except (OSError, RuntimeError, SafetensorError) as error:
            raise ModelError(
                f"The weights of {spec.name} are missing, damaged or of another model "
                f"({type(error).__name__}). {_repair(spec)}"
            ) from None


def _repair(spec: EncoderSpec) -> str:
    if Path(spec.name).is_dir():
        return f"Put its files back in {spec.name}."
    return "Run `fnexpand download`, with the same --model if you give one."


def load_tokenizer(spec: EncoderSpec, *, masks: bool = False) -> Tokenizer:
    """An encoder's tokenizer, which neither pads nor cuts. Its callers share it.

    It takes "[SEP]" in a text as text, unless with `masks`.
    """
    file = spec.folder() / "tokenizer.json"
    try:
        return _tokenizer(file.read_bytes(), masks)
    except Exception:  # The library raises no narrower kind.
        raise ModelError(
            f"The tokenizer.json of {spec.name} is missing or damaged. {_repair(spec)} If it has "
            "none, load its tokenizer with transformers, save that with the model in a folder, "
            "and give the folder."
        ) from None


@lru_cache(4)
def _tokenizer(content: bytes, masks: bool) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(content)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = not masks
    return tokenizer


@contextmanager
def quiet() -> Iterator[None]:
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
