"""A sweep of WordNet: its senses whose lemmas FrameNet lacks, placed as proposals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from fnexpand.english.entries import find_target
from fnexpand.english.spellings import Spellings
from fnexpand.files import progress
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.wordnet import CREDIT, WordNet
from fnexpand.proposals.gathering.glosses import credited
from fnexpand.proposals.records import DEFAULT_MAX_EXAMPLES, Proposal, by_worth, proposal_id
from fnexpand.proposals.vectors import Vector, scorer_tag, total
from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    PARTS_OF_SPEECH,
    Assignment,
    Entry,
    Example,
)

if TYPE_CHECKING:
    from fnexpand.scoring.protocol import Scorer

#: The scorer is calibrated on entries of up to so many examples.
_SCORED_EXAMPLES = 3
_NAMES_AT_ONCE = 500


def sweep(
    scorer: "Scorer",
    lexicon: Lexicon,
    *,
    pos: Iterable[str] = PARTS_OF_SPEECH,
    anomaly_recall: float = DEFAULT_ANOMALY_RECALL,
    max_examples: int = DEFAULT_MAX_EXAMPLES,
    batch_size: int = DEFAULT_BATCH_SIZE,
    names: Iterable[str] | None = None,
) -> list[Proposal]:
    """Place each sense from its gloss and examples. `names` limits the sweep to some words."""
    wordnet, known = lexicon.wordnet, Spellings(lexicon.names, lexicon.wordnet)
    if names is None:
        names = (name for part in dict.fromkeys(pos) for name in wordnet.names(part))
    lacking = [name for name in names if _is_word(name) and not known.known_name(name)]
    tag = scorer_tag(scorer.pooling(anomaly_recall))
    proposals: list[Proposal] = []
    remaining = progress(lacking, "Sweeping WordNet", len(lacking))
    while batch := list(islice(remaining, _NAMES_AT_ONCE)):
        entries = [entry for name in batch for entry in _entries(name, wordnet)]
        answers = scorer.assign(
            [replace(entry, examples=entry.examples[:_SCORED_EXAMPLES]) for entry in entries],
            anomaly_recall=anomaly_recall,
            batch_size=batch_size,
        )
        proposals += _proposals(entries, answers, max_examples, tag)
    return by_worth(proposals)


def _is_word(name: str) -> bool:
    """WordNet also lists numerals and single letters."""
    return sum(map(str.isalpha, lemma(name))) > 1 and not name[0].isdigit()


def _entries(name: str, wordnet: WordNet) -> Iterator[Entry]:
    """A synset's examples may show any of its lemmas, so only those with this one are taken."""
    for sense in wordnet.senses(name):
        if not sense.proper:
            found = (Example(e, find_target(name, e), CREDIT) for e in sense.examples)
            yield Entry(name, sense.gloss, tuple(example for example in found if example.offsets))


def _proposals(
    entries: Sequence[Entry], answers: Sequence[Assignment], max_examples: int, tag: int
) -> Iterator[Proposal]:
    """A word's senses in one frame are one LU, led by the surest. Anomalies stay apart."""
    units: dict[str, list[tuple[Entry, Assignment]]] = defaultdict(list)
    for entry, answer in zip(entries, answers, strict=True):
        if answer.status != "known":
            units[proposal_id(entry.lu, answer.frame or entry.definition)].append((entry, answer))
    for key, senses in units.items():
        senses.sort(key=lambda sense: -sense[1].confidence)
        entry, answer = senses[0]
        vector = total(Vector(tag, placed.vector) for _, placed in senses)
        yield Proposal(
            id=key,
            lu=entry.lu,
            status=answer.status,
            frame=answer.frame,
            predicted_frame=answer.frame,
            confidence=answer.confidence,
            anomaly_score=answer.anomaly_score,
            count=len(senses),
            definition=credited(entry.definition),
            candidates=answer.candidates,
            neighbours=answer.neighbours,
            examples=tuple(e for sense, _ in senses for e in sense.examples)[:max_examples],
            evidence={"lu": entry.lu, "vector": vector.stored() if vector else None},
        )
