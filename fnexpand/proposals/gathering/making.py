"""The proposal for one sense of a word."""

from collections.abc import Container
from dataclasses import dataclass, replace

from fnexpand.proposals.fingerprints import fingerprint
from fnexpand.proposals.gathering import examples
from fnexpand.proposals.gathering.accumulate import Sense, placed
from fnexpand.proposals.gathering.evidence import Word, nearest
from fnexpand.proposals.gathering.glosses import Glosses
from fnexpand.proposals.records import (
    RULING_FIELDS,
    DraftFrame,
    Proposal,
    gathered_name,
    proposal_id,
)
from fnexpand.proposals.vectors import scorer_tag
from fnexpand.records import NO_DEFINITION, Pooling


def is_reviewed(proposal: Proposal, draft: DraftFrame | None) -> bool:
    """Whether the user has decided on it or changed it. `draft` is the one it is a member of."""
    return bool(
        proposal.decision
        or proposal.frame != proposal.predicted_frame
        or proposal.lu != gathered_name(proposal)
        or proposal.evidence.get("definition") != fingerprint(proposal.definition)
        or any(example.checked for example in proposal.examples)
        or (draft and draft.edited)
    )


@dataclass(frozen=True)
class Maker:
    """Makes the proposals of one run. `reviewed` holds the IDs of earlier ones."""

    pooling: Pooling
    max_examples: int
    glosses: Glosses
    reviewed: Container[str]

    def proposal(self, lu: str, word: Word, sense: Sense, taken_ids: Container[str]) -> Proposal:
        old, verdict = sense.earlier, sense.verdict(word, self.pooling)
        frame = placed(verdict)
        chosen, ratings = examples.choose(word, sense.frames, old, self.max_examples)
        neighbours = nearest(word.groups[sense.frames[0]].neighbours)
        neighbours = neighbours or nearest(n for g in word.groups.values() for n in g.neighbours)
        if word.definition:
            definition = " ".join(word.definition.split())
        elif old and old.evidence.get("term"):
            definition = old.definition
        else:
            name = old.lu if old else lu
            definition = self.glosses.of_chosen(name, word.synsets(sense.frames))
            definition = definition or self.glosses.define(
                name, verdict.candidates, neighbours, chosen
            )
        proposal = Proposal(
            id=old.id if old else proposal_id(lu, frame, taken_ids),
            lu=old.lu if old else lu,
            status="assigned" if frame else "anomalous",
            frame=frame,
            predicted_frame=frame,
            confidence=verdict.confidence,
            anomaly_score=verdict.anomaly_score,
            count=sense.tally(word).count,
            definition=definition,
            candidates=verdict.candidates,
            neighbours=neighbours,
            examples=chosen,
            evidence={
                "lu": lu,
                "definition": fingerprint(definition),
                "term": bool(word.definition or (old and old.evidence.get("term"))),
                "examples": ratings,
                **word.stored(sense.frames, scorer_tag(self.pooling)),
            },
            extra=old.extra if old else {},
            opinions=old.opinions if old else (),
        )
        return _as_reviewed(proposal, old) if old and old.id in self.reviewed else proposal


def _as_reviewed(new: Proposal, old: Proposal) -> Proposal:
    """New figures, but the answer that the user saw, and what the user made of it."""
    kept = ("status", "predicted_frame", *RULING_FIELDS)
    new = replace(new, **{name: getattr(old, name) for name in kept})
    proposed = old.evidence.get("definition")
    if old.definition == NO_DEFINITION and proposed in (None, fingerprint(NO_DEFINITION)):
        return new
    return replace(
        new, definition=old.definition, evidence={**new.evidence, "definition": proposed}
    )
