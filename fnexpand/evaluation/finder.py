"""How many of the full text's gold targets the predicate finder finds, under the right name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from spacy.language import Language

from fnexpand.component.pipe import FrameTagger
from fnexpand.component.settings import Settings
from fnexpand.english.finder.predicates import Predicate, PredicateFinder
from fnexpand.lexicon.names import part_of_speech, plain_name
from fnexpand.lexicon.release import Release, Target
from fnexpand.records import PARTS_OF_SPEECH


@dataclass(frozen=True)
class FinderRecall:
    """`share` is of all the `targets` that count, and `by_pos` of each part of speech."""

    targets: int
    share: float
    by_pos: dict[str, float]
    missed: list[Target]


def product_finder(release: Release) -> PredicateFinder:
    """The finder that `tag` has with this release."""
    return FrameTagger("fnexpand", Settings(framenet=str(release.root))).finder


def finder_recall(
    targets: Iterable[Target], nlp: Language, finder: PredicateFinder
) -> FinderRecall:
    """Of the noun, verb, adjective and adverb targets, the share that the finder gets right.

    A target is found if a predicate that overlaps it has its plain name.
    """
    by_sentence = defaultdict(list)
    for target in targets:
        if part_of_speech(target.lu) in PARTS_OF_SPEECH:
            by_sentence[target.example.text].append(target)
    hits, missed = defaultdict(list), []
    for doc, gold in zip(nlp.pipe(by_sentence), by_sentence.values(), strict=True):
        predicates = finder.find(doc)
        for target in gold:
            hit = any(_finds(predicate, target) for predicate in predicates)
            hits[part_of_speech(target.lu)].append(hit)
            if not hit:
                missed.append(target)
    total = sum(map(len, hits.values()))
    by_pos = {pos: sum(hits[pos]) / len(hits[pos]) for pos in PARTS_OF_SPEECH if pos in hits}
    return FinderRecall(total, (total - len(missed)) / max(total, 1), by_pos, missed)


def _finds(predicate: Predicate, target: Target) -> bool:
    return predicate.lu == plain_name(target.lu) and any(
        start < gold_end and gold_start < end
        for start, end in predicate.offsets
        for gold_start, gold_end in target.example.offsets
    )
