"""A field's lexicon over two rounds, and what it covers."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from fnexpand.corpus.coverage import CLASSES, summarise
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files

FIRST = """\
The bank cut its interest rate to help the shareholders.
The debtor feared that the interest rate would rise.
No debtor likes high taxes, or the interest rates of today.
"""
SECOND = "A debtor asked the shareholders about the interest rate and the dividend."


def by_name(path, lexicon=None):
    return {proposal.lu: proposal for proposal in files.read(path, lexicon).proposals}


@pytest.fixture(scope="module")
def field(tmp_path_factory, run_command):
    """A first round, which accepts two words in a new frame and rejects one."""
    folder = tmp_path_factory.mktemp("field")
    (folder / "first.txt").write_text(FIRST)
    (folder / "second.txt").write_text(SECOND)
    (folder / "frames.yaml").write_text("- {name: Owing, definition: One owes money.}")
    flags = ("--multiwords", "--rank", "keyness")
    run_command("propose", folder / "first.txt", "-o", folder / "p.csv", *flags)
    accept = {"decision": "accept", "frame": "Owing"}
    edits = {"debtor.n": accept, "interest rate.n": accept, "shareholder.n": {"decision": "reject"}}
    reviewed = [replace(p, **edits.get(lu, {})) for lu, p in by_name(folder / "p.csv").items()]
    files.write(folder / "reviewed.csv", ProposalFile(reviewed))
    flags = ("--frames", folder / "frames.yaml", "--accepted-only")
    run_command("export", folder / "reviewed.csv", "-o", folder / "out", *flags)
    return folder


def test_a_recurring_term_is_proposed_first(field):
    proposals = files.read(field / "p.csv").proposals
    assert (proposals[0].lu, proposals[0].count) == ("interest rate.n", 3)
    assert [p.keyness for p in proposals] == sorted((p.keyness for p in proposals), reverse=True)


def test_an_accepted_word_goes_on_counting_each_occurrence_once(field, run_command):
    lexicon, texts = Lexicon(expansion=field / "out"), (field / "first.txt", field / "second.txt")
    before = by_name(field / "reviewed.csv", lexicon)
    for _ in range(2):
        run_command("propose", *texts, "-o", field / "reviewed.csv", "--expansion", field / "out")
        proposals = files.read(field / "reviewed.csv", lexicon).proposals
        for name in ("debtor.n", "interest rate.n"):
            (word,) = (p for p in proposals if p.lu == name)
            assert (word.count, word.frame) == (before[name].count + 1, "Owing")
            assert SECOND in [example.text for example in word.examples]


def test_a_new_file_asks_only_about_what_is_undecided(field, run_command):
    run_command(
        "propose", field / "second.txt", "-o", field / "q.csv", "--expansion", field / "out"
    )
    assert list(by_name(field / "q.csv", Lexicon(expansion=field / "out"))) == ["dividend.n"]


def test_each_word_is_counted_in_one_class(field):
    tagged = [
        {"lu": lu, "status": status, "frame": frame}
        for lu, status, frame in [
            ("bank.n", "known", "Businesses"),
            *[("bank.n", "assigned", "Money")] * 2,
            ("bond.n", "anomalous", None),
            ("debtor.n", "known", "Owing"),
            *[("snarf.v", "assigned", "Ingestion")] * 3,
            ("snarf.v", "anomalous", None),
        ]
    ]
    records = summarise(tagged, Lexicon(expansion=field / "out"), ["n", "v", "a"])
    counts = {(r["pos"], r["unit"]): [r[key] for key in ("total", *CLASSES)] for r in records}
    assert counts["all", "token"] == [9, 1, 1, 3, 3, 1]
    assert counts["all", "type"] == [4, 1, 1, 1, 1, 0]
    assert counts["v", "token"] == [4, 0, 0, 0, 3, 1]
    assert counts["a", "type"] == [0] * 6
    assert records[0]["gaps"][:2] == [
        {"lu": "snarf.v", "count": 4, "class": "assigned"},
        {"lu": "bank.n", "count": 2, "class": "doubtful"},
    ]


def test_coverage_shows_what_an_expansion_adds(field, run_command):
    text = field / "<b>.txt"
    text.write_text(SECOND)
    command = ("coverage", text, "--expansion", field / "out")
    lines = run_command(*command, "--format", "jsonl").stdout.splitlines()
    tokens = json.loads(lines[0])
    assert (len(lines), tokens["total"]) == (10, 5)
    assert tokens["expansion"] > 0
    assert tokens["assigned"] + tokens["anomalous"] == 2
    assert "dividend.n 1" in run_command(*command).stdout
    page = run_command(*command, "--format", "html").stdout
    assert "<b>" not in page
    chart = ElementTree.fromstring(page[page.index("<svg") : page.index("</svg>") + 6])
    share = f"Added by expansions: {tokens['expansion'] / 5:.1%}"
    assert share in [title.text for title in chart.iterfind(".//{*}title")]
