"""The questions from which the reranker learns: real words, definitions, and FrameNet's own."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fnexpand.english.entries import find_target
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.senses import JUNK, NONE, SenseTable
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH, Entry, Example
from fnexpand.scoring.ranker.views import Encoded, EntryEncoder, Views
from fnexpand.training.examples import ways
from fnexpand.training.occurrences import Occurrence
from fnexpand.training.splits import Split

# Words hide their labels in so many groups, so that most of their neighbours keep theirs.
_GROUPS = 6
_CALIBRATING = 6


@dataclass(frozen=True)
class Question:
    """`answers` has the best one first. One that is `plain` is asked as a user's would be."""

    views: Views
    answers: tuple[str, ...]
    weight: float = 1
    plain: bool = False

    @property
    def calibrates(self) -> bool:
        """Such a word teaches nothing. Those outside WordNet were drawn at twice their rate."""
        outside = self.views.borrowed or not self.views.all_senses
        return _lot(self.views.entry.lu, "calibration") % (_CALIBRATING * (1 + outside)) == 0


#: Questions, with the table that they are asked with.
Round = tuple[SenseTable, list[Question]]


def without_words(table: SenseTable, lemmas: Collection[str], wordnet: WordNet) -> SenseTable:
    """The table without the synsets that hold any of these lemmas."""
    names = (f"{word}.{pos}" for word in lemmas for pos in PARTS_OF_SPEECH)
    hidden = {sense.id for name in names for sense in wordnet.senses(name)}
    return {synset: answers for synset, answers in table.items() if synset not in hidden}


def of_occurrences(occurrences: Sequence[Occurrence], encoder: EntryEncoder) -> list[Question]:
    views = encoder.views([occurrence.entry for occurrence in occurrences])
    answers = (tuple(NONE if a == JUNK else a for a in o.answers) for o in occurrences)
    return [Question(*asked, plain=True) for asked in zip(views, answers, strict=True)]


def of_words(questions: Iterable[Question]) -> list[Question]:
    """The same words without their sentences."""
    return [
        replace(q, views=q.views.only(definition=False, examples=slice(0)), weight=0.3)
        for q in questions
    ]


def of_definitions(
    second_pass: SenseTable, known: Collection[str], encoder: EntryEncoder
) -> list[Question]:
    """WordNet's glosses as a user's definitions, with answers that the table did not give.

    Each is asked again of a WordNet that lacks the sense, so that a definition can beat a label.
    """
    wordnet, entries, synsets = encoder.wordnet, [], []
    for synset in second_pass:
        names = (f"{w.lower()}.{p}" for w in wordnet.synset(synset)[0] for p in PARTS_OF_SPEECH)
        found = ((n, s) for n in names if n not in known for s in wordnet.senses(n))
        if own := next(((n, s) for n, s in found if s.id == synset), None):
            examples = (Example(e, find_target(own[0], e)) for e in own[1].examples[: synset % 3])
            entries.append(Entry(own[0], own[1].gloss, tuple(e for e in examples if e.offsets)))
            synsets.append(synset)
    questions = []
    for synset, views in zip(synsets, encoder.views(entries), strict=True):
        questions.append(Question(views, second_pass[synset], 0.5, plain=True))
        questions.append(Question(_lacking(views, {synset}), second_pass[synset], 0.3))
    return questions


def of_missing_senses(questions: Iterable[Question], table: SenseTable) -> Iterator[Question]:
    """Sentences again, with a WordNet that has only the word's wrong senses."""
    for question in questions:
        views, right = question.views, set(question.answers)
        meant = {s.id for s in views.all_senses if not right.isdisjoint(table.get(s.id, ()))}
        if meant and any(sense.id not in meant for sense in views.senses):
            yield Question(_lacking(views, meant), question.answers, 0.1)


def _lacking(views: Views, synsets: Collection[int]) -> Views:
    others = [n for n, sense in enumerate(views.senses) if sense.id not in synsets]
    senses = tuple(views.senses[n] for n in others)
    return replace(views, glosses=views.glosses[others], all_senses=senses)


def unlabelled(questions: Sequence[Question], table: SenseTable) -> Iterator[Round]:
    """The questions again, as if the table had none of each word's senses."""
    for group in range(_GROUPS):
        some = [q for q in questions if _lot(q.views.entry.lu, "group") % _GROUPS == group]
        hidden = {sense.id for question in some for sense in question.views.all_senses}
        rest = {synset: answers for synset, answers in table.items() if synset not in hidden}
        yield rest, [replace(q, weight=q.weight / 2, plain=False) for q in some]


def of_framenet(held: Split, encoded: Encoded, table: SenseTable) -> Iterator[Round]:
    """Berkeley's own units: without their labels, and by their definitions with them.

    For the latter, the table says `none` for the frames that are held out, as it would have.
    """
    frames, queries = held.training.definitions, [*held.normal, *held.anomalous]
    questions = [
        Question(views, (unit.frame if unit.frame in frames else NONE,), 0.5)
        for unit in queries
        for views, _ in ways(encoded.views[unit.id], 1, unit.id)
    ]
    yield without_words(table, {unit.lemma for unit in queries}, encoded.wordnet), questions
    lacking = {s: a if a[0] in frames else (NONE, *a[1:]) for s, a in table.items()}
    yield lacking, [replace(q, weight=0.15) for q in questions if q.views.kind == "entry"][::2]


def _lot(name: str, purpose: str) -> int:
    return int(np.random.default_rng(zlib.crc32(f"{purpose}:{lemma(name)}".encode())).integers(720))
