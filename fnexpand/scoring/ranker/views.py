"""The views of an entry: its word, its definition, its sentences and its senses in WordNet."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from fnexpand.arrays import Floats
from fnexpand.encoders.transformer import Encoder
from fnexpand.english.stems import related_names
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.wordnet import Sense, WordNet
from fnexpand.records import PARTS_OF_SPEECH, Entry
from fnexpand.scoring.ranker.ahead import Ahead
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.senses.model import gloss_text, likely_senses
from fnexpand.scoring.training_set import Labelled, TrainingSet

MOST_SENSES = 8


@dataclass(frozen=True)
class Views:
    """Encoder vectors, one a row. A view that is missing has no rows.

    The senses are `borrowed` when they are those of a related name.
    """

    entry: Entry
    word: Floats
    definition: Floats
    contexts: Floats
    glosses: Floats
    all_senses: tuple[Sense, ...]
    borrowed: bool

    @property
    def senses(self) -> tuple[Sense, ...]:
        """Those whose `glosses` are read."""
        return self.all_senses[: len(self.glosses)]

    @property
    def kind(self) -> str:
        return "entry" if len(self.definition) else "sentence" if len(self.contexts) else "word"

    def only(self, *, definition: bool, examples: slice, wordnet: bool = True) -> "Views":
        """The views that a poorer entry for the same word would have."""
        entry = self.entry
        return replace(
            self,
            entry=Entry(entry.lu, entry.definition if definition else "", entry.examples[examples]),
            definition=self.definition[: int(definition)],
            contexts=self.contexts[examples],
            glosses=self.glosses if wordnet else self.glosses[:0],
            all_senses=self.all_senses if wordnet else (),
            borrowed=self.borrowed and wordnet,
        )


class EntryEncoder:
    """A recipe's two encoders, and the WordNet whose glosses they read.

    The `words` and `glosses` that are `ahead` need no encoder.
    """

    def __init__(
        self,
        recipe: RankerRecipe,
        wordnet: WordNet,
        *,
        device: str = "cpu",
        cache: bool = False,
        ahead: Mapping[str, Ahead] | None = None,
    ) -> None:
        for spec in (recipe.context_encoder, recipe.text_encoder):
            spec.folder()  # One that is missing is named now, and not at the first word.
        self.wordnet, self.without = wordnet, recipe.without
        self.device, self.cache, self._ahead = device, cache, ahead or {}
        self.context = Encoder(recipe.context_encoder, device=device, cache=cache)
        self.text = Encoder(recipe.text_encoder, device=device, cache=cache)

    def views(self, entries: Sequence[Entry]) -> list[Views]:
        if "contexts" in self.without:
            entries = [replace(entry, examples=()) for entry in entries]
        if "definition" in self.without:
            entries = [replace(entry, definition="") for entry in entries]
        found = {
            name: ((), False) if "glosses" in self.without else _senses(self.wordnet, name)
            for name in dict.fromkeys(entry.lu for entry in entries)
        }
        words = self._texts([lemma(name) for name in found], self._ahead.get("words"))
        glossed = {
            name: [gloss_text(sense.lemmas, sense.gloss) for sense in senses[:MOST_SENSES]]
            for name, (senses, _) in found.items()
        }
        texts = [text for some in glossed.values() for text in some]
        vectors = _regroup(self._texts(texts, self._ahead.get("glosses")), [*glossed.values()])
        of_names = dict(zip(found, zip(words[:, None], vectors, strict=True), strict=True))
        defined = [[definition_text(entry)] if entry.definition else [] for entry in entries]
        definitions = _regroup(self._texts([text for some in defined for text in some]), defined)
        examples = [entry.examples for entry in entries]
        contexts = _regroup(self.context.targets([e for some in examples for e in some]), examples)
        return [
            Views(e, of_names[e.lu][0], definition, context, of_names[e.lu][1], *found[e.lu])
            for e, definition, context in zip(entries, definitions, contexts, strict=True)
        ]

    def _texts(self, texts: Sequence[str], ahead: Ahead | None = None) -> Floats:
        vectors = ahead.vectors(texts) if ahead else {}
        if missing := [text for text in texts if text not in vectors]:
            vectors.update(zip(missing, self.text.texts(missing), strict=True))
        return np.array([vectors[text] for text in texts], np.float32, ndmin=2)[: len(texts)]


def thinned(views: Sequence[Views], copies: int) -> list[Views]:
    """Copies with views dropped at random, so that one model serves every kind of entry."""
    random = np.random.default_rng(0)
    kept = (random.random((copies * len(views), 3)) < (0.4, 0.85, 0.85)).tolist()
    poorer = []
    for view, (definition, sentence, wordnet) in zip([*views] * copies, kept, strict=True):
        first = random.integers(len(view.contexts) or 1)
        examples = slice(first, first + sentence)
        poorer.append(view.only(definition=definition, examples=examples, wordnet=wordnet))
    return poorer


def definition_text(entry: Entry) -> str:
    return f"{lemma(entry.lu)}: {entry.definition}"


def likely_texts(wordnet: WordNet, known: Container[str]) -> list[str]:
    """What running text is likely to ask the text encoder for: unseen words, and their glosses."""
    names = (name for pos in PARTS_OF_SPEECH for name in wordnet.names(pos) if name not in known)
    senses = (
        (name, s)
        for name in names
        if " " not in name
        for s in likely_senses(wordnet, name, MOST_SENSES)
    )
    texts = (
        text
        for name, s in senses
        if not s.proper
        for text in (lemma(name), gloss_text(s.lemmas, s.gloss))
    )
    return list(dict.fromkeys(texts))


@lru_cache(2**12)
def _senses(wordnet: WordNet, name: str) -> tuple[tuple[Sense, ...], bool]:
    for number, other in enumerate(related_names(wordnet, name)):
        if other in wordnet:
            return likely_senses(wordnet, other), number > 0
    return (), False


def _regroup(vectors: Floats, groups: Sequence[Sequence[object]]) -> list[Floats]:
    return np.split(vectors, np.cumsum([len(group) for group in groups], dtype=int))[:-1]


@dataclass(frozen=True)
class Encoded:
    """The vectors of a lexicon, which serve any part of it too. Units go by their IDs.

    A unit's `usage` has its uses in the full text, and then its exemplars from elsewhere.
    """

    views: dict[int, Views]
    usage: dict[int, Views]
    definitions: dict[str, Floats]
    wordnet: WordNet

    @classmethod
    def of(cls, lexicon: TrainingSet, encoder: EntryEncoder) -> "Encoded":
        units = lexicon.units
        if "contexts" in encoder.without:
            units = tuple(replace(u, uses=(), entry=replace(u.entry, examples=())) for u in units)
        views = encoder.views([u.entry for u in units])
        uses = iter(encoder.context.targets([use for u in units for use in u.uses]))
        usage = [
            _usage(u, v, [next(uses) for _ in u.uses]) for u, v in zip(units, views, strict=True)
        ]
        texts = [f"{name.replace('_', ' ')}: {text}" for name, text in lexicon.definitions.items()]
        return cls(
            {u.id: view for u, view in zip(units, views, strict=True)},
            {u.id: view for u, view in zip(units, usage, strict=True)},
            dict(zip(lexicon.definitions, encoder.text.texts(texts), strict=True)),
            encoder.wordnet,
        )


def _usage(labelled: Labelled, views: Views, uses: list[Floats]) -> Views:
    examples = labelled.entry.examples
    others = [number for number, example in enumerate(examples) if not example.source]
    return replace(
        views,
        entry=replace(labelled.entry, examples=(*labelled.uses, *(examples[n] for n in others))),
        contexts=np.array([*uses, *views.contexts[others]], np.float32),
    )
