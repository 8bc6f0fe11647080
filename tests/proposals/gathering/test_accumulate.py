from dataclasses import replace

import pytest

from fnexpand.errors import InputError
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.propose import extended, propose, propose_into
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.proposals.vectors import vector_in
from fnexpand.records import Example


@pytest.fixture(params=["p.jsonl", "p.csv"])
def path(request, tmp_path):
    return tmp_path / request.param


def runs(*found, file=None, **options):
    for new in found:
        file = extended(file or ProposalFile(), new, **options)
    return file


def summary(file):
    return {(p.lu, p.frame, p.count) for p in file.proposals}


def test_two_runs_give_what_one_over_both_texts_gives(path, evidence, uses):
    first = [*uses("snarf.v", "Ingestion", 4), *uses("snarf.v", "Theft", 1)]
    second = [*uses("snarf.v", "Ingestion", 3, start=50), *uses("snarf.v", "Theft", 2, start=50)]
    propose_into(path, evidence(*first))
    outcome = propose_into(path, evidence(*second))
    assert (outcome.added, outcome.updated) == (1, 1)
    for two, one in zip(
        files.read(path).proposals, propose(evidence(*first, *second)), strict=True
    ):
        # The file had one vector for what are now two senses, so only that may differ.
        assert replace(two, evidence={**two.evidence, "vector": one.evidence["vector"]}) == one


@pytest.mark.parametrize("count", [1, 4, 400])
def test_a_proposals_vector_is_the_sum_over_every_run(path, evidence, uses, count):
    found = [*uses("snarf.v", "Theft", 1), *uses("snarf.v", "Ingestion", count + 2)]
    propose_into(path, evidence(*found[:3]))
    propose_into(path, evidence(*found[3:]))
    [proposal] = files.read(path).proposals
    each = [
        group.vector for use in found for group in evidence(use).words["snarf.v"].groups.values()
    ]
    assert vector_in(proposal.evidence).values.tolist() == sum(v.values for v in each).tolist()


def test_a_later_scorers_vector_replaces_an_earlier_ones(evidence, uses):
    first = evidence(*uses("snarf.v", "Ingestion", 4), *uses("snarf.v", "Theft", 1))
    later = evidence(*uses("snarf.v", "Ingestion", 2, start=9), scorer=0.1)
    [proposal] = runs(first, later).proposals
    assert proposal.count == 7
    assert vector_in(proposal.evidence) == vector_in(propose(later)[0].evidence)


@pytest.mark.parametrize("damage", [{"size": 3}, {"sum": "?"}, {"sum": ""}, {"scorer": None}])
def test_a_damaged_vector_is_reported_with_its_place(path, evidence, uses, damage):
    [proposal] = propose(evidence(*uses("snarf.v", "Ingestion", 1)))
    damaged = {"vector": proposal.evidence["vector"] | damage}
    files.write(path, ProposalFile([replace(proposal, evidence=damaged)]))
    with pytest.raises(InputError, match=r"(line 1|row 2): The field evidence"):
        files.read(path)


def test_every_decision_edit_and_id_is_kept(path, file, ids, frames, evidence, uses):
    file = edits.take_frame(file, ids["snarf.v"], "Theft", frames)
    file = edits.redefine(file, ids["snarf.v"], "to nab")
    file = edits.rename(file, ids["yeet.v"], "yeet away.v")
    file = edits.decide(file, ids["qubit.n"], "reject")
    file = edits.rename_draft(file, file.frames[0].id, "Posting", frames)
    noted = [replace(p, extra={"note": f"on {p.lu}"}) for p in file.proposals]
    files.write(path, file := ProposalFile(noted, file.frames))

    more = [use for lu in ids for use in uses(lu, file.by_id[ids[lu]].candidates[0]["frame"], 2)]
    more += uses("yeet away.v", "Cause_motion", 1)
    propose_into(path, evidence(*more, source="tomorrow.txt"))
    after = files.read(path)
    assert after.frames == file.frames and after.by_id.keys() == file.by_id.keys()
    for old in file.proposals:
        new = after.by_id[old.id]
        assert new.count == old.count + (3 if old.lu == "yeet away.v" else 2)
        for name in ("lu", "status", "frame", "predicted_frame", "definition", "decision", "extra"):
            assert getattr(new, name) == getattr(old, name)


def test_the_same_text_again_changes_nothing(path, evidence, uses):
    monday = [*uses("snarf.v", "Ingestion", 3) * 2, *uses("snarf.v", "Theft", 1)]
    tuesday = uses("snarf.v", "Ingestion", 2, start=9)
    propose_into(path, evidence(*monday))
    propose_into(path, evidence(*tuesday))
    before = path.read_bytes()
    for again in (monday, tuesday, monday + tuesday):
        outcome = propose_into(path, evidence(*again, source="/moved/day.txt", max_examples=5))
        assert [p.count for p in outcome.file.proposals] == [9]
        propose_into(path, evidence(*again))
        assert path.read_bytes() == before


def test_a_text_that_has_grown_adds_only_its_new_part(evidence, uses):
    file = runs(*(evidence(*uses("snarf.v", "Ingestion", 5, start=n)) for n in (0, 3)))
    assert summary(file) == {("snarf.v", "Ingestion", 8)}


def test_a_frequent_word_is_counted_from_a_sample(path, evidence, uses):
    for start, expected, error in [(0, 2000, 0), (0, 2000, 0), (2000, 4000, 0), (3000, 5000, 200)]:
        outcome = propose_into(path, evidence(*uses("snarf.v", "Ingestion", 2000, start=start)))
        assert outcome.file.proposals[0].count == pytest.approx(expected, abs=error)


def test_the_same_text_under_another_scorer_is_judged_afresh(evidence, uses):
    first = uses("snarf.v", "Theft", 3)
    before = runs(evidence(*first))
    after = runs(evidence(*((lu, "Ingestion", text) for lu, _, text in first)), file=before)
    assert summary(after) == {("snarf.v", "Ingestion", 3)}
    assert after.by_id.keys() == before.by_id.keys()


def test_an_undecided_proposal_follows_the_evidence_and_a_decided_one_stays(evidence, uses):
    file = runs(evidence(*uses("snarf.v", "Theft", 1)))
    [key], more = file.by_id, evidence(*uses("snarf.v", "Ingestion", 8))
    followed = runs(more, file=file).by_id[key]
    assert (followed.frame, followed.count) == ("Ingestion", 9)
    decided = runs(more, file=edits.decide(file, key, "accept"))
    assert summary(decided) == {("snarf.v", "Theft", 1), ("snarf.v", "Ingestion", 8)}
    assert [p.id for p in decided.proposals if p.decision] == [key]


def test_min_count_is_of_the_total_and_removes_nothing(evidence, uses):
    file = runs(evidence(*uses("snarf.v", "Ingestion", 1), *uses("yeet.v", "Theft", 1)))
    more = evidence(*uses("snarf.v", "Ingestion", 1, start=5), *uses("nom.v", "Ingestion", 2))
    assert summary(runs(more, file=file, min_count=3)) == {
        ("snarf.v", "Ingestion", 2),
        ("yeet.v", "Theft", 1),
    }


def test_examples_that_the_user_added_stay_and_deleted_ones_stay_out(evidence, uses):
    found = evidence(*uses("snarf.v", "Ingestion", 3))
    [proposal] = propose(found)
    own = Example("I snarf.", ((2, 7),))
    edited = replace(proposal, examples=(own, *proposal.examples[1:]))
    assert runs(found, found, file=ProposalFile([edited])).proposals[0].examples == edited.examples


def test_a_decided_proposal_keeps_more_examples_than_the_limit(evidence, uses):
    [proposal] = propose(evidence(*uses("snarf.v", "Ingestion", 5)))
    examples = (*proposal.examples, Example("I snarf.", ((2, 7),)))
    file = ProposalFile([replace(proposal, examples=examples, decision="accept")])
    [later] = runs(evidence(*uses("snarf.v", "Ingestion", 1, start=9)), file=file).proposals
    assert (later.count, later.examples) == (6, examples)


def test_a_row_that_the_user_typed_takes_the_evidence_for_its_frame(tmp_path, evidence, uses):
    path = tmp_path / "p.csv"
    path.write_text("lu,frame,definition\nsnarf.v,ingestion,to gobble\n")
    [proposal] = propose_into(path, evidence(*uses("snarf.v", "Ingestion", 2))).file.proposals
    assert (proposal.count, proposal.definition, len(proposal.examples)) == (2, "to gobble", 2)


def test_no_examples_keeps_the_text_out_of_the_file(path, evidence):
    secret = ("snarf.v", "Ingestion", "Zanzibar [snarfed] it.")
    propose_into(path, evidence(secret, source="diary.txt"))
    assert b"Zanzibar" in path.read_bytes()
    propose_into(path, evidence(("yeet.v", *secret[1:]), source="diary.txt", max_examples=0))
    assert b"Zanzibar" not in path.read_bytes() and b"diary" not in path.read_bytes()
    assert len(files.read(path).proposals) == 2


def test_a_run_that_finds_nothing_leaves_a_file_to_add_to(path, evidence, uses):
    assert propose_into(path, evidence()).added == 0
    assert propose_into(path, evidence(*uses("snarf.v", "Ingestion", 1))).added == 1


def test_a_file_of_another_kind_is_not_overwritten(path, evidence):
    path.write_text('{"text": "My corpus."}\n')
    with pytest.raises(InputError, match="lu"):
        propose_into(path, evidence())
    assert "My corpus" in path.read_text()


def test_vectors_of_the_first_format_stay_with_their_scorer(tmp_path, evidence, uses):
    """It told scorers apart by their calibration, and not by their files."""
    path = tmp_path / "old.jsonl"
    words = [use for lu in ("vlog.v", "retweet.v") for use in uses(lu, "Contacting", 2, 0.9)]
    propose_into(path, evidence(*words))
    later = evidence(*uses("subtweet.v", "Contacting", 2, 0.9), identity=12345)
    [draft] = propose_into(path, later).file.frames
    assert len(draft.members) == 3
