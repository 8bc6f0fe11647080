"""Gathering the occurrences of unseen predicates into proposed lexical units."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fnexpand.errors import InputError
from fnexpand.files import StrPath, progress
from fnexpand.proposals.accumulate import combined, divide
from fnexpand.proposals.drafts import with_drafts
from fnexpand.proposals.evidence import Evidence, Word
from fnexpand.proposals.examples import without_examples
from fnexpand.proposals.glosses import Glosses
from fnexpand.proposals.making import Maker, is_reviewed
from fnexpand.proposals.names import Frames
from fnexpand.proposals.records import (
    DEFAULT_MAX_EXAMPLES,
    Proposal,
    ProposalFile,
    by_worth,
    gathered_name,
)
from fnexpand.proposals.store import Store
from fnexpand.text.spellings import Spellings, spelling_key

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Outcome:
    """A file after a run, with how many of its proposals are new and how many have changed."""

    file: ProposalFile
    added: int
    updated: int


def propose(
    docs: "Iterable[Doc] | Doc | Evidence",
    *,
    min_count: int = 1,
    max_examples: int = DEFAULT_MAX_EXAMPLES,
    spans_key: str | None = None,
    framenet: StrPath | None = None,
) -> list[Proposal]:
    """One proposal for each sense of each unseen predicate in tagged Docs, the worthiest first.

    Args:
        min_count: Leave out the senses with fewer occurrences.
        max_examples: Sentences kept for each. With 0, the proposals hold none of the text.
        spans_key: The group of spans, if not the one that the component filled last.
        framenet: The release whose frames help to choose a gloss; NLTK's 1.7 by default.
    """
    from spacy.tokens import Doc

    if isinstance(docs, Evidence):
        evidence = docs
    else:
        evidence = Evidence(max_examples)
        for doc in [docs] if isinstance(docs, Doc) else docs:
            evidence.add(doc, spans_key=spans_key)
    return _with_evidence(ProposalFile(), evidence, min_count, framenet)


def propose_into(
    path: StrPath,
    new: Evidence | Sequence[Proposal],
    *,
    min_count: int = 1,
    framenet: StrPath | None = None,
    expansion: StrPath | None = None,
) -> Outcome:
    """Create a proposal file, or add to one and keep its every proposal, decision, edit and ID.

    Finished proposals, such as a sweep's, are added where the file lacks their word and frame.
    """
    before: dict[str, Proposal] = {}

    def add(file: ProposalFile) -> ProposalFile:
        before.update(file.by_id)
        return extended(file, new, min_count=min_count, framenet=framenet, expansion=expansion)

    file = Store(path, framenet=framenet, expansion=expansion).update(add, create=True)
    updated = sum(file.by_id[key] != proposal for key, proposal in before.items())
    return Outcome(file, len(file.proposals) - len(before), updated)


def extended(
    file: ProposalFile,
    new: Evidence | Sequence[Proposal],
    *,
    min_count: int = 1,
    framenet: StrPath | None = None,
    expansion: StrPath | None = None,
) -> ProposalFile:
    """What `propose_into` makes of a file, in memory. The draft frames are drawn afresh."""
    if isinstance(new, Evidence):
        proposals = _with_evidence(file, new, min_count, framenet)
    else:
        proposals = _with_proposals(file, [p for p in new if p.count >= min_count])
    frames = Frames(framenet=framenet, expansion=expansion)
    return with_drafts(ProposalFile(proposals, file.frames), frames)


def _with_proposals(file: ProposalFile, new: Iterable[Proposal]) -> list[Proposal]:
    present = {(gathered_name(p), p.predicted_frame) for p in file.proposals}
    present |= {(p.lu, p.frame) for p in file.proposals}
    added = [p for p in new if (p.lu, p.frame) not in present and p.id not in file.by_id]
    return by_worth([*file.proposals, *added])


def _with_evidence(
    file: ProposalFile, evidence: Evidence, min_count: int, framenet: StrPath | None
) -> list[Proposal]:
    if min_count < 1:
        raise InputError(f"min_count is {min_count}. Give 1 or more.")
    limit = evidence.max_examples
    proposals = {p.id: p if limit else without_examples(p) for p in file.proposals}
    if evidence.pooling is None:
        return by_worth(proposals.values())
    earlier = defaultdict(list)
    for proposal in proposals.values():
        earlier[gathered_name(proposal)].append(proposal)
    reviewed = {p.id for p in file.proposals if is_reviewed(p, file.draft_of.get(p.id))}
    maker = Maker(evidence.pooling, limit, Glosses(framenet), reviewed)
    words = _by_name(evidence, file)
    for lu in progress(sorted(words), "Gathering", len(words)):
        if not (word := combined(words[lu], earlier[lu], limit)):
            continue
        for sense in divide(word, earlier[lu], reviewed, evidence.pooling):
            if sense.earlier or sense.tally(word).count >= min_count:
                proposal = maker.proposal(lu, word, sense, proposals)
                proposals[proposal.id] = proposal
    return by_worth(proposals.values())


def _by_name(evidence: Evidence, file: ProposalFile) -> dict[str, Word]:
    """Join the spellings of a word under the file's name for it, or else the most frequent one.

    Where the user has corrected a name, text with the right one adds to that proposal.
    """
    names = {p.lu: gathered_name(p) for p in file.proposals}
    names |= {name: name for name in names.values()}
    alike = defaultdict(list)
    for name in names:
        alike[spelling_key(name)].append(name)
    words: dict[str, Word] = defaultdict(Word)
    for lu, word in sorted(evidence.words.items(), key=lambda item: (-item[1].count, item[0])):
        if lu not in names:
            others = alike[spelling_key(lu)]
            same = (names[other] for other in others if Spellings([other]).known_name(lu))
            names[lu] = next(same, lu)
            others.append(lu)
        words[names[lu]].merge(word, evidence.max_examples)
    return words
