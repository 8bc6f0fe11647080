import csv
from importlib.resources import files as package_files

import pytest
from click.testing import CliRunner

from fnexpand.cli import main
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files

SAMPLE = package_files("fnexpand_resources") / "sample.txt"


def run(*arguments, **options):
    arguments = ["export", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


@pytest.fixture(autouse=True)
def proposals(tmp_path, monkeypatch, make_proposal):
    monkeypatch.chdir(tmp_path)
    file = ProposalFile(
        [make_proposal(decision="accept"), make_proposal("sauté.n"), make_proposal("yeet.v", None)]
    )
    for name in ("p.jsonl", "p.csv"):
        files.write(name, file)


def test_the_sample_text_exports(tmp_path, open_export):
    result = run(SAMPLE, "-o", "out", "--anomaly-recall", 0)
    assert result.exit_code == 0, result.output
    fn = open_export(tmp_path / "out")
    assert f"proposed LUs: {len(fn.lus())}" in result.stdout
    for name, written in {"^snarf": "snarfed", "^doomscroll": "doomscrolling"}.items():
        (sentence,) = fn.exemplars(name)
        assert [sentence.text[start:end] for start, end in sentence.Target] == [written]


def test_the_text_can_be_kept_out(tmp_path, open_export):
    flags = ("--anomaly-recall", 0, "--max-examples", 0)
    assert run("-", "-o", "out", *flags, input="Quentin snarfed the cake.").exit_code == 0
    assert open_export(tmp_path / "out").lus("snarf")
    written = filter(lambda path: path.is_file(), (tmp_path / "out").rglob("*"))
    assert not any(b"Quentin" in path.read_bytes() for path in written)


@pytest.mark.parametrize("name", ["p.jsonl", "p.csv"])
def test_a_proposal_file_exports(tmp_path, open_export, name):
    assert run(name, "-o", "out").stdout.splitlines() == [
        "Exported to out (proposed LUs: 1, accepted LUs: 1).",
        "Left out, and listed in out/proposals.csv (anomalous: 1).",
    ]
    first = open_export(tmp_path / "out").lu_ids_and_names()
    assert run("out/proposals.csv", "-o", "out", "--force", "--accepted-only").exit_code == 0
    ((number, lu),) = open_export(tmp_path / "out").lu_ids_and_names().items()
    assert lu == first[number] == "snarf.v"


def test_a_spreadsheets_decision_overrides_anomalous(tmp_path, open_export):
    with open("p.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    rows[2] |= {"frame": "cause motion", "decision": "Accept"}
    with open("p.csv", "w", encoding="cp1252", newline="") as file:
        sheet = csv.DictWriter(file, rows[0], delimiter=";")
        sheet.writeheader()
        sheet.writerows(rows)
    assert run("p.csv", "-o", "out", "--encoding", "cp1252").exit_code == 0
    assert {(lu.name, lu.frame.name, lu.status) for lu in open_export(tmp_path / "out").lus()} == {
        ("snarf.v", "Ingestion", "Accepted"),
        ("sauté.n", "Ingestion", "Proposed"),
        ("yeet.v", "Cause_motion", "Accepted"),
    }


def test_merged_holds_the_release_too(tmp_path, small_release, open_export):
    assert run("p.jsonl", "-o", "out", "--merged", "--framenet", small_release).exit_code == 0
    assert len(open_export(tmp_path / "out").lus()) == 4 + 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt", "-o", "out"], "absent.txt"),
        (["absent.txt", "-o", "p.csv"], "p.csv is a file"),
        (["p.csv", "-o", "."], "working folder"),
        (["p.csv", "-o", "p.jsonl/out"], "p.jsonl"),
        (["p.csv", SAMPLE, "-o", "out"], "proposal files alone"),
        (["p.csv", "-o", "out", "--min-count", "2"], "--min-count is for texts"),
        ([SAMPLE, "-o", "out", "--accepted-only"], "needs a proposal file"),
        (["p.csv", "-o", "out", "--fulltext"], "export p.csv corpus/ --fulltext"),
        (["p.csv", "-o", "out", "--model", "fast"], "with --elements"),
        (["p.csv", "absent.txt", "-o", "out", "--fulltext"], "absent.txt"),
    ],
)
def test_a_mistake_is_one_message_and_writes_nothing(tmp_path, arguments, message):
    result = run(*arguments)
    assert result.exit_code > 0
    assert message in result.stderr.splitlines()[-1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p.csv", "p.jsonl"]


def test_several_files_are_merged_first(tmp_path, make_proposal, open_export):
    others = [make_proposal(decision="reject"), make_proposal("scoff.v", decision="accept")]
    files.write("q.csv", ProposalFile(others))
    result = run("p.jsonl", "q.csv", "-o", "out", "--accepted-only")
    assert "snarf.v is disputed" in result.stderr
    assert [lu.name for lu in open_export(tmp_path / "out").lus()] == ["scoff.v"]


def test_each_sheet_may_name_a_frame_of_the_users_own(tmp_path, open_export):
    (tmp_path / "frames.yaml").write_text("- {name: Vaping, elements: [Vaper]}")
    for word in ("vape", "juul"):
        (tmp_path / f"{word}.csv").write_text(f"lu,frame,decision\n{word}.v,vaping,accept\n")
    assert run("vape.csv", "juul.csv", "-o", "out", "--frames", "frames.yaml").exit_code == 0
    frame = open_export(tmp_path / "out").frame("Vaping")
    assert (sorted(frame.lexUnit), list(frame.FE)) == (["juul.v", "vape.v"], ["Vaper"])


def test_a_proposal_file_and_its_texts_give_labelled_full_text(tmp_path, open_export):
    (tmp_path / "t.txt").write_text("She devoured a pie. Then she gave a cake to him.")
    flags = ("--fulltext", "--include-known", "--elements", "--pos", "v", "--accepted-only")
    result = run("p.jsonl", "t.txt", "-o", "out", *flags)
    assert "accepted LUs: 1, documents: 1, targets: 2" in result.stdout
    marked = {a.LU.name: a for a in open_export(tmp_path / "out").annotations()}
    assert marked["snarf.v"].GF == [(0, 2, "Ext"), (11, 19, "Obj")]
    assert marked["devour.v"].FE[0] == [(0, 3, "Ingestor"), (13, 18, "Ingestibles")]
