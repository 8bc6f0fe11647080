"""What a scorer is made of. A recipe is data, so that all of them run the same code."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.scoring.senses.model import CONTEXT_ENCODER, TEXT_ENCODER
from fnexpand.validation import Count, no_other_settings, validated

View = Literal["contexts", "definition", "glosses"]


@no_other_settings
@dataclass(frozen=True)
class RankerRecipe:
    """`context_encoder` reads targets in sentences, and `text_encoder` definitions and glosses."""

    context_encoder: EncoderSpec
    text_encoder: EncoderSpec
    #: The most sentences that are read of each lexical unit.
    exemplars: Count = 10
    #: The width of each view, once whitened.
    width: Count = 160
    #: How many of the ten inner folds give the ranker its examples.
    folds: Annotated[Count, Field(ge=2, le=10)] = 10
    sdec_sizes: tuple[Count, ...] = (256, 128)
    sdec_epochs: Count = 2
    mixer_epochs: Count = 4
    #: Passes over SemCor. With none there is no second stage, and the table of senses is unused.
    sense_epochs: Annotated[int, Field(strict=True, ge=0)] = 1
    #: Whether WordNet's glosses are encoded ahead, which is too slow for a large encoder.
    glosses_ahead: bool = True
    #: Views that are never read. Training adds those of which the release has none.
    without: tuple[View, ...] = ()

    def fetch_encoders(self) -> list[EncoderSpec]:
        """Both encoders, downloaded if need be."""
        specs = [self.context_encoder, self.text_encoder]
        for spec in specs:
            spec.fetch()
        return specs

    def to_json(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k != "without" or v}

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> "RankerRecipe":
        """The recipe named by `base`, or else `fast`, with the other settings changed."""
        changes = dict(settings)
        return validated(cls, vars(RECIPES[changes.pop("base", "fast")]) | changes)


BERT = ("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
_MPNET = ("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130")

RECIPES = {
    "fast": RankerRecipe(CONTEXT_ENCODER, TEXT_ENCODER),
    "accurate": RankerRecipe(
        context_encoder=EncoderSpec(BERT[0], (8, 9, 10), BERT[1], "all"),
        text_encoder=EncoderSpec(_MPNET[0], (8, 9, 10), _MPNET[1], "most", early=(3, 4, 5)),
        exemplars=5,
        width=192,
        glosses_ahead=False,
    ),
}
