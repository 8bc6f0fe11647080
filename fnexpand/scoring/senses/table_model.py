"""A trained model of both stages."""

from dataclasses import dataclass, replace

from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.errors import MissingDataError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.senses import SenseTable, read_senses
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.scoring.folder import Stored
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.views import EntryEncoder
from fnexpand.scoring.senses.model import CONTEXT_ENCODER, TEXT_ENCODER, SenseModel
from fnexpand.scoring.senses.network import Reranker
from fnexpand.scoring.senses.scorer import TableScorer


@dataclass(frozen=True)
class TableModel(RankerModel):
    """It reads the `table` that it is given, or else the one that ships.

    `added_frames` and `added_names` are what a user's lexicon has brought since training.
    """

    senses: SenseModel
    reranker: Reranker
    table: SenseTable | None = None
    added_frames: frozenset[str] = frozenset()
    added_names: frozenset[str] = frozenset()

    def stored(self) -> Stored:
        recipe = self.recipe
        if recipe.context_encoder == self.senses.encoder:
            recipe = replace(recipe, context_encoder=CONTEXT_ENCODER)
        stored = RankerModel.stored(replace(self, recipe=recipe))
        state = self.reranker.state_dict()
        stored.arrays.update({f"reranker.{k}": v.numpy() for k, v in state.items()})
        stored.arrays.update(self.senses.arrays())
        return stored

    @classmethod
    def of(cls, stored: Stored) -> "TableModel":
        first, senses = RankerModel.of(stored), SenseModel.of(stored.arrays)
        reranker = Reranker(len(stored.arrays["reranker.scale.mean"]))
        stored.fill("reranker", reranker)
        first = replace(first, recipe=tuned(first.recipe, senses))
        return cls(**vars(first), senses=senses, reranker=reranker)

    def scorer(self, wordnet: WordNet, *, device: str = "cpu", cache: bool = False) -> TableScorer:
        if len(wordnet) != len(self.senses.vectors):
            raise MissingDataError(
                "NLTK's `wordnet` here is not WordNet 3.0, which this scorer was trained with. "
                "Remove it and fnexpand's cache, and run `fnexpand download`."
            )
        encoder = EntryEncoder(self.recipe, wordnet, device=device, cache=cache)
        return TableScorer(
            self, encoder, read_senses(wordnet) if self.table is None else self.table
        )

    def sync_with_lexicon(
        self, lexicon: Lexicon, *, device: str = "cpu", cache: bool = False
    ) -> "TableModel":
        memory = super().sync_with_lexicon(lexicon, device=device, cache=cache).memory
        now, then = (
            {*zip(m.units.name, m.units.frame, strict=True)} for m in (memory, self.memory)
        )
        return replace(
            self,
            memory=memory,
            added_frames=frozenset(memory.frames.name).difference(self.memory.frames.name),
            added_names=frozenset(name for name, _ in now - then),
        )

    def fetch_encoders(self) -> list[EncoderSpec]:
        TEXT_ENCODER.fetch()
        return [*dict.fromkeys([*super().fetch_encoders(), self.senses.encoder, TEXT_ENCODER])]


def tuned(recipe: RankerRecipe, senses: SenseModel) -> RankerRecipe:
    """A recipe with the sense model's context encoder reads sentences once, with the tuned one."""
    shared = recipe.context_encoder == CONTEXT_ENCODER
    return replace(recipe, context_encoder=senses.encoder) if shared else recipe
