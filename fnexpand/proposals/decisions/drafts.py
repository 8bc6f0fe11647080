"""Draft frames: clusters of anomalous proposals, and the parents to suggest for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fnexpand.lexicon.names import lemma
from fnexpand.proposals.names import FrameNames, fold, working_name
from fnexpand.proposals.records import (
    DraftFrame,
    Proposal,
    ProposalFile,
    by_worth,
    draft_id,
)
from fnexpand.proposals.vectors import vector_in
from fnexpand.records import Candidate

#: Clusters join while the mean cosine distance between their members is below this.
THRESHOLD = 0.68
#: Linkage takes memory quadratic in the rows, so more than these are first split by k-means.
_BLOCK = 2000


def cluster(vectors: NDArray[np.float32], *, threshold: float = THRESHOLD) -> NDArray[np.int64]:
    """A cluster's number for each row, by average linkage on cosine distance."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform
    from sklearn.metrics.pairwise import cosine_distances

    labels = np.arange(vectors.shape[0])
    for rows in _blocks(vectors):
        if len(rows) > 1:
            distances = squareform(cosine_distances(vectors[rows]), checks=False)
            within = fcluster(linkage(distances, "average"), threshold, "distance")
            labels[rows] = rows[within - 1]
    return labels


def _blocks(vectors: NDArray[np.float32]) -> Iterator[NDArray[np.int64]]:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    if not (size := vectors.shape[0]):
        return
    coarse = np.zeros(size)
    if size > _BLOCK:
        kmeans = KMeans(4 * size // _BLOCK, n_init=1, max_iter=20, random_state=0)
        coarse = kmeans.fit_predict(normalize(vectors))
    # A block that is still too large is cut between rows whose largest features differ.
    order = np.argsort(vectors.argmax(axis=1), kind="stable")
    for label in np.unique(coarse):
        rows = order[coarse[order] == label]
        yield from np.array_split(rows, -(-len(rows) // _BLOCK))


def likely_parents(members: Iterable[Sequence[Candidate]]) -> tuple[str, ...]:
    """The five existing frames nearest to a draft, given its members' candidates.

    Square roots favour a frame that is near many members over one that is very near a few.
    """
    weights: dict[str, float] = defaultdict(float)
    for candidates in members:
        for candidate in candidates:
            weights[candidate["frame"]] += candidate["probability"] ** 0.5
    return tuple(sorted(weights, key=lambda frame: (-weights[frame], frame))[:5])


def suggested_parents(file: ProposalFile, draft: DraftFrame, frames: FrameNames) -> list[str]:
    """From the words that it has now. A suggestion is no parent until the user chooses it."""
    likely = likely_parents(p.candidates for p in file.words_of(draft) if p.decision != "reject")
    return [name for name in likely if name in frames and not frames.descends(name, draft.name)]


def _clusters(proposals: Iterable[Proposal]) -> Iterator[list[Proposal]]:
    """Each scorer's proposals are clustered apart, and those without a vector not at all."""
    spaces = defaultdict(list)
    for proposal in proposals:
        if vector := vector_in(proposal.evidence):
            spaces[vector.space].append((proposal, vector))
    for placed in spaces.values():
        labels = cluster(np.array([vector.values.astype(np.float32) for _, vector in placed]))
        clusters: dict[int, list[Proposal]] = defaultdict(list)
        for label, (proposal, _) in zip(labels, placed, strict=True):
            clusters[label].append(proposal)
        yield from clusters.values()


def with_drafts(file: ProposalFile, frames: FrameNames) -> ProposalFile:
    """Draw the drafts afresh, all but those that the user has edited. Each needs two words."""
    drafts = [draft for draft in file.frames if draft.edited]
    settled = {member for draft in drafts for member in draft.members}
    loose = by_worth(
        p for p in file.proposals if p.frame is None and not p.decision and p.id not in settled
    )
    if len(loose) < 2:
        return ProposalFile(file.proposals, drafts)
    names = {fold(name) for name in (*frames.names, *(draft.name for draft in drafts))}
    ids = {draft.id for draft in drafts}
    for members in _clusters(loose):
        words = list(dict.fromkeys(lemma(member.lu) for member in members))
        if len(words) > 1:
            name = working_name(" ".join(words[:2]), names)
            draft = DraftFrame(draft_id(name, ids), name, "", tuple(m.id for m in members))
            names.add(fold(name))
            ids.add(draft.id)
            drafts.append(draft)
    return ProposalFile(file.proposals, drafts)
