"""What each system is given and asked, under each protocol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fnexpand.records import Entry
from fnexpand.scoring.training_set import Labelled, TrainingSet
from fnexpand.training.splits import split

#: Keeps the paper's labels in sight, or holds words out as the `heldout` suite does.
SEEN, HELDOUT = "seen", "heldout"


@dataclass(frozen=True)
class Task:
    """A system gets the labels of `lexicon`, and never those of the `new` units.

    `anomalies` are sets of entries, by name, that it should tell from the asked ones.
    """

    protocol: str
    definitions: bool
    lexicon: TrainingSet
    new: tuple[Labelled, ...] = ()
    anomalies: Mapping[str, Sequence[Entry]] = field(default_factory=dict)

    @property
    def units(self) -> tuple[Labelled, ...]:
        return (*self.lexicon.units, *self.new)

    @property
    def asked(self) -> tuple[Labelled, ...]:
        """The units that are scored, which are the last ones."""
        return self.units if self.protocol == SEEN else self.new

    @property
    def odd(self) -> list[Entry]:
        return [entry for entries in self.anomalies.values() for entry in entries]

    @property
    def plus(self) -> bool:
        """Whether this is FrameNet together with FrameNet+."""
        return self.protocol == SEEN and bool(self.new)


def tasks(
    lexicon: TrainingSet,
    seed: int,
    anomalies: Mapping[str, Sequence[Entry]],
    plus: Sequence[Labelled],
) -> Iterator[Task]:
    """As in the paper, only the vectors with definitions are asked about anomalies."""
    held = split(lexicon, seed)
    frames = {"frames": [labelled.entry for labelled in held.anomalous]} if held.anomalous else {}
    for task in (
        Task(SEEN, True, lexicon, (), anomalies),
        Task(SEEN, False, lexicon.keep(_undefined(lexicon.units))),
        *([Task(SEEN, True, lexicon, tuple(plus))] if plus else []),
        Task(HELDOUT, True, held.training, held.normal, {**frames, **anomalies}),
        Task(
            HELDOUT, False, lexicon.keep(_undefined(held.training.units)), _undefined(held.normal)
        ),
    ):
        if task.asked and len(task.lexicon.units) > 1:
            yield task


def _undefined(units: Sequence[Labelled]) -> tuple[Labelled, ...]:
    """The units that have a sentence, without their definitions."""
    return tuple(
        replace(u, entry=replace(u.entry, definition="")) for u in units if u.entry.examples
    )
