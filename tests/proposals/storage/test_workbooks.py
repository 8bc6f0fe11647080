import csv
import gzip
from dataclasses import replace

import openpyxl
import pytest

from fnexpand.english.glossary import read_entries
from fnexpand.errors import InputError
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files


def save(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("text", ["=1+1", "#N/A", "007", "a\r\nb\x1b é𝒳", 'say "so", twice;'])
def test_a_workbook_gives_back_what_was_written_and_has_no_formula(tmp_path, file, text):
    first, *rest = file.proposals
    file = ProposalFile([replace(first, extra={"note": text}), *rest], file.frames)
    for name in ("p.xlsx", "p.csv"):
        files.write(tmp_path / name, file)
    assert files.read(tmp_path / "p.xlsx") == files.read(tmp_path / "p.csv")
    sheet = openpyxl.load_workbook(tmp_path / "p.xlsx").active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s", "n"}


def test_a_sheet_that_excel_saved_beside_others_is_read_but_not_written(tmp_path, file):
    files.write(tmp_path / "p.csv", file)
    rows = list(csv.reader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()))
    path = save(tmp_path / "P.XLSX", notes=[["Mine"]], table=[["A title\nin two lines"], [], *rows])
    assert files.is_proposal_file(path)
    assert files.read(path) == files.read(tmp_path / "p.csv")
    before = path.read_bytes()
    for change in (files.check_destination, lambda path: files.write(path, file)):
        with pytest.raises(InputError, match="several sheets, which writing to it would lose"):
            change(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["p.csv", "p.jsonl", "p.xlsx"])
def test_a_proposal_file_is_read_under_gzip(tmp_path, file, name):
    files.write(tmp_path / name, file)
    (packed := tmp_path / f"{name}.gz").write_bytes(gzip.compress((tmp_path / name).read_bytes()))
    assert files.is_proposal_file(packed)
    assert files.read(packed) == files.read(tmp_path / name)


def test_a_glossary_may_be_a_workbook(tmp_path):
    rows = [[], [None, " LU ", "Definition"], [None, "snarf.v", "eat; gobble", "a note"], []]
    entries = read_entries(save(tmp_path / "a.xlsx", terms=[*rows, [None, "yeet.v", 2.0]]))
    assert [(e.lu, e.definition) for e in entries] == [("snarf.v", "eat; gobble"), ("yeet.v", "2")]
    with pytest.raises(InputError, match="row 5"):
        read_entries(save(tmp_path / "a.xlsx", terms=[*rows, [None, "yeet.x"]]))
    with pytest.raises(InputError, match="on several sheets: old, new"):
        read_entries(save(tmp_path / "a.xlsx", old=rows, new=rows))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.xlsx", b"PK\3\4" + bytes(99), "is damaged"), ("a.csv", b"%PDF-1.7", "is a PDF")],
)
def test_another_kind_of_file_is_no_table(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_entries(tmp_path / name)
