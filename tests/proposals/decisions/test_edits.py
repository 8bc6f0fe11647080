import pytest

from fnexpand.errors import InputError
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.decisions.drafts import suggested_parents


def exported(file):
    frames = {p.lu: file.final_frame(p) for p in file.proposals}
    return {lu: frame for lu, frame in frames.items() if frame}


def test_taking_a_frame_accepts_it_and_clearing_leaves_no_trace(file, ids, frames):
    after = edits.take_frame(file, ids["retweet.v"], "text creation", frames)
    assert exported(after)["retweet.v"] == "Text_creation"
    assert edits.decide(after, ids["retweet.v"], "") == file


def test_an_accepted_draft_takes_its_members_along(file, ids, frames):
    draft = file.frames[0].id
    file = edits.take_frame(file, ids["yeet.v"], file.frames[0].name, frames)
    file = edits.rename_draft(file, draft, "social posting", frames)
    file = edits.move(file, [ids["livestream.v"]], None)
    file = edits.decide(file, ids["subtweet.v"], "reject")
    file = edits.choose_parent(file, draft, "Contacting", frames)
    assert exported(file) == {"snarf.v": "Ingestion"}
    assert exported(edits.decide_draft(file, draft, "accept")) == {
        "snarf.v": "Ingestion",
        "yeet.v": "Social_posting",
        "retweet.v": "Social_posting",
    }
    assert exported(edits.delete_draft(file, draft))["yeet.v"] == "Cause_motion"


def test_a_frame_of_ones_own_takes_members_from_other_drafts(file, ids, frames):
    members = [ids["retweet.v"], ids["qubit.n"]]
    file = edits.create_frame(file, "Mine", frames, members=members)
    old, new = edits.choose_parent(file, file.frames[-1].id, "event", frames).frames
    assert new.members == tuple(members) and ids["retweet.v"] not in old.members
    assert new.parents == ("Event",) and file.frames[-1].parents == ()
    assert {"Quantity", "Contacting"} < set(suggested_parents(file, new, frames))
    fewer = edits.move(file, [ids["qubit.n"]], None)
    assert "Quantity" not in suggested_parents(fewer, fewer.frames[-1], frames)


def test_names_and_definitions_are_tidied(file, ids):
    file = edits.rename(file, ids["yeet.v"], " yeet  out.V ")
    proposal = edits.redefine(file, ids["yeet.v"], "throw\n hard").by_id[ids["yeet.v"]]
    assert (proposal.lu, proposal.definition) == ("yeet out.v", "throw hard")


def test_bad_input_is_refused(file, ids, frames):
    file = edits.create_frame(file, "Orphan", frames)
    word, draft, orphan = ids["yeet.v"], *(draft.id for draft in file.frames)
    for edit, arguments, message in [
        (edits.decide, (word, "perhaps"), "not a decision"),
        (edits.take_frame, (word, "Theff", frames), "nearest name is Theft"),
        (edits.take_frame, (word, "Source_path_goal", frames), "non-lexical"),
        (edits.rename, (word, "yeet"), "part of speech"),
        (edits.redefine, (word, "x" * 10_001), "limit"),
        (edits.move, ([word], "absent"), "no draft frame"),
        (edits.rename_draft, (draft, "ORPHAN", frames), "already a frame"),
        (edits.rename_draft, (draft, "theft", frames), "already a frame"),
        (edits.create_frame, ("../up", frames), "cannot name a frame"),
        (edits.choose_parent, (draft, "Evnt", frames), "nearest name is Event"),
        (edits.decide_draft, (orphan, "accept"), "needs a parent"),
    ]:
        with pytest.raises(InputError, match=message):
            edit(file, *arguments)
