"""The files in `version_1` were written by fnexpand 0.1."""

import json
from pathlib import Path

import pytest

from fnexpand import export
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.storage import files

OLD = Path(__file__).parent / "version_1"


@pytest.mark.parametrize("name", ["reviewed.jsonl", "reviewed.csv"])
def test_version_1_opens_with_its_decisions(tmp_path, open_export, name):
    file = files.read(OLD / name)
    assert len(file.proposals) == 8
    assert {p.lu: (p.decision, p.frame) for p in file.proposals if p.decision} == {
        "pastrami.n": ("accept", "Food"),
        "snarf.v": ("accept", "Theft"),
        "turtle.n": ("accept", "Reptiles"),
        "modem.n": ("reject", None),
    }
    files.write(tmp_path / name, file)
    assert files.read(tmp_path / name) == file

    export(OLD / name, tmp_path / "out")
    reptiles = open_export(tmp_path / "out").frame("Reptiles")
    statuses = {name: lu.status for name, lu in reptiles.lexUnit.items()}
    assert statuses == {"turtle.n": "Accepted", "tortoise.n": "Proposed"}
    assert reptiles.frameRelations[0].Parent.name == "Animals"

    draft = next(draft for draft in file.frames if draft.name == "Reptiles")
    turtle = next(p for p in edits.delete_draft(file, draft.id).proposals if p.lu == "turtle.n")
    assert (turtle.decision, turtle.frame) == ("", "Clothing")


def test_a_users_own_field_outlives_ours_of_its_name(tmp_path):
    record = json.loads((OLD / "reviewed.jsonl").read_text("utf-8").splitlines()[0])
    (tmp_path / "p.jsonl").write_text(json.dumps(record | {"opinions": "Bo is unsure"}))
    [proposal] = files.read(tmp_path / "p.jsonl").proposals
    assert (proposal.opinions, proposal.extra) == ((), {"my_opinions": "Bo is unsure"})
