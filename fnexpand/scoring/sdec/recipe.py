"""The settings of the published method."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool

from fnexpand.encoders.elmo_files import WEIGHT_SUFFIXES, ElmoSpec
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.scoring.ranker.recipe import BERT
from fnexpand.validation import Count, no_other_settings, validated

PAPER = "paper"
_LAST_LAYERS = 4
_BERT = EncoderSpec(BERT[0], (9, 10, 11, 12), BERT[1], "all")


def _found(encoder: Any) -> Any:
    return find_encoder(encoder) if isinstance(encoder, str) else encoder


def _for_each_phase(epochs: Any) -> Any:
    return [epochs] * 3 if isinstance(epochs, int) else epochs


@no_other_settings
@dataclass(frozen=True)
class PaperRecipe:
    encoder: Annotated[EncoderSpec | ElmoSpec, BeforeValidator(_found)] = _BERT
    #: Whether a lexical unit's vector includes its definition.
    definitions: StrictBool = True
    #: The most sentences that are read of each lexical unit.
    exemplars: Count = 10
    sdec_sizes: Annotated[tuple[Count, ...], Field(min_length=1)] = (7500, 1000)
    #: For pretraining, for clustering, and for retraining the decoder.
    sdec_epochs: Annotated[
        tuple[Count, ...], Field(min_length=3, max_length=3), BeforeValidator(_for_each_phase)
    ] = (5, 20, 5)
    #: λ in equation 1.
    supervision: Annotated[float, Field(strict=True, ge=0)] = 1.0
    learning_rate: Annotated[float, Field(strict=True, gt=0)] = 2e-4

    def to_json(self) -> dict[str, Any]:
        return {"base": PAPER, **asdict(self)}

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> "PaperRecipe":
        return validated(cls, {name: value for name, value in settings.items() if name != "base"})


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
