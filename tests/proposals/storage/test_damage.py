"""Proposal files that are cut off, odd or large."""

import csv
import hashlib
import json

import pytest

from fnexpand.documents.tables import parse_table
from fnexpand.errors import InputError
from fnexpand.proposals.records import ProposalFile, proposal_id
from fnexpand.proposals.storage import files


@pytest.fixture
def sheet(tmp_path, make_proposal):
    proposals = [make_proposal(), make_proposal("scoff.v", definition="eat; gobble")]
    files.write(tmp_path / "p.csv", ProposalFile(proposals))
    return tmp_path / "p.csv"


def test_a_sheet_that_stops_anywhere_in_its_last_row_is_refused(sheet):
    *lines, last = sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    for end in range(1, last.rindex(",") + 2):
        with pytest.raises(InputError, match=r"cut off"):
            parse_table([*lines, last[:end]], "p.csv", required=["lu"], last="evidence")
    for end in range(last.rindex(",") + 1, len(last) - 1):
        sheet.write_text("".join([*lines, last[:end]]))
        with pytest.raises(InputError, match="row 3"):
            files.read(sheet)


def test_a_whole_last_row_needs_no_line_break(sheet):
    whole = sheet.read_text()
    typed = whole + "nosh.v,accept,Ingestion"
    padding = "," * (whole.splitlines()[0].count(",") - 2)
    for text, count in [(whole.rstrip(), 2), (typed + "\n", 3), (typed + padding, 3)]:
        sheet.write_text(text)
        assert len(files.read(sheet).proposals) == count


def test_a_cell_with_a_semicolon_is_quoted(sheet):
    assert ',"eat; gobble",' in sheet.read_text()
    assert list(csv.reader(sheet.read_text().splitlines()))[2][3] == "eat; gobble"


@pytest.mark.parametrize("number", ["1e999", "-1e999", "NaN"])
def test_an_offset_that_is_no_number_is_named(tmp_path, number):
    example = f'{{"text": "He snarfed.", "offsets": [[3, {number}]]}}'
    path = tmp_path / "p.jsonl"
    path.write_text(f'{{"lu": "snarf.v", "frame": null, "examples": [{example}]}}')
    with pytest.raises(InputError, match="line 1: The field examples cannot be read"):
        files.read(path)


def test_each_record_without_an_id_costs_one_hash(tmp_path, monkeypatch):
    expected = []
    for _ in range(50):
        expected.append(proposal_id("snarf.v", None, expected))
    (tmp_path / "p.jsonl").write_text((json.dumps({"lu": "snarf.v", "frame": None}) + "\n") * 50)
    sha256, hashed = hashlib.sha256, []
    monkeypatch.setattr(hashlib, "sha256", lambda key: hashed.append(key) or sha256(key))
    assert list(files.read(tmp_path / "p.jsonl").by_id) == expected
    assert len(hashed) == 50
