import csv
import io
import json
import random
import re
from dataclasses import replace

import pytest

from fnexpand.errors import InputError
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.propose import propose
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.records import Example

DESIGN = {
    *("lu", "status", "frame", "confidence", "anomaly_score", "candidates", "neighbours", "id"),
    *("definition", "count", "examples", "decision", "predicted_frame", "format_version"),
}
AWKWARD = [*"=+-@'\",;|\t\n\r\\ é𝒳\u2028\x85＝1", "\r\n", "word", "<b>", "=SUM(A1)", "-5"]


def rows_of(path, delimiter=","):
    text = path.read_bytes().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.fixture
def sheet(tmp_path, file):
    """Writes the file, sets cells by word and column, saves it as Excel would, and reads it."""

    def edit(cells=None, *, delimiter=",", rearrange=lambda rows: rows):
        path = tmp_path / "p.csv"
        files.write(path, file)
        header, *rows = rows_of(path)
        for (lu, column), value in (cells or {}).items():
            next(row for row in rows if row[0] == lu)[header.index(column)] = value
        with open(path, "w", encoding="utf-8-sig", newline="") as out:
            csv.writer(out, delimiter=delimiter).writerows(rearrange([header, *rows]))
        return files.read(path)

    return edit


@pytest.mark.parametrize("name", ["p.jsonl", "P.CSV"])
@pytest.mark.parametrize("seed", range(10))
def test_any_text_comes_back_and_none_is_a_formula(tmp_path, file, frames, name, seed):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(AWKWARD, k=rng.randint(1, 12))).strip() or "x"

    file = edits.create_frame(file, "Empty", frames, definition=text())
    file = edits.choose_parent(file, file.frames[-1].id, "Event", frames)
    proposals = [
        replace(
            p,
            definition=text(),
            examples=(Example(f"{text()}\0\ud800", ((0, 1),), text()),),
            decision=rng.choice(["", "accept" if p.frame else "", "reject"]),
            opinions=({"by": text(), "decision": "reject", "frame": None, "reason": text()},),
            extra={"note": text()},
        )
        for p in file.proposals
    ]
    files.write(path := tmp_path / name, ProposalFile(proposals, file.frames))
    back = files.read(path)
    assert back.proposals == proposals and set(back.frames) == set(file.frames)
    if name == "P.CSV":
        cells = [cell for mark in ",;\t" for row in rows_of(path, mark) for cell in row]
        assert not [c for c in cells if c.startswith(tuple("=+-@")) and not re.match(r"-\d+$", c)]


def test_every_line_of_json_is_a_proposal(tmp_path, file, frames):
    file = edits.create_frame(file, "Empty", frames)
    file = ProposalFile([replace(p, definition="a\u2028b") for p in file.proposals], file.frames)
    files.write(path := tmp_path / "p.jsonl", file)
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert len(records) == 6 and all(record.keys() >= DESIGN for record in records)
    assert records[0]["examples"][0].keys() == {"text", "offsets", "source"}
    assert {r["frame"] for r in records if r["status"] == "anomalous"} == {None}


def test_a_csv_starts_with_a_bom_and_its_header(tmp_path, file):
    files.write(path := tmp_path / "p.csv", file)
    assert path.read_bytes().startswith(b"\xef\xbb\xbflu,decision,frame,")
    header, first, *_ = rows_of(path)
    assert set(header) >= DESIGN and "[snarf]" in first[header.index("preview")]


def test_no_cell_is_past_excels_limit(tmp_path, evidence, uses, frames):
    names = [name for name in frames.names if len(name) > 16]
    spread = [{n: 0.9 if not k else 0.001 for k, n in enumerate(names[i:])} for i in range(60)]
    found = evidence(
        *(use for shares in spread for use in uses("snarf.v", shares, 30)),
        *(("yeet.v", "Theft", f"{n} [yeet] {'𝒳' * 500}") for n in range(300)),
        max_examples=300,
    )
    files.write(path := tmp_path / "p.csv", ProposalFile(propose(found)))
    assert max(len(cell.encode("utf-16-le")) for row in rows_of(path) for cell in row) <= 2 * 32767
    assert all(p.examples for p in files.read(path).proposals)


def test_a_sheet_saved_in_another_locale_and_shape_reads_the_same(sheet, file, ids):
    def rearrange(rows):
        header, *body = [row[::-1] for row in rows]
        body = [[re.sub(r"^0\.(\d+)$", r"0,\1", cell) for cell in row] for row in body]
        header = [name.replace("_", " ").title() for name in header]
        blank = [""] * len(header)
        return [["My review", *blank[1:]], blank, header, *body[:2], blank, *body[2:], blank]

    cells = {
        ("snarf.v", "decision"): " ACCEPT",
        ("yeet.v", "decision"): "Rejected",
        ("yeet.v", "confidence"): "90%",
        ("yeet.v", "count"): "5,00",
    }
    expected = edits.decide(edits.decide(file, ids["snarf.v"], "accept"), ids["yeet.v"], "reject")
    unsigned = [replace(proposal, decided_at="") for proposal in expected.proposals]
    assert sheet(cells, delimiter=";", rearrange=rearrange) == ProposalFile(unsigned, file.frames)


@pytest.mark.parametrize("written", ["1234", "1,234", "1.234", "1\u202f234", "1'234", "1.234,00"])
def test_a_count_may_have_separators(sheet, written):
    assert sheet({("snarf.v", "count"): written}).proposals[0].count == 1234


def test_scores_that_a_spreadsheet_took_for_thousands_are_restored(sheet, file):
    assert sheet({("snarf.v", "confidence"): "9.731", ("snarf.v", "anomaly_score"): "512"}) == file


def test_a_sheet_saved_with_tabs_is_still_a_proposal_file(sheet, file, tmp_path):
    sheet(delimiter="\t")
    path = (tmp_path / "p.csv").rename(tmp_path / "p.txt")
    assert files.is_proposal_file(path) and files.read(path) == file


def test_an_accepted_frame_overrides_anomalous(sheet, ids):
    file = sheet({("qubit.n", "frame"): "measure MASS", ("qubit.n", "decision"): "accept"})
    assert file.final_frame(file.by_id[ids["qubit.n"]]) == "Measure_mass"


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("frame", "Ingeston", "no frame 'Ingeston'. The nearest name is Ingestion"),
        ("frame", "Source_path_goal", "non-lexical"),
        ("decision", "maybe", "'maybe' is not a decision"),
        ("lu", "yeet", "no part of speech"),
        ("confidence", "high", "confidence cannot be read"),
        ("examples", "He yeeted it.", "examples cannot be read"),
        ("evidence", '{"groups": [["Theft", 0, 0, {}]]}', "evidence cannot be read"),
        ("format_version", "3", "Upgrade"),
        ("draft_frame", "Theft", "already a frame"),
    ],
)
def test_a_wrong_cell_is_reported_with_its_row(sheet, column, value, message):
    with pytest.raises(InputError, match=rf"p\.csv, row 4: .*{message}"):
        sheet({("yeet.v", column): value}, rearrange=lambda rows: [["Title"], *rows])


def test_all_unknown_frames_are_reported_together(sheet):
    with pytest.raises(InputError, match=r"row 2: .*Theft\.\n.*row 3: .*Placing\."):
        sheet({("snarf.v", "frame"): "Thefft", ("yeet.v", "frame"): "Placeing"})


def test_a_copied_row_becomes_a_proposal_of_its_own(sheet, ids):
    file = sheet(rearrange=lambda rows: [*rows, [*rows[1][:2], "Theft", *rows[1][3:]]])
    assert len(file.by_id) == 7 and file.by_id[ids["snarf.v"]].frame == "Ingestion"
    assert (file.proposals[-1].frame, file.proposals[-1].evidence) == ("Theft", {})


@pytest.mark.parametrize(
    ("first", "second"),
    [(["accept", "Theft"], ["reject", "Ingestion"]), (["accept", "Theft"], ["accept", "Placing"])],
)
def test_two_decisions_under_one_id_are_refused(sheet, first, second):
    def repeat(rows):
        return [rows[0], *([rows[1][0], *cells, *rows[1][3:]] for cells in (first, second))]

    with pytest.raises(InputError, match=r"row 3: snarf\.v has the id of row 2.*fnexpand merge"):
        sheet(rearrange=repeat)


class TestASheetWithDecisions:
    @pytest.fixture
    def file(self, file, frames):
        snarf, _, retweet, *_ = file.by_id
        return edits.decide(edits.decide(file, snarf, "accept", "Ann"), retweet, "accept", "Ann")

    def test_nobody_is_credited_with_what_another_typed(self, sheet):
        assert sheet({("snarf.v", "frame"): "INGESTION"}).proposals[0].decided_by == "Ann"
        assert sheet({("snarf.v", "frame"): "Theft"}).proposals[0].decided_by == ""
        signed = {("snarf.v", "decision"): "reject", ("snarf.v", "decided_by"): "Bo"}
        assert sheet(signed).proposals[0].decided_by == "Bo"

    def test_a_move_changes_no_acceptance_into_another(self, sheet):
        cells = {(lu, "draft_frame"): "Mine" for lu in ("snarf.v", "yeet.v", "retweet.v")}
        moved = sheet(cells | {("yeet.v", "decision"): "accept"}).proposals[:3]
        decisions = [(p.decision, p.frame) for p in moved]
        assert decisions == [("accept", "Ingestion"), ("accept", "Mine"), ("", None)]


def test_a_read_only_file_is_not_replaced(tmp_path, file):
    files.write(path := tmp_path / "p.jsonl", file)
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        files.write(path, ProposalFile())
    assert files.read(path) == file


def test_a_copied_row_without_its_id_does_not_count_twice(sheet):
    def copy(rows):
        row = [*rows[1][:2], "Theft", *rows[1][3:]]
        row[rows[0].index("id")] = ""
        return [*rows, row]

    assert sheet(rearrange=copy).proposals[-1].evidence == {}


def test_a_new_name_for_all_members_renames_their_draft(sheet, file):
    (old,) = file.frames
    (new,) = sheet({(file.by_id[m].lu, "draft_frame"): "Posting" for m in old.members}).frames
    assert (new.id, new.name, set(new.members)) == (old.id, "Posting", set(old.members))


def test_a_frame_without_members_survives_a_deleted_row(tmp_path, file, frames):
    files.write(path := tmp_path / "p.jsonl", edits.create_frame(file, "Empty", frames))
    path.write_bytes(path.read_bytes().partition(b"\n")[2])
    assert "Empty" in [draft.name for draft in files.read(path).frames]


def test_members_move_in_the_draft_frame_column(sheet, file, ids):
    name = file.frames[0].name
    moved = sheet(
        {
            ("yeet.v", "draft_frame"): name.upper(),
            ("subtweet.v", "draft_frame"): "",
            ("qubit.n", "draft_frame"): "quantum units",
        }
    )
    assert {d.name: set(d.members) for d in moved.frames if d.edited} == {
        name: {ids["retweet.v"], ids["livestream.v"], ids["yeet.v"]},
        "Quantum_units": {ids["qubit.n"]},
    }
    assert moved.by_id[ids["yeet.v"]].frame is None


def test_proposals_are_told_from_texts(tmp_path, file):
    files.write(tmp_path / "p.jsonl", file)
    files.write(tmp_path / "p.csv", file)
    (tmp_path / "texts.jsonl").write_text('{"text": "He snarfed it."}\n')
    (tmp_path / "text.txt").write_text("lu,frame\n")
    found = {path.name for path in tmp_path.iterdir() if files.is_proposal_file(path)}
    assert found == {"p.jsonl", "p.csv"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.ods", None, r"\.jsonl, \.csv or \.xlsx"),
        ("absent/p.csv", None, "does not exist"),
        ("p.csv", "lu,frame\ncafé.n,\n".encode("cp1252"), "CSV UTF-8"),
        ("p.jsonl", b'{"lu": "nom.v", "frame": null}\n{"lu": "ye', "line 2: This is not a JSON"),
    ],
)
def test_a_bad_destination_is_refused(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        files.check_destination(tmp_path / name)
