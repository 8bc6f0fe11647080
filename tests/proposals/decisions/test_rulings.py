"""What is exported as accepted is exactly what someone accepted."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from fnexpand import InputError, export
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.decisions.caveats import caveats
from fnexpand.proposals.decisions.drafts import suggested_parents
from fnexpand.proposals.decisions.rulings import moment
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.propose import extended
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.writer.selection import select


class Ledger:
    """Makes random edits, and notes apart from the file who has accepted what where."""

    def __init__(self, file, frames, seed):
        self.file, self.frames, self.rng = file, frames, random.Random(seed)
        self.accepted = {}

    def step(self):
        file, frames, choice = self.file, self.frames, self.rng.choice
        word, by = choice(file.proposals).id, choice(["Ann", "Bo"])
        name, own = choice(["Alpha", "Beta", "Gamma"]), file.draft_of.get(word)
        draft = choice(file.frames) if file.frames else None
        match self.rng.randrange(11) if draft else 0:
            case 0:
                self.file = edits.create_frame(file, name, frames, members=[word])
                self.withdraw([word], own)
            case 1 | 2 | 3:
                frame = choice(["Theft", "Ingestion", draft.name])
                self.file = edits.take_frame(file, word, frame, frames, by)
                self.accepted[word] = (draft.id if frame == draft.name else frame), by
            case 4:
                self.file = edits.decide(file, word, choice(["", "reject"]), by)
                self.accepted.pop(word, None)
            case 5:
                target = choice([None, draft.id])
                self.file = edits.move(file, [word], target)
                self.withdraw([word], own if own and own.id != target else None)
            case 6:
                self.file = edits.take_out(file, [word], draft.id)
                self.withdraw([word], draft)
            case 7:
                self.file = edits.delete_draft(file, draft.id)
                self.withdraw(list(self.accepted), draft)
            case 8:
                self.file = edits.rename_draft(file, draft.id, name, frames)
            case 9:
                file = edits.choose_parent(file, draft.id, "Event", frames)
                self.file = edits.decide_draft(file, draft.id, choice(["accept", "accept", ""]))
            case 10:
                self.file = extended(file, [])

    def withdraw(self, words, draft):
        for word in words:
            if draft and word in self.accepted and self.accepted[word][0] == draft.id:
                del self.accepted[word]

    def due(self):
        names = {d.id: d.name if d.decision == "accept" else None for d in self.file.frames}
        placed = (
            (word, names.get(frame, frame), by) for word, (frame, by) in self.accepted.items()
        )
        return {entry for entry in placed if entry[1]}


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_edits_exports_just_the_acceptances(tmp_path, file, frames, seed):
    ledger, path = Ledger(file, frames, seed), tmp_path / ("p.csv" if seed % 2 else "p.jsonl")
    for number in range(1, 81):
        with suppress(InputError):  # A draft's name may be taken.
            ledger.step()
        files.write(path, ledger.file)
        saved = files.read(path, frames.lexicon)
        assert saved.proposals == list(ledger.file.proposals)
        ledger.file = saved
        accepted = (p for p in saved.proposals if p.decision == "accept")
        placed = {(p.id, saved.final_frame(p), p.decided_by) for p in accepted}
        assert {entry for entry in placed if entry[1]} == ledger.due()
        if number % 40 == 0:
            chosen = select(saved, frames.lexicon, accepted_only=True, earlier_ids={})
            assert {(u.proposal, u.frame, u.decided_by) for u in chosen.units} == ledger.due()


@pytest.mark.parametrize("typed", [None, "Placing"])
def test_clearing_a_decision_gives_the_proposal_as_it_was(tmp_path, file, frames, typed):
    proposals = [replace(p, frame=typed or p.frame) for p in file.proposals]
    file = ProposalFile(proposals, file.frames)
    for key in file.by_id:
        after = edits.take_frame(file, key, "Theft", frames, "Ann")
        files.write(tmp_path / "p.csv", edits.take_frame(after, key, "Sending", frames, "Bo"))
        after = files.read(tmp_path / "p.csv", frames.lexicon)
        assert edits.decide(after, key, "") == file
        assert edits.decide(edits.decide(after, key, "reject"), key, "") == file


def test_a_later_run_keeps_who_decided_and_the_opinions(file, ids, frames, evidence, uses):
    key = ids["snarf.v"]
    opinions = ({"by": "Bo", "decision": "reject", "frame": None, "reason": ""},)
    file = ProposalFile([replace(p, opinions=opinions) for p in file.proposals], file.frames)
    file = edits.take_frame(file, key, "Theft", frames, "Ann")
    was, now = (
        file.by_id[key],
        extended(file, evidence(*uses("snarf.v", "Ingestion", 9))).by_id[key],
    )
    assert (now.count, now.decided_by, now.decided_at) == (9, "Ann", was.decided_at)
    assert now.opinions == opinions


def test_each_acceptance_that_gives_no_unit_of_its_own_has_a_caveat(tmp_path, file, ids, frames):
    file = edits.rename(edits.rename(file, ids["snarf.v"], "eat.v"), ids["qubit.n"], "yeet.v")
    file = edits.create_frame(file, "Empty", frames)
    empty = file.frames[-1].id
    file = edits.decide_draft(edits.choose_parent(file, empty, "Event", frames), empty, "accept")
    words = {
        "Ingestion": [ids["snarf.v"], ids["subtweet.v"]],
        "Theft": [ids["yeet.v"], ids["qubit.n"]],
        "Retweet_subtweet": [ids["retweet.v"]],
    }
    file = edits.accept_undecided(file, words, frames)
    twice = "Exported as one LU: yeet.v is accepted 2 times in Theft."
    assert caveats(file, frames.lexicon) == {
        ids["snarf.v"]: "Not exported: Ingestion already has eat.v.",
        ids["yeet.v"]: twice,
        ids["qubit.n"]: twice,
        ids["retweet.v"]: "Not exported until the draft Retweet_subtweet is accepted.",
        empty: "No word is accepted in Empty, so it may be exported empty.",
    }
    summary = export(file, tmp_path / "out", accepted_only=True)
    assert (summary.accepted, sum(summary.left_out.values())) == (2, 4)
    assert summary.warnings == ("The new frame Empty has no words.",)


def test_the_xml_credits_the_reviewers_and_a_frame_is_not_its_own_parent(
    tmp_path, file, ids, frames, open_export
):
    [draft] = file.frames
    file = edits.choose_parent(file, draft.id, "Contacting", frames)
    file = edits.decide_draft(file, draft.id, "accept", "Bo")
    file = edits.decide(file, ids["retweet.v"], "accept", "Zoë <&>")
    dated = [replace(p, decided_at="2024-03-01T01:30:00+02:00") for p in file.proposals]
    export(ProposalFile(dated, file.frames), tmp_path / "out")
    frame = open_export(tmp_path / "out").frame(draft.name)
    assert frame.cBy == "Bo"
    assert frame.cDate.startswith(f"{moment(file.frames[0].decided_at):%m/%d/%Y %H:%M:%S}")
    accepted, proposed = frame.lexUnit["retweet.v"], frame.lexUnit["subtweet.v"]
    assert (accepted.cBy, accepted.cDate) == ("Zoë <&>", "02/29/2024 23:30:00 UTC Thu")
    assert proposed.cBy == "fnexpand"

    expanded = FrameNames(Lexicon(expansion=tmp_path / "out"))
    with pytest.raises(InputError, match="inherit from itself"):
        edits.choose_parent(file, draft.id, draft.name, expanded)
    near = [{"frame": name, "probability": 0.5} for name in (draft.name, "Theft")]
    file = ProposalFile([replace(p, candidates=near) for p in file.proposals], file.frames)
    assert suggested_parents(file, draft, expanded) == ["Theft"]
