"""What speaks for an entry's likeliest frames, and for none, as numbers for the reranker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fnexpand.arrays import Columns, Floats, Integers, best_columns, cosines, l2_normalise
from fnexpand.lexicon.names import lemma, part_of_speech
from fnexpand.records import PARTS_OF_SPEECH
from fnexpand.scoring.ranker.memory import Memory
from fnexpand.scoring.ranker.views import Views
from fnexpand.scoring.senses.labels import Labels
from fnexpand.scoring.senses.reading import Reading

CANDIDATES = 14
# Neighbours are searched for when less than this share of the word's senses has a label, and
# for a sentence of a word that SemCor lacks, whose senses WordNet may not have all of.
_LABELLED = 0.7
_LISTED, _OUT_OF_REACH = 10, 100


@dataclass(frozen=True)
class FirstStage:
    """The first stage's view of each entry. All is zero where it was not `asked`.

    `shares` is (entries, frames and none), `listed` likewise the sense chooser's probabilities for
    a known word, and `novelty` its log odds of a new sense.
    """

    asked: NDArray[np.bool_]
    shares: Floats
    errors: Floats
    listed: Floats
    novelty: Floats


@dataclass(frozen=True)
class Evidence:
    """`answers` is (entries, candidates): frames by number, and last the number of `none`.

    `features` adds an axis to that, and `kinds` says what each comes from, for an ablation.
    """

    answers: Integers
    features: Floats
    kinds: list[str]


class TableFeatures:
    def __init__(self, labels: Labels, memory: Memory) -> None:
        self._labels = labels
        self._closed = np.append(~memory.frames.lexical, True)
        pos = np.array([part_of_speech(name) for name in memory.units.name])
        width = len(self._closed)
        self._sizes: Mapping[str, Floats] = {
            one: np.log1p(np.bincount(memory.unit_frames[pos == one], minlength=width))
            for one in {*pos, *PARTS_OF_SPEECH}
        }
        self._size = np.log1p(np.bincount(memory.unit_frames, minlength=width))

    def agreement(self, reading: Reading) -> Floats:
        """For each entry, the probability of the label that its senses most point to."""
        return np.asarray(reading.mean(self._labels.best[reading.synsets]).toarray().max(1))

    def __call__(
        self,
        views: Sequence[Views],
        reading: Reading,
        first: FirstStage,
        barred: NDArray[np.bool_],
    ) -> Evidence:
        """What is `barred`, of (entries, frames and none), is a candidate only if all else is."""
        labels, synsets = self._labels, reading.synsets
        best, also = labels.best[synsets], labels.also[synsets]
        own = [reading.mean(rows, shares) for shares in reading.shares for rows in (best, also)]
        paths = labels.relatives(synsets)
        relatives = [reading.mean(path) for path in paths]
        unlabelled = reading.shares[0] * (best.sum(1) == 0)
        relatives.append(reading.mean(sum(paths[1:], paths[0]) / 3, unlabelled))
        meaning = l2_normalise(reading.mean(reading.vectors) + 2 * reading.definition)
        searched = own[0].sum(1) < _LABELLED
        near, nearness = np.zeros((2, *own[0].shape)), np.zeros((2, len(views), 1))
        rare = reading.mean(np.array([sense.count for sense in reading.senses], float)) == 0
        searches = (reading.context, searched | rare), (meaning, searched)
        for shares, cosine, (queries, wanted) in zip(near, nearness, searches, strict=True):
            if len(rows := np.flatnonzero(wanted & queries.any(1))):
                shares[rows], cosine[rows, 0] = labels.neighbours(queries[rows])
        fits = [cosines(queries, labels.means) for queries in (reading.context, meaning)]

        listed = first.listed > 0
        labelled = 3 * own[0] + 1.5 * own[1] + own[2] + own[4] + own[5] / 2 + sum(relatives) / 3
        rough = labelled.toarray() + 2 * first.shares + near.sum(0) / 2 + sum(fits) / 100
        rough += listed * (_LISTED + first.listed) - _OUT_OF_REACH * (
            barred | self._closed & ~listed
        )
        frames = best_columns(rough[:, :-1], CANDIDATES)
        chosen = np.pad(frames, ((0, 0), (0, 1)), constant_values=rough.shape[1] - 1)

        def pick(scores: csr_array | Floats | NDArray[np.bool_]) -> Floats:
            dense = scores if isinstance(scores, np.ndarray) else scores.toarray()
            return np.take_along_axis(dense, chosen, 1).astype(float)

        def mass(kind: str, shares: csr_array | Floats) -> Columns:
            """A candidate's share, and how much there is in all."""
            return [(kind, np.sqrt(pick(shares))), (kind, shares.sum(1)[:, None])]

        sizes = (self._sizes.get(part_of_speech(view.entry.lu), self._size) for view in views)
        columns: Columns = [
            *(("labels", np.sqrt(pick(shares))) for shares in own[2:]),
            *(column for shares in own[:2] for column in mass("labels", shares)),
            ("labels", np.log(pick(own[0]) + 0.003)),
            ("labels", pick(own[0] + own[1])),
            ("labels", pick(own[0])[:, -1:]),
            *(column for shares in relatives for column in mass("relatives", shares)),
            *(column for shares in near for column in mass("neighbours", shares)),
            *(("neighbours", cosine) for cosine in nearness),
            # Neighbours count against the word's own senses only if they fit the sentence better.
            ("neighbours", pick(near[0]) * (nearness[0] - reading.mean(reading.fits[0])[:, None])),
            *(("neighbours", pick(scores)) for scores in fits),
            ("neighbours", pick(fits[0]) - fits[0].max(1, keepdims=True)),
            *mass("first stage", first.shares),
            ("first stage", np.log(pick(first.shares) + 0.001) * first.asked[:, None]),
            ("first stage", first.shares[:, -1:]),
            ("reconstruction", first.errors[:, None]),
            ("listed", pick(listed)),
            *mass("listed", first.listed),
            ("listed", np.log(pick(first.listed) + 0.01) * pick(listed)),
            ("listed", first.novelty[:, None]),
            ("listed", np.log1p(listed.sum(1, keepdims=True))),
            *(("listed", (shares * listed).sum(1)[:, None]) for shares in own[:3]),
            *(("prior", habit[chosen]) for habit in (*labels.habits, self._size)),
            ("prior", np.array([size[row] for size, row in zip(sizes, chosen, strict=True)])),
            ("prior", chosen == chosen[:, -1:]),
            *(("word", column[:, None]) for column in _of_entries(views, reading)),
        ]
        features = [np.broadcast_to(column, chosen.shape) for _, column in columns]
        return Evidence(chosen, np.stack(features, -1, dtype=np.float32), [k for k, _ in columns])


def _of_entries(views: Sequence[Views], reading: Reading) -> list[Floats]:
    """What kind of entry each is, and how well any of its senses fits it."""
    closest = np.zeros((3, len(views)))
    for most, values in zip(closest, (*reading.fits, reading.shares[0]), strict=True):
        np.maximum.at(most, reading.owners, values)
    counts = reading.mean(np.log1p([sense.count for sense in reading.senses]))
    expected = [reading.mean(fits) for fits in reading.fits]
    same = np.log(1.003 - closest[1].clip(max=1))
    return [*closest, *expected, same, counts, *np.array(list(map(_form, views)), float).T]


def _form(view: Views) -> list[float]:
    entry, word = view.entry, lemma(view.entry.lu)
    example = entry.examples[0] if entry.examples else None
    start, end = example.offsets[0] if example else (0, 0)
    text = example.text if example else ""
    return [
        *(part_of_speech(entry.lu) == one for one in PARTS_OF_SPEECH),
        np.log1p(len(entry.examples)),
        bool(entry.definition),
        np.log1p(len(view.all_senses)),
        not view.all_senses,
        view.borrowed,
        any(sense.proper for sense in view.all_senses),
        " " in word,
        "-" in word,
        1 / max(len(word), 1),
        text[start : start + 1].isupper(),
        "-" in text[max(start - 1, 0) : start] + text[end : end + 1],
        text[start:end].lower().endswith(("ing", "ed")),
    ]
