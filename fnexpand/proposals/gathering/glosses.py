"""A definition for a proposal: the WordNet gloss of its sense."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from fnexpand.english.vocabulary import is_stop_word
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.wordnet import CREDIT, Sense
from fnexpand.records import NO_DEFINITION, Candidate, Example, Neighbour

_WORD = re.compile(r"[a-z]{3,}")
# How far a word speaks for a sense, by where it stands.
_SYNONYM, _RELATIVE, _DISTANT = 1.0, 0.7, 0.35
# Weights against the log of a sense's frequency.
_FRAMES, _NEIGHBOURS, _CONTEXT = 8.0, 1.5, 1.5


def credited(gloss: str) -> str:
    return f"{gloss} ({CREDIT})"


def uncredited(definition: str) -> str:
    """A proposal's definition without its credit, and empty if it is the placeholder."""
    return "" if definition == NO_DEFINITION else definition.removesuffix(credited(""))


class Glosses:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._wordnet = lexicon.wordnet

    def of_chosen(self, lu: str, synsets: Mapping[str, int]) -> str:
        """The gloss of the sense that was chosen most often, and empty if none was."""
        chosen = [sense for sense in self._wordnet.senses(lu.lower()) if sense.name in synsets]
        return credited(max(chosen, key=lambda sense: synsets[sense.name]).gloss) if chosen else ""

    def define(
        self,
        lu: str,
        candidates: Sequence[Candidate],
        neighbours: Sequence[Neighbour],
        examples: Iterable[Example],
    ) -> str:
        """For a scorer that chooses no sense: Lesk (1986), with the frames' LUs as context."""
        senses = self._wordnet.senses(lu.lower())
        senses = [sense for sense in senses if not sense.proper] or senses
        if len(senses) < 2:
            return credited(senses[0].gloss) if senses else NO_DEFINITION
        near = {lemma(neighbour["lu"]) for neighbour in neighbours}
        context = _content_words(" ".join(example.text for example in examples))
        stem = lemma(lu)[:-1]

        def fit(rank: int) -> float:
            sense = senses[rank]
            signature = self._signature(sense)
            signature.pop(lemma(lu), None)

            def support(lemmas: set[str]) -> float:
                return math.tanh(sum(signature[word] for word in signature.keys() & lemmas))

            frames = sum(c["probability"] * support(self._lemmas[c["frame"]]) for c in candidates)
            shared = context & _content_words(" ".join([sense.gloss, *sense.examples]))
            return (
                0.5 * math.log((sense.count + 1) / (rank + 1))
                + _FRAMES * frames
                + _NEIGHBOURS * support(near)
                + _CONTEXT * math.log1p(sum(not word.startswith(stem) for word in shared))
            )

        return credited(senses[max(range(len(senses)), key=fit)].gloss)

    def _signature(self, sense: Sense) -> dict[str, float]:
        """The words around a sense in WordNet, each with the weight of its closest place."""
        above = self._linked([sense.id], "hypernym")
        beside = self._linked([sense.id], "similar") + self._linked([sense.id], "derived")
        weights = dict.fromkeys(_content_words(sense.gloss), _DISTANT)
        for weight, synsets in (
            (_DISTANT, self._linked(above + beside, "hypernym")),
            (_RELATIVE, above + beside),
            (_SYNONYM, [sense.id]),
        ):
            weights |= {
                word.lower(): weight for s in synsets for word in self._wordnet.synset(s)[0]
            }
        return weights

    def _linked(self, synsets: Iterable[int], kind: str) -> list[int]:
        links = self._wordnet.links[kind]
        return [t for s in synsets for t in links.indices[links.indptr[s] : links.indptr[s + 1]]]

    @cached_property
    def _lemmas(self) -> dict[str, set[str]]:
        by_frame = defaultdict(set)
        for unit in self._lexicon.units:
            by_frame[unit.frame].add(lemma(unit.name))
        return by_frame


def _content_words(text: str) -> set[str]:
    return {word for word in _WORD.findall(text.lower()) if not is_stop_word(word)}
