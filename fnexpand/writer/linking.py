"""Which LU an occurrence in the full text belongs to."""

from collections import defaultdict

from fnexpand.english.spellings import Spellings
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.release import Unit
from fnexpand.proposals.gathering.examples import is_deleted
from fnexpand.proposals.records import Proposal, ProposalFile, gathered_name
from fnexpand.writer.paragraphs import Occurrence
from fnexpand.writer.selection import NewUnit, Selection


class Linker:
    """A new word goes where its proposal went, with the name and frame that reviewers chose.

    In a sentence that they dropped it goes nowhere.
    """

    def __init__(self, file: ProposalFile, selection: Selection, lexicon: Lexicon) -> None:
        self._file = file
        units: list[Unit | NewUnit] = [*lexicon.release.units, *selection.units]
        units += (borrowed.unit for borrowed in selection.borrowed)
        self._units = {(plain_name(unit.name), unit.frame): unit for unit in reversed(units)}
        self._units |= {(unit.name, unit.frame): unit for unit in units}
        self._senses: dict[str, list[Proposal]] = defaultdict(list)
        for proposal in file.proposals:
            for name in {proposal.lu, gathered_name(proposal)}:
                self._senses[name].append(proposal)
        self._spellings = Spellings(list(self._senses), lexicon.wordnet)

    def unit(self, occurrence: Occurrence) -> Unit | NewUnit | None:
        name, frame = occurrence.lu, occurrence.frame
        if not occurrence.known and (proposal := self._proposal(occurrence)):
            if is_deleted(proposal, occurrence.example.text):
                return None
            name, frame = proposal.lu, self._file.final_frame(proposal)
        if frame is None:
            return None
        return self._units.get((name, frame)) or self._units.get((plain_name(name), frame))

    def _proposal(self, occurrence: Occurrence) -> Proposal | None:
        """A sense pools the occurrences of several first candidates, which its evidence lists."""
        name = occurrence.lu
        senses = self._senses.get(name) or self._senses.get(self._spellings.known_name(name) or "")
        for proposal in senses or ():
            pooled = [group[0] for group in proposal.evidence.get("groups", ())]
            if occurrence.likeliest in (pooled or [proposal.predicted_frame]):
                return proposal
        return None
