"""The frames that a language model is shown for a proposal."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from fnexpand.lexicon.names import part_of_speech, plain_name
from fnexpand.proposals.records import Proposal
from fnexpand.review.catalogue import Catalogue

SIZE = 20
_SENSES = 4


class Shortlist:
    """A file keeps only five candidates, so the rest come from WordNet and FrameNet's relations."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._frames, self._wordnet = catalogue.briefs, catalogue.lexicon.wordnet
        self._holding: dict[str, list[str]] = defaultdict(list)
        self._related: dict[str, list[str]] = defaultdict(list)
        for name, frame in self._frames.items():
            for unit in frame["units"]:
                self._holding[plain_name(unit)].append(name)
        for relation in catalogue.relations:
            self._related[relation.child].append(relation.parent)
            self._related[relation.parent].append(relation.child)

    def __call__(self, proposal: Proposal) -> list[str]:
        """In the order of the alphabet, so that the model cannot tell the scorer's answer."""
        near = [
            *filter(None, [proposal.frame]),
            *(scored["frame"] for scored in (*proposal.candidates, *proposal.neighbours)),
            *(frame for group in proposal.evidence.get("groups", ()) for frame in group[3]),
            *self._of_kindred_words(plain_name(proposal.lu)),
        ]
        one_step = self._beside(near)
        names = dict.fromkeys([*near, *one_step, *self._beside(one_step)])
        lexical = (name for name in names if self._frames.get(name, {}).get("lexical"))
        return sorted(islice(lexical, SIZE))

    def _of_kindred_words(self, lu: str) -> Iterator[str]:
        """The frames of its synonyms, and then those of its hypernyms."""
        synsets = [sense.id for sense in self._wordnet.senses(lu)[:_SENSES]]
        above = self._wordnet.links["hypernym"][synsets].indices if synsets else ()
        for synset in (*synsets, *above):
            for word in self._wordnet.synset(synset)[0]:
                yield from self._holding.get(f"{word.lower()}.{part_of_speech(lu)}", ())

    def _beside(self, frames: list[str]) -> list[str]:
        """Each frame's related ones in turn, so that no frame with many takes all the room."""
        related = (self._related.get(frame, ()) for frame in dict.fromkeys(frames))
        return list(filter(None, chain(*zip_longest(*related))))
