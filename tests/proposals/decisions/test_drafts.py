from dataclasses import replace

import numpy as np
import pytest

from fnexpand.proposals.decisions import drafts, edits
from fnexpand.proposals.names import working_name
from fnexpand.proposals.propose import extended
from fnexpand.proposals.records import ProposalFile


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


def test_clusters_join_by_their_mean_distance():
    # 0 and 1 are 0.06 apart. 2 is 0.23 from 1 and 0.5 from 0, so 0.37 from the pair.
    angles = np.radians([0, 20, 60, 170])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    assert len(groups(drafts.cluster(vectors, threshold=0.05))) == 4
    assert frozenset({0, 1}) in groups(drafts.cluster(vectors, threshold=0.36))
    assert frozenset({0, 1, 2}) in groups(drafts.cluster(vectors, threshold=0.38))
    assert [len(drafts.cluster(vectors[:n])) for n in (0, 1)] == [0, 1]


def test_more_rows_than_a_block_keep_their_clusters():
    rng = np.random.default_rng(0)
    truth = rng.integers(40, size=2500)
    vectors = np.eye(40)[truth] + 0.2 * np.eye(40)[rng.integers(40, size=2500)]
    assert groups(drafts.cluster(vectors, threshold=0.3)) == groups(truth)


def test_a_parent_near_all_members_comes_before_one_near_a_single_member():
    members = [
        [{"frame": frame, "probability": 0.7}, {"frame": "Shared", "probability": 0.2}]
        for frame in "ABC"
    ]
    assert drafts.likely_parents(members) == ("Shared", "A", "B", "C")


def test_like_anomalies_make_a_draft_and_a_lone_one_does_not(file, ids, frames):
    [draft] = file.frames
    assert draft.members == (ids["retweet.v"], ids["subtweet.v"], ids["livestream.v"])
    assert (draft.name, draft.parents) == ("Retweet_subtweet", ())
    assert drafts.suggested_parents(file, draft, frames) == ["Contacting", "Communication"]


def test_only_a_draft_that_nobody_edited_is_drawn_again(file, evidence, uses, frames):
    more = evidence(*uses("vlog.v", {"Contacting": 0.5, "Communication": 0.3}, 1, 0.9))
    assert [len(draft.members) for draft in extended(file, more).frames] == [4]
    edited = edits.rename_draft(file, file.frames[0].id, "Posting", frames)
    assert extended(edited, more).frames == edited.frames


def words(file):
    return {frozenset(file.by_id[key].lu for key in draft.members) for draft in file.frames}


def test_the_vector_decides_and_a_proposal_without_one_stays_out(file, ids, frames):
    taken = {"qubit.n": file.by_id[ids["retweet.v"]].evidence, "subtweet.v": {}}
    proposals = [replace(p, evidence=taken.get(p.lu, p.evidence)) for p in file.proposals]
    drawn = drafts.with_drafts(ProposalFile(proposals), frames)
    assert words(drawn) == {frozenset({"retweet.v", "livestream.v", "qubit.n"})}


@pytest.mark.parametrize("other", [{"scorer": 0.1}, {"scorer": 0.1, "width": 48}, {"width": 48}])
def test_each_scorers_proposals_are_clustered_apart(file, evidence, uses, other):
    more = [use for lu in ("vlog.v", "livestream.v") for use in uses(lu, "Contacting", 1, 0.9)]
    assert words(extended(file, evidence(*more, **other))) == {
        frozenset({"retweet.v", "subtweet.v"}),
        frozenset({"vlog.v", "livestream.v"}),
    }


def test_a_working_name_is_valid_and_free():
    assert working_name("café 3d-print", {"cafe_d_print"}) == "Cafe_d_print_2"
    assert working_name("日本", set()) == "Draft"
