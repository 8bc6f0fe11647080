import json

import pytest
from click.testing import CliRunner

from fnexpand import export
from fnexpand.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["assign", *map(str, arguments)], catch_exceptions=False)


def records(*arguments):
    result = run(*arguments, "--format", "jsonl")
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_an_entry_gives_one_record():
    (record,) = records("wolf down.v", "-d", "eat greedily", "-e", "He [wolfed] it [down].")
    assert set(record) == {
        *("lu", "status", "frame", "confidence", "anomaly_score"),
        *("candidates", "neighbours", "reconstruction_error"),
    }
    assert len(record["candidates"]) == 5
    assert record["candidates"][0]["frame"] == "Ingestion"


def test_the_word_alone_is_enough_for_a_table():
    header, row = run("nibble.v").stdout.splitlines()
    assert header.split()[:3] == ["lu", "status", "frame"]
    assert row.split()[:3] == ["nibble.v", "known", "Ingestion"]


def test_a_glossary_is_answered_in_order(tmp_path):
    glossary = tmp_path / "terms.csv"
    glossary.write_text("LU;Definition\nyeet.v;throw hard\nanalyze.v;\nsauté.n;a dish\n", "cp1252")
    answers = records("--from", glossary, "--encoding", "cp1252", "--anomaly-recall", 0)
    assert [(answer["lu"], answer["status"]) for answer in answers] == [
        ("yeet.v", "assigned"),
        ("analyse.v", "known"),
        ("sauté.n", "assigned"),
    ]


def test_an_expansions_accepted_word_is_known(tmp_path, make_proposal):
    export([make_proposal("yeet.v", "Cause_motion", text="", decision="accept")], tmp_path)
    (record,) = records("yeet.v", "--expansion", tmp_path)
    assert (record["status"], record["frame"]) == ("known", "Cause_motion")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give an LU"),
        (["snarf.v", "--from", __file__], "either"),
        (["snarf"], "no part of speech"),
        (["snarf.v", "-e", "He ate the cake."], "does not contain 'snarf'"),
        (["--from", "absent.csv"], "absent.csv"),
        (["snarf.v", "--model", "absent"], "absent"),
        (["snarf.v", "--anomaly-recall", "70"], "not in the range"),
    ],
)
def test_a_mistake_is_one_message(arguments, message):
    result = run(*arguments)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert message in result.stderr.splitlines()[-1]
