"""Merging proposal files, in memory or into a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from fnexpand.errors import InputError
from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.decisions.drafts import with_drafts
from fnexpand.proposals.decisions.rulings import ruling_of
from fnexpand.proposals.gathering.keyness import Corpus, with_keyness
from fnexpand.proposals.gathering.making import is_reviewed
from fnexpand.proposals.merging.agreement import Agreement, agreement
from fnexpand.proposals.merging.frames import joined_drafts, named_alike
from fnexpand.proposals.merging.labels import with_best_labels
from fnexpand.proposals.merging.pairing import Row, rows_of
from fnexpand.proposals.merging.votes import settled
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import ProposalFile, by_worth
from fnexpand.proposals.storage.files import read
from fnexpand.proposals.storage.store import Store
from fnexpand.records import Example


@dataclass(frozen=True)
class Merged:
    """There is an agreement for each two files, and a note for each edit that had to give way."""

    file: ProposalFile
    agreements: list[Agreement]
    notes: list[str]


def merge(named: Mapping[str, ProposalFile], frames: FrameNames) -> Merged:
    """The files are by their names. Of two edits to one thing, the earlier file's is taken."""
    names, files = list(named), named_alike(list(named.values()))
    rows = [row for row in rows_of(files) if _stays(row, files)]
    ids = [
        {row.copies[number].id: row.proposal.id for row in rows if number in row.copies}
        for number in range(len(files))
    ]
    drafts, notes = joined_drafts(files, ids)
    members = {member for draft in drafts for member in draft.members}
    proposals = []
    for row in rows:
        copies = {names[number]: copy for number, copy in row.copies.items()}
        proposal, lost = settled(row.proposal, copies, in_draft=row.proposal.id in members)
        proposal, relabelled = with_best_labels(proposal, list(copies.values()))
        proposals.append(proposal)
        notes += lost + relabelled
    agreements = [
        agreement(
            (names[a], names[b]),
            ((row.copies[a], row.copies[b]) for row in rows if {a, b} <= row.copies.keys()),
        )
        for a, b in combinations(range(len(files)), 2)
    ]
    corpus = sum((Corpus.of(file.proposals) for file in files), Corpus(0, {}))
    proposals = with_keyness(proposals, corpus.size, frames.lexicon.wordnet)
    file = with_drafts(ProposalFile(by_worth(proposals), drafts), frames)
    return Merged(file, agreements, notes)


def merge_into(output: StrPath, paths: Sequence[StrPath], lexicon: Lexicon) -> Merged:
    """The output may be one of the files. Any other is replaced only if no decision is lost."""
    store = Store(output, lexicon)
    results: list[Merged] = []

    def replace_with_merged(present: ProposalFile) -> ProposalFile:
        named = {str(path): read(path, lexicon) for path in paths}
        results.append(merge(named, store.frames))
        files = (*named.values(), results[0].file)
        kept = {(p.id, ruling_of(p)) for file in files for p in file.proposals}
        decided = any(p.decision and (p.id, ruling_of(p)) not in kept for p in present.proposals)
        if decided or _checked(present).difference(*map(_checked, files)):
            work = "decisions" if decided else "checked examples"
            raise InputError(
                f"{Path(output)} holds {work} that these files lack. "
                "Name it among them, or choose another output."
            )
        return results[0].file

    store.update(replace_with_merged, create=True)
    return results[0]


def _checked(file: ProposalFile) -> set[Example]:
    return {example for p in file.proposals for example in p.examples if example.checked}


def _stays(row: Row, files: Sequence[ProposalFile]) -> bool:
    """All but a sense whose occurrences count in another, if nobody has touched it."""
    if row.proposal.count or not any(copy.count for copy in row.copies.values()):
        return True
    copies = row.copies.items()
    return any(is_reviewed(p, files[n].draft_of.get(p.id)) or p.opinions for n, p in copies)
