"""The settings of the published method."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from fnexpand.encoders.elmo_files import WEIGHT_SUFFIXES, ElmoSpec
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.scoring.ranker.recipe import BERT, encoder_from_json

PAPER = "paper"
_LAST_LAYERS = 4
_BERT = EncoderSpec(BERT[0], (9, 10, 11, 12), BERT[1], "all")


@dataclass(frozen=True)
class PaperRecipe:
    encoder: EncoderSpec | ElmoSpec = _BERT
    #: Whether a lexical unit's vector includes its definition.
    definitions: bool = True
    #: The most sentences that are read of each lexical unit.
    exemplars: int = 10
    sdec_sizes: tuple[int, ...] = (7500, 1000)
    #: For pretraining, for clustering, and for retraining the decoder.
    sdec_epochs: tuple[int, ...] = (5, 20, 5)
    #: λ in equation 1.
    supervision: float = 1.0
    learning_rate: float = 2e-4

    def to_json(self) -> dict[str, Any]:
        return {"base": PAPER, **asdict(self)}

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> "PaperRecipe":
        names = [field.name for field in fields(cls)]
        changes = {name: value for name, value in settings.items() if name != "base"}
        for name, value in changes.items():
            if name not in names:
                raise ValueError(f"`{name}` is not one of base, {', '.join(names)}")
            changes[name] = _setting(name, value)
        return replace(cls(), **changes)


def _setting(name: str, value: Any) -> Any:
    match name, value:
        case "encoder", str():
            return find_encoder(value)
        case "encoder", {"options": str(), "weights": str(), "checksum": str()}:
            return ElmoSpec(**value)
        case "encoder", _:
            return encoder_from_json(value)
        case "definitions", bool():
            return value
        case _, bool():
            pass  # The cases below would take it for a number.
        case "exemplars", int() if value > 0:
            return value
        case "sdec_epochs", int():
            return _setting(name, [value] * 3)
        case ("sdec_sizes", [_, *_]) | ("sdec_epochs", [_, _, _]) if all(
            type(number) is int and number > 0 for number in value
        ):
            return tuple(value)
        case "supervision", int() | float() if value >= 0:
            return float(value)
        case "learning_rate", int() | float() if value > 0:
            return float(value)
    example = asdict(PaperRecipe())[name]
    example = list(example) if isinstance(example, tuple) else str(example).lower()
    raise ValueError(f"`{name}` cannot be {value!r}; give a value such as {example}")


def find_encoder(name: str) -> EncoderSpec | ElmoSpec:
    """ELMo by a path, or else the last four layers of a Hugging Face encoder."""
    path = Path(name).expanduser()
    elmo_folder = path.is_dir() and not (path / "config.json").is_file()
    if elmo_folder or path.suffix in (*WEIGHT_SUFFIXES, ".json"):
        return ElmoSpec.at(path)
    if name in (BERT[0], BERT[0].partition("/")[2]):
        return _BERT
    spec = EncoderSpec.whole(name)
    (depth,) = spec.layers
    return replace(spec, layers=tuple(range(1, depth + 1))[-_LAST_LAYERS:])
