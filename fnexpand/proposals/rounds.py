"""What earlier rounds rejected, as their exports record it."""

from collections import defaultdict
from collections.abc import Container, Iterable

from fnexpand.documents.tables import read_table
from fnexpand.english.spellings import spelling_key
from fnexpand.errors import InputError
from fnexpand.lexicon import manifest
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.records import Proposal, gathered_name
from fnexpand.proposals.storage.fields import from_record
from fnexpand.proposals.storage.sheets import row_record


def without_rejected(
    proposals: Iterable[Proposal], lexicon: Lexicon, kept: Container[str] = ()
) -> list[Proposal]:
    """Leave out the senses that were rejected, but for those whose IDs are to be `kept`.

    An expansion moves the scorer's answers, so a word with no other sense is rejected in any frame.
    """
    earlier: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in _exported(lexicon):
        for name in {proposal.lu, gathered_name(proposal)}:
            earlier[spelling_key(name.lower())].append(proposal)

    def is_rejected(proposal: Proposal) -> bool:
        senses = earlier.get(spelling_key(proposal.lu.lower()), [])
        rejected = {p.predicted_frame for p in senses if p.decision == "reject"}
        # A row that is undecided in one round may be rejected in a later one.
        others = [p for p in senses if p.decision == "accept" or p.predicted_frame not in rejected]
        return bool(rejected) and (proposal.predicted_frame in rejected or not others)

    return [p for p in proposals if p.id in kept or not is_rejected(p)]


def _exported(lexicon: Lexicon) -> Iterable[Proposal]:
    for expansion in lexicon.expansions:
        if (path := expansion.root / manifest.PROPOSALS).is_file():
            for row in read_table(path, required=["lu"]):
                try:
                    yield from_record(row_record(row.cells))
                except InputError as error:
                    raise InputError(f"{path}, row {row.number}: {error}") from None
