import json

import pytest

from fnexpand.evaluation.real import scores
from fnexpand.files import resource
from fnexpand.records import Entry
from fnexpand.training.occurrences import Occurrence


def records(run_command, path):
    lines = run_command("evaluate", "real", "--from", path, "--format", "jsonl").stdout.splitlines()
    return {record["condition"]: record for record in map(json.loads, lines)}


def test_the_shipped_scorer_has_not_collapsed(run_command, tmp_path):
    unseen, known = (
        resource(f"occurrences/test_{kind}.tsv").read_text().splitlines()
        for kind in ("unseen", "known")
    )
    (tmp_path / "some.tsv").write_text("\n".join([*unseen[:251], *known[1:151]]))
    found = records(run_command, tmp_path / "some.tsv")
    assert min(found["unseen"][name] for name in ("placed", "precision", "auroc")) > 0.68
    assert 0.45 < found["labels hidden"]["placed"] < found["unseen"]["placed"]
    assert found["known"]["right"] > 0.75


def test_the_measures_of_four_items():
    def pair(answers, status, frame, anomaly):
        record = {"status": status, "frame": frame if status == "assigned" else None}
        record |= {"candidates": [{"frame": frame}], "confidence": 1 - anomaly}
        return Occurrence(Entry("x.n"), answers, 1), record | {"anomaly_score": anomaly}

    found = scores(
        [
            pair(("Gizmo", "Food"), "assigned", "Food", 0.1),
            pair(("Food",), "anomalous", "Food", 0.6),
            pair(("junk",), "assigned", "Food", 0.3),
            (Occurrence(Entry("y.n"), ("Food",), 1), None),
        ]
    )
    expected = {"tagged": 3, "top1": 2 / 3, "placed": 1 / 3, "precision": 0.5, "auroc": 0.5}
    expected |= {"coverage90": 1 / 3, "junk": 1 / 3, "ece": (0.1 + 0.6 + 0.7) / 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_a_table_as_a_spreadsheet_saves_it(run_command, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("My words\n\nLU;Frame;Sentence\npastrami.n;food;We ate some [pastrami].\n;;\n")
    assert records(run_command, path)["unseen"]["placed"] == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("parka.n,Clothes,A [parka].", "row 2: FrameNet has no frame Clothes"),
        ("parka.n,,A [parka].", "row 2: Give its frame"),
        ("parka.n,Clothing,A coat.", "row 2: The example"),
        ("", "has no items"),
    ],
)
def test_a_bad_row_is_named(run_command, tmp_path, row, message):
    (tmp_path / "words.csv").write_text(f"lu,frame,sentence\n{row}\n")
    arguments = "evaluate", "real", "--from", tmp_path / "words.csv"
    assert message in run_command(*arguments, status=1).output
