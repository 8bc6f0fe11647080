"""A trained model of both stages."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from fnexpand.arrays import Floats
from fnexpand.encoders.pretrained import EncoderSpec
from fnexpand.errors import MissingDataError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.senses import Answers, SenseTable
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH
from fnexpand.scoring.folder import Stored
from fnexpand.scoring.ranker.ahead import Ahead
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.space import Space
from fnexpand.scoring.ranker.views import MOST_SENSES, EntryEncoder
from fnexpand.scoring.senses.model import (
    CONTEXT_ENCODER,
    TEXT_ENCODER,
    SenseModel,
    gloss_text,
    likely_senses,
)
from fnexpand.scoring.senses.network import Reranker
from fnexpand.scoring.senses.scorer import TableScorer


@dataclass(frozen=True)
class TableModel(RankerModel):
    """It reads the `table` that it is given, or else the one that ships.

    `added_frames` and `added_names` are what a user's lexicon has brought since training.
    """

    senses: SenseModel
    reranker: Reranker
    ahead: Mapping[str, Ahead] = field(default_factory=dict)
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
        for name, some in self.ahead.items():
            stored.arrays.update({f"{name}.keys": some.keys, f"{name}.places": some.places[:]})
        return stored

    @classmethod
    def of(cls, stored: Stored) -> "TableModel":
        first, senses = RankerModel.of(stored), SenseModel.of(stored.arrays)
        reranker = Reranker(len(stored.arrays["reranker.scale.mean"]))
        stored.fill("reranker", reranker)
        first = replace(first, recipe=tuned(first.recipe, senses))
        ahead = {
            name: Ahead(stored.arrays[f"{name}.keys"], stored.arrays[f"{name}.places"], maps)
            for name, maps in _maps(first.space).items()
            if f"{name}.keys" in stored.arrays
        }
        return cls(**vars(first), senses=senses, reranker=reranker, ahead=ahead)

    def scorer(self, wordnet: WordNet, *, device: str = "cpu", cache: bool = False) -> TableScorer:
        if len(wordnet) != len(self.senses.vectors):
            raise MissingDataError(
                "NLTK's `wordnet` here is not WordNet 3.0, which this scorer was trained with. "
                "Remove it and fnexpand's cache, and run `fnexpand download`."
            )
        # What was encoded ahead is of no use in a space that has been fitted again since.
        ahead = {k: some for k, some in self.ahead.items() if some.maps[-1] is self.space.text}
        encoder = EntryEncoder(self.recipe, wordnet, device=device, cache=cache, ahead=ahead)
        table = Answers.shipped(wordnet) if self.table is None else Answers.of(self.table)
        return TableScorer(self, encoder, table)

    def sync_with_lexicon(
        self, lexicon: Lexicon, *, device: str = "cpu", cache: bool = False
    ) -> "TableModel":
        memory = super().sync_with_lexicon(lexicon, device=device, cache=cache).memory
        if memory is self.memory:
            return replace(self, added_frames=frozenset(), added_names=frozenset())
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

    def fill_cache(self, wordnet: WordNet) -> None:
        """It has the vectors that running text asks for already."""
        Answers.shipped(wordnet)

    def encoded_ahead(self, encoder: EntryEncoder) -> "TableModel":
        """The model with the glosses of all single words, and the words that SemCor attests."""
        wordnet = encoder.wordnet
        names = (name for pos in PARTS_OF_SPEECH for name in wordnet.names(pos) if " " not in name)
        senses = [(n, s) for n in names for s in likely_senses(wordnet, n, MOST_SENSES)]
        texts = {
            "words": sorted({lemma(name) for name, sense in senses if sense.count}),
            "glosses": sorted({gloss_text(s.lemmas, s.gloss) for _, s in senses if not s.proper}),
        }
        ahead = {
            name: Ahead.of(texts[name], encoder.text.texts(texts[name]), maps)
            for name, maps in _maps(self.space).items()
        }
        return replace(self, ahead=ahead)


def _maps(space: Space) -> dict[str, list[Floats]]:
    return {"words": [space.word, space.text], "glosses": [space.text]}


def tuned(recipe: RankerRecipe, senses: SenseModel) -> RankerRecipe:
    """A recipe with the sense model's context encoder reads sentences once, with the tuned one."""
    shared = recipe.context_encoder == CONTEXT_ENCODER
    return replace(recipe, context_encoder=senses.encoder) if shared else recipe
