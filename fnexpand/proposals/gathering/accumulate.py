"""One word's proposals, from new evidence and the proposals that a file already has for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fnexpand.proposals import fingerprints
from fnexpand.proposals.gathering import examples
from fnexpand.proposals.gathering.evidence import Group, Word
from fnexpand.proposals.records import Proposal
from fnexpand.records import Pooling
from fnexpand.scoring.pooling import Tally, Verdict, judge, senses

#: So many occurrences unlike a reviewed proposal's own are another sense, however few its own.
_APART = 5


@dataclass
class Sense:
    """Some of a word's groups, the largest first, and the earlier proposal that they continue."""

    frames: list[str]
    earlier: Proposal | None = None

    def tally(self, word: Word) -> Tally:
        return sum((word.groups[frame].tally for frame in self.frames), Tally())

    def verdict(self, word: Word, pooling: Pooling) -> Verdict:
        return judge(self.tally(word), pooling)


def combined(new: Word, earlier: Sequence[Proposal], max_examples: int) -> Word | None:
    """All of a word's evidence with no occurrence twice, or None if `new` adds nothing.

    Where the new run has met every earlier occurrence again, its scores replace theirs.
    """
    old = Word()
    for proposal in earlier:
        restored = Word.restore(proposal.evidence)
        for number, (frame, group) in enumerate(restored.groups.items()):
            # Each of a word's proposals holds all of its fingerprints, so one copy is taken.
            seen = () if old.groups else group.seen
            neighbours = () if number else proposal.neighbours
            rated = examples.of_group(proposal, frame)
            group = Group(group.tally, seen, rated, neighbours, group.vector, group.synsets)
            old.merge(Word({frame: group}), max_examples)
    seen = old.seen
    if not seen or fingerprints.unseen(seen, new.seen)[1] == 0:
        return new
    fresh = {}
    for frame, group in new.groups.items():
        unseen, share = fingerprints.unseen(group.seen, seen)
        if count := round(share * group.tally.count):
            tally = scaled(group.tally, count)
            vector = group.vector.scaled(count / group.tally.count) if group.vector else None
            synsets = Counter({name: round(share * n) for name, n in group.synsets.items()})
            fresh[frame] = replace(group, tally=tally, seen=unseen, vector=vector, synsets=synsets)
    old.merge(Word(fresh, new.definition), max_examples)
    return old if fresh else None


def of_accepted(known: Word, proposal: Proposal) -> Word:
    """The occurrences of an accepted proposal's LU that it has not counted, as more of its own.

    A known word's scores only choose among its listed frames, so the proposal's stand in for them.
    """
    group, own = known.groups.get(proposal.frame or ""), Word.restore(proposal.evidence)
    if not group or not own.groups:
        return Word({proposal.frame or "": group} if group else {})
    unseen, share = fingerprints.unseen(group.seen, own.seen)
    frame, first = next(iter(own.groups.items()))
    count = round(share * group.tally.count)
    return Word({frame: Group(scaled(first.tally, count), unseen, group.examples)} if count else {})


def divide(
    word: Word, earlier: Sequence[Proposal], reviewed: set[str], pooling: Pooling
) -> list[Sense]:
    """The word's senses. An earlier proposal stays with the occurrences that it began with."""
    tallies = {frame: group.tally for frame, group in word.groups.items()}
    owned = {p.id: [group[0] for group in p.evidence.get("groups", ())] for p in earlier}
    found = []
    for frames in senses(tallies):
        heirs = [p for p in earlier if owned[p.id] and owned[p.id][0] in frames]
        heirs.sort(key=lambda p: frames.index(owned[p.id][0]))
        main = Sense(frames)
        for heir in heirs:
            if not main.earlier and not (heir.id in reviewed and _apart(heir, frames[0], tallies)):
                main.earlier = heir
            elif own := [frame for frame in main.frames[1:] if frame in owned[heir.id]]:
                main.frames = [frame for frame in main.frames if frame not in own]
                found.append(Sense(own, heir))
        found.append(main)
    _adopt(found, earlier, word, pooling)
    return _one_for_each_frame(found, word, pooling)


def _apart(proposal: Proposal, frame: str, tallies: Mapping[str, Tally]) -> bool:
    """Whether a large group has come that is unlike the one that the user saw."""
    own = proposal.evidence["groups"]
    if frame == proposal.frame or tallies[frame].count < _APART or frame in (g[0] for g in own):
        return False
    return len(senses({key: scaled(tallies[key], _APART) for key in (frame, own[0][0])})) == 2


def _adopt(found: list[Sense], earlier: Sequence[Proposal], word: Word, pooling: Pooling) -> None:
    """Continue the proposals whose first group is not here: typed in, swept, or scored afresh."""
    continued = {sense.earlier.id for sense in found if sense.earlier}
    left = [proposal for proposal in earlier if proposal.id not in continued]
    for same_frame in (True, False):
        for sense in (sense for sense in found if not sense.earlier and left):
            frame = placed(sense.verdict(word, pooling))
            fitting = (
                p
                for p in left
                if (frame in (p.frame, p.predicted_frame) if same_frame else "groups" in p.evidence)
            )
            if heir := next(fitting, None):
                sense.earlier = heir
                left.remove(heir)


def _one_for_each_frame(found: list[Sense], word: Word, pooling: Pooling) -> list[Sense]:
    """Join the senses that end in one frame, or in none, unless each is a proposal already."""
    by_frame: dict[str | None, Sense] = {}
    for sense in sorted(found, key=lambda sense: (not sense.earlier, -sense.tally(word).count)):
        first = by_frame.setdefault(placed(sense.verdict(word, pooling)), sense)
        if first is not sense and not sense.earlier:
            first.frames += sense.frames
            return _one_for_each_frame([s for s in found if s is not sense], word, pooling)
    return found


def placed(verdict: Verdict) -> str | None:
    return None if verdict.anomalous else verdict.candidates[0]["frame"]


def scaled(tally: Tally, count: int) -> Tally:
    """A tally of the same means and another size."""
    frames = {frame: total * count // tally.count for frame, total in tally.frames.items()}
    return Tally(count, tally.anomaly * count // tally.count, frames)
