"""From entries to answers in two stages, the second of which reads the table of senses."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray

from fnexpand.arrays import Floats, Integers, sigmoid
from fnexpand.lexicon.senses import Answers
from fnexpand.records import DEFAULT_ANOMALY_RECALL, Assignment
from fnexpand.scoring.protocol import SHOWN, as_candidates
from fnexpand.scoring.ranker.known import Choice
from fnexpand.scoring.ranker.scorer import RankerScorer
from fnexpand.scoring.ranker.space import Points
from fnexpand.scoring.ranker.views import EntryEncoder, Views
from fnexpand.scoring.senses.features import Evidence, FirstStage, TableFeatures
from fnexpand.scoring.senses.labels import Labels
from fnexpand.scoring.senses.reading import Reading, SenseReader

if TYPE_CHECKING:
    from fnexpand.scoring.senses.table_model import TableModel

# Where a word's senses agree on a label with this probability, the first stage is not asked.
_AGREED = 0.75
# A use is reported as a new sense when its listed frames together are less likely than this.
_LISTED_BELOW = 0.55
# The first stage weighs in among a word's listed frames, since it alone has Berkeley's labels.
_BY_CHOOSER = 0.5


@dataclass(frozen=True)
class Weighed:
    """All that was found out about some entries. `choices` are those of the known ones."""

    points: Points
    reading: Reading
    choices: dict[int, Choice]
    barred: NDArray[np.bool_]
    first: FirstStage
    evidence: Evidence


class TableScorer(RankerScorer):
    def __init__(self, model: "TableModel", encoder: EntryEncoder, table: Answers) -> None:
        super().__init__(model, encoder)
        self._model, self._table = model, table
        self._reader = SenseReader(model.senses, encoder)
        self._reranker = deepcopy(model.reranker).double().eval()
        self._added = np.isin([*self._memory.frames.name, ""], [*model.added_frames])

    def judge(
        self,
        views: Sequence[Views],
        *,
        anomaly_recall: float = DEFAULT_ANOMALY_RECALL,
        new_senses: bool = False,
        lexicon: bool = True,
    ) -> list[Assignment]:
        if not views:
            return []
        weighed = self.weigh(views, new_senses=new_senses, lexicon=lexicon)
        points, first, names = weighed.points, weighed.first, self._memory.frames.name
        frames = weighed.evidence.answers[:, :-1]
        logs, right, none = self._reranker(torch.from_numpy(weighed.evidence.features).double())
        # The table knows nothing of a frame that was added since, so the first stage decides.
        added = first.shares * self._added
        rest = (1 - added.sum(1, keepdims=True)) * ~self._added[frames]
        shares = logs[:, :-2].exp().numpy() * rest
        scores = (none.sigmoid().numpy() * (1 - added.sum(1))).round(4)
        sure = np.minimum(right[:, :-1].sigmoid().numpy() * rest, 1 - scores[:, None])
        own = np.take_along_axis(added, frames, 1)
        shares, sure = shares + own, sure + own
        kinds = {view.kind for view in views}
        thresholds = {kind: self.calibration.threshold(kind, anomaly_recall) for kind in kinds}

        answers, known = {}, {}
        for n, view in enumerate(views):
            chosen, choice = first.listed[n, frames[n]], weighed.choices.get(n)
            if choice and not (new_senses and self._is_new(view, choice, shares[n] @ (chosen > 0))):
                known[n] = choice.shares
                if chosen.any():
                    weights = (shares[n] + 1e-6) * chosen**_BY_CHOOSER
                    ranked = np.argsort(-weights, kind="stable")[: np.count_nonzero(chosen)]
                    weights *= shares[n, ranked].sum() / weights.sum()
                    shown = _shown(sure[n, ranked[0]], weights[ranked])
                    known[n] = dict(zip(names[frames[n, ranked]], shown, strict=True))
                continue
            open_ = ~weighed.barred[n, frames[n]] & (chosen == 0)
            open_ &= self._memory.frames.lexical[frames[n]]
            # In a tiny lexicon a new sense may have no frame left to go to.
            ranked = np.array([c for c in np.argsort(-sure[n], kind="stable") if open_[c]] or [0])
            ranked = np.append(ranked[0], ranked[1:][np.argsort(-shares[n, ranked[1:]])])[:SHOWN]
            shown = _shown(sure[n, ranked[0]], shares[n, ranked])
            candidates = as_candidates(names[frames[n, ranked]], shown)
            anomalous = scores[n] > thresholds[view.kind] or not open_.any()
            answers[n] = self._placed(
                view, points, n, candidates, scores[n], anomalous, first.errors[n]
            )
        answers.update(self._known(views, points, known))
        senses = self._senses(weighed.reading, [answers[n] for n in range(len(views))])
        return [
            replace(answers[n], sense=None if view.borrowed else senses.get(n))
            for n, view in enumerate(views)
        ]

    def weigh(
        self,
        views: Sequence[Views],
        *,
        new_senses: bool = False,
        lexicon: bool = True,
        thorough: NDArray[np.bool_] | bool = False,
    ) -> Weighed:
        """The first stage is asked about the entries that are hard, or that are `thorough`."""
        points, reading = self._space.place(views), self._reader(views)
        choices = self._choose(views, points) if lexicon else {}
        shape = len(views), len(self._added)
        listed, novelty, barred = np.zeros(shape), np.zeros(len(views)), np.zeros(shape, bool)
        asked = (self._features.agreement(reading) < _AGREED) | [v.kind == "entry" for v in views]
        asked |= thorough
        asked |= self._added.any()
        for n, choice in choices.items():
            frames = [self._memory.frame_numbers[frame] for frame in choice.shares]
            if self._by_table(views[n]):
                listed[n, frames] = np.maximum([*choice.shares.values()], 1e-6)
                novelty[n], asked[n] = choice.novelty, new_senses and self._added.any()
            else:
                barred[n, frames], asked[n] = True, new_senses and choice.new
        shares = np.zeros(shape)
        if len(rows := np.flatnonzero(asked)):
            closed = [np.flatnonzero(barred[n] | (listed[n] > 0)).tolist() for n in rows]
            ranking = self._rank([views[n] for n in rows.tolist()], points.take(rows), closed)
            shares[rows[:, None], ranking.frames] = ranking.shares * (1 - ranking.scores[:, None])
            shares[rows, -1] = ranking.scores
        # A known word is asked about only for the added frames, and only as if its sense were new.
        # The reranker has never seen such an answer, and would take it for a sign of a new sense.
        known = listed.any(1)
        shares[known] *= self._added * sigmoid(novelty[known, None])
        first = FirstStage(asked & ~known, shares, self._errors(points), listed, novelty)
        evidence = self._features(views, reading, first, barred)
        return Weighed(points, reading, choices, barred, first, evidence)

    def _by_table(self, view: Views) -> bool:
        """Whether the table has a say on a known word. It has none against a user's own unit."""
        return view.kind == "sentence" and view.entry.lu not in self._model.added_names

    def _is_new(self, view: Views, choice: Choice, listed: float) -> bool:
        return listed < _LISTED_BELOW if self._by_table(view) else choice.new

    def _senses(self, reading: Reading, answers: Sequence[Assignment]) -> dict[int, str]:
        """Each entry's likeliest synset, given its answer. The best of each comes last."""
        numbers, synsets = self._memory.frame_numbers, reading.synsets
        if not len(synsets):
            return {}
        last = len(self._added) - 1
        given: Integers = np.array([numbers.get(a.frame or "", last) for a in answers])
        places, labels = (synsets, given[reading.owners]), self._labels
        fits = (
            labels.best[places] + labels.also[places] / 2 + (labels.best[synsets].sum(1) == 0) / 3
        )
        order = np.argsort(reading.shares[0] * (fits + 0.1), kind="stable")
        return {int(reading.owners[row]): reading.senses[row].name for row in order}

    @cached_property
    def _labels(self) -> Labels:
        frames = [*self._memory.frames.name]
        return Labels(self._table, frames, self._encoder.wordnet, self._model.senses)

    @cached_property
    def _features(self) -> TableFeatures:
        return TableFeatures(self._labels, self._memory)


def _shown(confidence: float, shares: Floats) -> list[float]:
    """The first is the chance of being right, and the others share what that leaves."""
    rest = shares[1:] * min(1, (1 - confidence) / max(1 - shares[0], 1e-9))
    return [max(confidence, 1e-4), *np.minimum(rest, confidence)]
