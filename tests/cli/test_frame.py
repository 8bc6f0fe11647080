"""What all commands share, and `download`, which needs little else."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from fnexpand.cli import COMMANDS, main
from fnexpand.cli.output import print_records


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command):
    result = CliRunner().invoke(main, [command, "-h"], catch_exceptions=False)
    assert result.exit_code == 0
    assert f"{command} [OPTIONS]" in result.stdout


def test_download_says_where_each_thing_is():
    result = CliRunner().invoke(main, ["download"], catch_exceptions=False)
    places = dict(line.split(": ", 1) for line in result.stdout.splitlines())
    assert list(places) == ["FrameNet 1.7", "WordNet", "spaCy pipeline", "Encoder", "Cache"]
    assert all(Path(place).exists() for place in places.values())
    assert "Fetching" not in result.stderr


def test_a_table_has_one_aligned_line_for_each_record(capsys):
    records = [
        {"text": "rule\nit \x1b[2Jout", "frame": None, "offsets": [[0, 4], [8, 11]], "p": 0.5},
        {"text": "ate", "frame": "Ingestion", "offsets": [(3, 6)], "p": 1 / 3, "hidden": 1},
    ]
    print_records(iter(records), "table", ["text", "frame", "offsets", "p"])
    assert capsys.readouterr().out.splitlines() == [
        "text            frame      offsets    p",
        "rule it [2Jout  -          0-4, 8-11  0.500",
        "ate             Ingestion  3-6        0.333",
    ]


def test_json_lines_keep_any_text_on_one_line(capsys):
    record = {"text": "é😀\r\n\x85\u2028\u2029\ud800", "frame": None}
    print_records([record], "jsonl", [])
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [record]
