"""Keyness: how much more frequent a sense is in the corpus than its word in general English.

It is Kilgarriff's (2009) ratio of frequencies per million, each with a constant added. A file keeps
the size of its corpus, in words, in the evidence of each proposal.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fnexpand.english.frequencies import per_million
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.proposals import fingerprints
from fnexpand.proposals.records import Proposal, gathered_name

#: The larger it is, the more a field's common words gain on its rare ones.
_SMOOTHING = 100


@dataclass(frozen=True)
class Corpus:
    """A text's size, which is 0 if unknown, and the fingerprints of some words by their names."""

    size: int
    seen: Mapping[str, Sequence[int]]

    @classmethod
    def of(cls, proposals: Iterable[Proposal]) -> "Corpus":
        gathered = [p for p in proposals if p.evidence.get("seen")]
        size = max((p.evidence.get("corpus", 0) for p in gathered), default=0)
        return cls(
            size, {gathered_name(p): fingerprints.decode(p.evidence["seen"]) for p in gathered}
        )

    def __add__(self, other: "Corpus") -> "Corpus":
        """The two texts are taken to overlap as the occurrences of their common words do."""
        seen = {**self.seen, **other.seen}
        ours = theirs = both = 0.0
        for name in self.seen.keys() & other.seen.keys():
            one, another = self.seen[name], other.seen[name]
            fresh, share = fingerprints.unseen(another, one)
            seen[name] = fingerprints.union(one, fresh)
            if max(len(one), len(another)) < fingerprints.LIMIT:
                ours, theirs = ours + len(one), theirs + len(another)
                both += (1 - share) * len(another)
        if not ours or not theirs:
            return Corpus(self.size + other.size, seen)
        sizes = self.size or other.size * ours / theirs, other.size or self.size * theirs / ours
        overlap = max(sizes[0] * both / ours, sizes[1] * both / theirs)
        return Corpus(round(sum(sizes) - min(overlap, *sizes)), seen)


def with_keyness(proposals: Iterable[Proposal], size: int, wordnet: WordNet) -> list[Proposal]:
    """Those that were not gathered from a text have none."""

    def keyed(proposal: Proposal) -> Proposal:
        here, general = 1e6 * proposal.count / size, per_million(proposal.lu, wordnet)
        keyness = round((here + _SMOOTHING) / (general + _SMOOTHING), 2)
        return replace(proposal, keyness=keyness, evidence={**proposal.evidence, "corpus": size})

    return [keyed(p) if size and p.evidence.get("seen") else p for p in proposals]


def without_keyness(proposal: Proposal) -> Proposal:
    evidence = {name: value for name, value in proposal.evidence.items() if name != "corpus"}
    return replace(proposal, keyness=None, evidence=evidence)


def by_keyness(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda p: (-(p.keyness or 0), -p.count, p.lu, p.id))


def is_by_keyness(proposals: Sequence[Proposal]) -> bool:
    values = [proposal.keyness for proposal in proposals if proposal.keyness]
    return len(set(values)) > 1 and values == sorted(values, reverse=True)
