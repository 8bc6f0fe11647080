"""The guide, followed from top to bottom."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from fnexpand.lexicon.locate import nltk_corpus

GUIDE = (Path(__file__).resolve().parents[1] / "docs/guide.md").read_text(encoding="utf-8")
STEP = re.compile(
    r"^```(?P<language>python|yaml)\n(?P<code>(?s:.*?))```"
    r"|^\$ fnexpand (?P<command>.*)\n(?P<shown>\S+)"
    r"|^\| (?P<words>.*) \| (?P<decision>accept|reject) \| ?(?P<frame>\w*) \|$",
    re.MULTILINE,
)


def rows_of(sheet):
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def type_in(sheet, words, **cells):
    rows = rows_of(sheet)
    for word in words:
        (row, *_) = (row for row in rows if row["lu"] == word)
        row.update({name: value for name, value in cells.items() if value})
    with open(sheet, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.skipif(not nltk_corpus("reuters"), reason="NLTK's reuters is not downloaded")
def test_the_guide_ends_in_a_framenet_that_covers_more(
    tmp_path, monkeypatch, run_command, open_export
):
    monkeypatch.chdir(tmp_path)
    sheets, printed, decided = [], [], {}
    for step in STEP.finditer(GUIDE):
        if step["language"] == "python":
            exec(step["code"], {})
        elif step["language"]:
            Path("frames.yaml").write_text(step["code"], encoding="utf-8")
        elif step["command"]:
            printed.append(run_command(*shlex.split(step["command"])).stdout)
            assert printed[-1].startswith(step["shown"])
            sheets += re.findall(r"-o (\S+\.csv)", step["command"])
        else:
            words = step["words"].split(", ")
            type_in(sheets[-1], words, decision=step["decision"], frame=step["frame"])
            decided |= dict.fromkeys(words, (sheets[-1], step["frame"]))

    fn = open_export(tmp_path / "finance")
    accepted = {word: frame for word, (_, frame) in decided.items() if frame}
    assert {lu.name: lu.frame.name for lu in fn.lus()} == accepted
    assert list(fn.frame("Indebtedness").FE) == ["Debtor", "Creditor", "Amount"]
    (relation,) = fn.frame_relations("Interest_charge")
    assert [pair.superFE.name for pair in relation.feRelations] == ["Creditor", "Amount"]

    first, second = map(rows_of, sheets)
    assert first[0]["lu"] == "interest rate.n"
    assert not {row["lu"] for row in second} & {
        w for w, (s, _) in decided.items() if s == sheets[0]
    }
    assert any("Interest_charge" in row["candidates"] for row in second)

    shares = (re.search(r"n +token +\S+ +(\S+)% +(\S+)%", text).groups() for text in printed[-2:])
    (before, nothing), (after, added) = (map(float, pair) for pair in shares)
    assert nothing == 0
    assert after + added > before
