"""What a scorer is made of. A recipe is data, so that all of them run the same code."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from fnexpand.encoders.pretrained import EncoderSpec


@dataclass(frozen=True)
class RankerRecipe:
    """`context_encoder` reads targets in sentences, and `text_encoder` definitions and glosses."""

    context_encoder: EncoderSpec
    text_encoder: EncoderSpec
    #: The most sentences that are read of each lexical unit.
    exemplars: int = 10
    #: The width of each view, once whitened.
    width: int = 160
    #: How many of the ten inner folds give the ranker its examples.
    folds: int = 10
    sdec_sizes: tuple[int, ...] = (256, 128)
    sdec_epochs: int = 2
    mixer_epochs: int = 4
    #: Whether `download` encodes WordNet's glosses, which is too slow for a large encoder.
    glosses_ahead: bool = True

    def fetch_encoders(self) -> list[EncoderSpec]:
        """Both encoders, downloaded if need be."""
        specs = [self.context_encoder, self.text_encoder]
        for spec in specs:
            spec.fetch()
        return specs

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> "RankerRecipe":
        """The recipe named by `base`, or else `fast`, with the other settings changed."""
        changes = dict(settings)
        base = changes.pop("base", "fast")
        if base not in RECIPES:
            raise ValueError(f"`base` must be one of {', '.join(RECIPES)}, paper")
        names = [field.name for field in fields(cls)]
        for name, value in changes.items():
            if name not in names:
                raise ValueError(f"`{name}` is not one of base, {', '.join(names)}")
            if name.endswith("encoder"):
                changes[name] = encoder_from_json(value)
            elif name == "sdec_sizes":
                changes[name] = tuple(value)
            elif name == "glosses_ahead":
                changes[name] = bool(value)
            elif type(value) is not int or value < 1:
                raise ValueError(f"`{name}` must be a whole number, 1 or more")
            elif name == "folds" and not 2 <= value <= 10:
                raise ValueError("`folds` must be from 2 to 10")
        return replace(RECIPES[base], **changes)


def encoder_from_json(settings: Any) -> EncoderSpec:
    match settings:
        case {"name": str(), "layers": [*layers]}:
            early = settings.get("early", ())
        case _:
            raise ValueError('an encoder looks like {"name": "bert-base-uncased", "layers": [12]}')
    names = [field.name for field in fields(EncoderSpec)]
    if unknown := settings.keys() - set(names):
        raise ValueError(f"an encoder's `{min(unknown)}` is not one of {', '.join(names)}")
    spec = EncoderSpec(**settings | {"layers": tuple(layers), "early": tuple(early)})
    if not layers or any(
        type(n) is not int or not 0 <= n <= max(layers) for n in (*layers, *early)
    ):
        raise ValueError("`layers` must list layers by number, and `early` none after those")
    if not isinstance(spec.apart, bool):
        raise ValueError("`apart` must be true or false")
    if spec.int8 not in ("all", "most", "none"):
        raise ValueError("`int8` must be all, most or none")
    return spec


_MINILM = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
BERT = ("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
_MPNET = ("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130")

RECIPES = {
    "fast": RankerRecipe(
        context_encoder=EncoderSpec(_MINILM[0], (3, 4), _MINILM[1], "all"),
        text_encoder=EncoderSpec(_MINILM[0], (4, 5, 6), _MINILM[1], "all", early=(1, 2, 3)),
    ),
    "accurate": RankerRecipe(
        context_encoder=EncoderSpec(BERT[0], (8, 9, 10), BERT[1], "all"),
        text_encoder=EncoderSpec(_MPNET[0], (8, 9, 10), _MPNET[1], "most", early=(3, 4, 5)),
        exemplars=5,
        width=192,
        glosses_ahead=False,
    ),
}
