import random
from dataclasses import replace

import pytest

from fnexpand.proposals.decisions import edits
from fnexpand.proposals.decisions.opinions import is_disputed
from fnexpand.proposals.merging.merge import merge
from fnexpand.proposals.propose import extended
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files


@pytest.fixture
def reviewed(file, ids, frames):
    """The file after one reviewer's choices, which are frames or None for a rejection."""

    def review(by, start=file, **choices):
        for word, frame in choices.items():
            key = next(key for lu, key in ids.items() if lu.startswith(f"{word}."))
            if frame:
                start = edits.take_frame(start, key, frame, frames, by)
            else:
                start = edits.decide(start, key, "reject", by)
        return start

    return review


@pytest.fixture
def merged(frames):
    return lambda *some: merge({f"{n}.jsonl": f for n, f in enumerate(some)}, frames).file


def views(proposal):
    return [(o["by"], o["decision"], o["frame"]) for o in proposal.opinions]


def test_the_command_leaves_disputes_undecided_and_gives_kappa(tmp_path, run_command, reviewed):
    both = {"snarf": "Ingestion", "retweet": None}
    ann = reviewed("Ann", **both, yeet="Theft", qubit="Quantity", subtweet="Contacting")
    files.write(a := tmp_path / "a.jsonl", ann)
    files.write(b := tmp_path / "b.csv", reviewed("Bo", **both, yeet="Placing", qubit=None))
    for _ in range(2):
        printed = run_command("merge", a, b, "-o", out := tmp_path / "all.csv").stdout
    # By chance they would agree on Ingestion 1/4 × 1/4 of the time, and on rejecting 1/4 × 2/4.
    assert "6 proposals; 3 decided, 2 disputed" in printed
    assert f"agreement 50.0% (2 of the 4 decided in both), Cohen's kappa {5 / 13:.2f}" in printed
    words = {p.lu: p for p in files.read(out).proposals}
    assert [p.count for p in words.values()] == [6, 5, 4, 3, 2, 1]
    snarf, yeet, qubit = words["snarf.v"], words["yeet.v"], words["qubit.n"]
    assert (snarf.decided_by, views(snarf)) == ("Ann", [("Bo", "accept", "Ingestion")])
    assert (yeet.decision, yeet.frame, yeet.decided_by) == ("", "Cause_motion", "")
    assert views(yeet) == [("Ann", "accept", "Theft"), ("Bo", "accept", "Placing")]
    assert views(qubit) == [("Ann", "accept", "Quantity"), ("Bo", "reject", None)]
    assert (words["subtweet.v"].frame, words["subtweet.v"].opinions) == ("Contacting", ())

    files.write(out, reviewed("Cy", files.read(out), yeet="Sending"))
    before = out.read_bytes()
    assert "Name it among them" in run_command("merge", a, b, "-o", out, status=1).stderr
    assert out.read_bytes() == before
    assert "4 decided, 1 disputed" in run_command("merge", a, b, out, "-o", out).stdout


def test_a_file_merged_with_itself_is_unchanged(reviewed, merged):
    ann = reviewed("Ann", snarf="Theft", retweet="Retweet_subtweet", qubit=None)
    assert merged(ann, ann) == ann


def test_a_dispute_stays_open_until_someone_settles_it(reviewed, merged, ids):
    key, ann, bo = ids["yeet.v"], reviewed("Ann", yeet="Theft"), reviewed("Bo", yeet=None)
    disputed = merged(ann, bo)
    assert merged(disputed, ann) == merged(disputed, disputed) == disputed
    assert is_disputed(merged(disputed, reviewed("Cy", yeet="Theft")).by_id[key])
    later = [replace(p, decided_at="2999-01-01") for p in reviewed("Bo", yeet="Theft").proposals]
    assert merged(disputed, ProposalFile(later)).by_id[key].decision == "accept"


def test_unsigned_decisions_go_under_their_files_names(reviewed, merged, ids):
    yeet = merged(reviewed("", yeet="Theft"), reviewed("", yeet=None)).by_id[ids["yeet.v"]]
    assert views(yeet) == [("0.jsonl", "accept", "Theft"), ("1.jsonl", "reject", None)]


@pytest.mark.parametrize("seed", range(6))
def test_overlapping_corpora_count_each_occurrence_once(evidence, uses, merged, seed):
    rng = random.Random(seed)
    corpus = [
        *uses("snarf.v", "Ingestion", 20),
        *uses("snarf.v", "Theft", 12),
        *uses("yeet.v", "Cause_motion", 4),
    ]
    parts = [rng.sample(corpus, rng.randint(1, 30)) for _ in range(3)]
    file = merged(*(extended(ProposalFile(), evidence(*part)) for part in parts))
    for grown, seen in [(file, set().union(*parts)), (extended(file, evidence(*corpus)), corpus)]:
        for lu in ("snarf.v", "yeet.v"):
            counted = sum(p.count for p in grown.proposals if p.lu == lu)
            assert counted == sum(use[0] == lu for use in seen)


def test_two_corpora_add_their_counts_scores_and_sentences(evidence, uses, merged):
    one = extended(ProposalFile(), evidence(*uses("snarf.v", "Ingestion", 6, 0.1)))
    more = uses("snarf.v", "Ingestion", 2, 0.3, start=6)
    [snarf] = merged(one, extended(ProposalFile(), evidence(*more, source="b.txt"))).proposals
    assert (snarf.count, snarf.anomaly_score, len(snarf.examples)) == (8, 0.15, 5)
    assert {example.source for example in snarf.examples} == {"day.txt", "b.txt"}


def test_two_scorers_answers_for_one_text_are_one_proposal(evidence, uses, merged):
    text = uses("snarf.v", "Ingestion", 4)
    other = [(lu, "Theft", sentence) for lu, _, sentence in text]
    one, two = (extended(ProposalFile(), evidence(*found)) for found in (text, other))
    [snarf] = merged(one, edits.decide(two, two.proposals[0].id, "accept", "Bo")).proposals
    assert (snarf.count, snarf.decision, snarf.frame) == (4, "accept", "Theft")


def test_typed_ids_join_only_the_same_word(make_proposal, merged):
    one, two = (ProposalFile([make_proposal(lu, id="1")]) for lu in ("snarf.v", "scoff.v"))
    assert sorted(p.lu for p in merged(one, two, one).by_id.values()) == ["scoff.v", "snarf.v"]


def test_edits_are_kept_and_those_that_give_way_are_named(reviewed, file, ids, frames):
    snarf, yeet = ids["snarf.v"], ids["yeet.v"]
    ann = edits.redefine(reviewed("Ann", snarf="Ingestion"), yeet, "to hurl")
    bo = edits.redefine(edits.redefine(file, snarf, "to wolf"), yeet, "to toss")
    bo = edits.rename(edits.rename(bo, snarf, "snarf up.v"), yeet, "yeet out.v")
    result = merge({"a": ann, "b": bo}, frames)
    kept = [(p.lu, p.definition) for p in result.file.proposals[:2]]
    assert kept == [("snarf.v", "to wolf"), ("yeet out.v", "to hurl")]
    assert result.notes == [
        "snarf.v was also named snarf up.v.",
        "yeet out.v was also defined: to toss",
    ]


def test_drafts_join_by_name_and_a_dispute_over_one_reopens_it(reviewed, file, ids, frames):
    key = file.frames[0].id

    def accepted(file, parent, by):
        return edits.decide_draft(edits.choose_parent(file, key, parent, frames), key, "accept", by)

    ann = reviewed("Ann", edits.rename_draft(file, key, "Posting", frames), retweet="Posting")
    bo = reviewed("Bo", retweet="Retweet_subtweet")
    ann = accepted(ann, "Contacting", "Ann")
    agreed = merge({"b": bo, "a": ann}, frames).file
    assert [(d.name, d.decided_by, len(d.members)) for d in agreed.frames] == [
        ("Posting", "Ann", 3)
    ]
    assert agreed.final_frame(agreed.by_id[ids["retweet.v"]]) == "Posting"

    differing = merge({"a": ann, "b": accepted(bo, "Sending", "Bo")}, frames)
    assert differing.file.frames[0].decision == ""
    assert "accepted under Contacting by Ann; accepted under Sending by Bo" in differing.notes[0]

    apart = merge({"a": ann, "b": edits.rename_draft(bo, key, "Tweeting", frames)}, frames).file
    assert len({draft.id for draft in apart.frames}) == 2
    assert is_disputed(apart.by_id[ids["retweet.v"]])
