"""What other reviewers and language models hold about a proposal. None of it is ever exported."""

from dataclasses import replace

from fnexpand.proposals.records import Opinion, Proposal


def of_people(proposal: Proposal) -> list[Opinion]:
    return [opinion for opinion in proposal.opinions if not opinion.get("model")]


def is_disputed(proposal: Proposal) -> bool:
    """Whether reviewers differ on it, and nobody has settled that."""
    views = {(opinion["decision"], opinion["frame"]) for opinion in of_people(proposal)}
    return not proposal.decision and len(views) > 1


def model_dissents(proposal: Proposal) -> bool:
    """Whether a language model's answer is not the scorer's."""
    return any(
        opinion["decision"] == "reject" or opinion["frame"] != proposal.predicted_frame
        for opinion in proposal.opinions
        if opinion.get("model")
    )


def with_opinion(proposal: Proposal, opinion: Opinion) -> Proposal:
    """It takes the place of an earlier one by the same model."""
    others = (o for o in proposal.opinions if not (o.get("model") and o["by"] == opinion["by"]))
    return replace(proposal, opinions=(*others, opinion))
