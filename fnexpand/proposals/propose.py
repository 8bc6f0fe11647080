"""Proposing: as a list, or into a file that keeps its decisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fnexpand.files import StrPath
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.decisions.drafts import with_drafts
from fnexpand.proposals.gathering.evidence import Evidence
from fnexpand.proposals.gathering.gather import with_evidence, with_proposals
from fnexpand.proposals.gathering.keyness import by_keyness, without_keyness
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import DEFAULT_MAX_EXAMPLES, Proposal, ProposalFile
from fnexpand.proposals.rounds import without_rejected
from fnexpand.proposals.storage.store import Store
from fnexpand.proposals.vectors import retagged
from fnexpand.records import Pooling

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Outcome:
    """A file after a run, with how many of its proposals are new and how many have changed."""

    file: ProposalFile
    added: int
    updated: int
    #: How many examples were given frame elements, if those were asked for.
    labelled: int | None = None


def propose(
    docs: "Iterable[Doc] | Doc | Evidence",
    *,
    min_count: int = 1,
    max_examples: int = DEFAULT_MAX_EXAMPLES,
    spans_key: str | None = None,
    framenet: StrPath | None = None,
) -> list[Proposal]:
    """One proposal for each sense of each unseen predicate in tagged Docs, the worthiest first.

    If the Docs were tagged with `elements`, the examples have those of their proposal's frame.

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
    lexicon = Lexicon(framenet)
    proposals = with_evidence(ProposalFile(), evidence, min_count, lexicon)
    if not evidence.has_elements:
        return proposals
    from fnexpand.elements.examples import ExampleLabeller
    from fnexpand.proposals.labelling import labelled

    return list(labelled(ProposalFile(proposals), ExampleLabeller(lexicon)).proposals)


def propose_into(
    path: StrPath,
    new: Evidence | Sequence[Proposal],
    lexicon: Lexicon | None = None,
    *,
    min_count: int = 1,
    pooling: Pooling | None = None,
    rank: str = "worth",
) -> Outcome:
    """Create a proposal file, or add to one and keep its every proposal, decision, edit and ID.

    Finished proposals, such as a sweep's, are added where the file lacks their word and frame.
    `pooling` is that of the scorer that made them. `rank` is `worth` or `keyness`.
    """
    before: dict[str, Proposal] = {}
    lexicon = lexicon or Lexicon()
    pooling = new.pooling if isinstance(new, Evidence) else pooling

    def add(file: ProposalFile) -> ProposalFile:
        if pooling:
            file = replace(file, proposals=[retagged(p, pooling) for p in file.proposals])
        before.update(file.by_id)
        file = extended(file, new, lexicon, min_count=min_count)
        return replace(file, proposals=by_keyness(file.proposals)) if rank == "keyness" else file

    file = Store(path, lexicon).update(add, create=True)
    # More text moves every word's keyness.
    updated = sum(without_keyness(file.by_id[p.id]) != without_keyness(p) for p in before.values())
    return Outcome(file, len(file.proposals) - len(before), updated)


def extended(
    file: ProposalFile,
    new: Evidence | Sequence[Proposal],
    lexicon: Lexicon | None = None,
    *,
    min_count: int = 1,
) -> ProposalFile:
    """What `propose_into` makes of a file, in memory. The draft frames are drawn afresh."""
    lexicon = lexicon or Lexicon()
    if isinstance(new, Evidence):
        proposals = with_evidence(file, new, min_count, lexicon)
    else:
        proposals = with_proposals(file, [p for p in new if p.count >= min_count])
    proposals = without_rejected(proposals, lexicon, kept=file.by_id)
    return with_drafts(ProposalFile(proposals, file.frames), FrameNames(lexicon))
