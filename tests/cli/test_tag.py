import json
import textwrap
import unicodedata

import pytest
from click.testing import CliRunner

from fnexpand.cli import main

TEXT = (
    'The naïve engineers spun up another server, and "they didn\'t sleep" at all. '
    "Then she snarfed the cake."
)


def run(*arguments, **keywords):
    return CliRunner().invoke(
        main, ["tag", *map(str, arguments)], catch_exceptions=False, **keywords
    )


def records(*arguments, **keywords):
    result = run(*arguments, "--format", "jsonl", **keywords)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    return tmp_path / "a.txt"


def test_a_record_has_the_documented_fields(path):
    last = records(path)[-1]
    start = TEXT.index("snarfed")
    where = {"source": str(path), "text": "snarfed", "offsets": [[start, start + 7]]}
    assert (where | {"lu": "snarf.v"}).items() <= last.items()
    assert list(last)[4:] == ["status", "frame", "confidence", "anomaly_score", "candidates"]


def test_an_untidy_text_gives_the_same_answers_at_its_own_offsets(path):
    clean = records(path)
    curly = TEXT.replace(' "', " “").replace('"', "”").replace("'", "’")
    text = "😀\r\n\r\n" + unicodedata.normalize("NFD", "\r\n".join(textwrap.wrap(curly, 25)))
    path.write_bytes(text.encode("utf-8-sig"))
    untidy = records(path)
    assert "spun\r\nup" in text
    assert "spin up.v" in [record["lu"] for record in untidy]
    for record, expected in zip(untidy, clean, strict=True):
        assert record["text"] == " ".join(text[start:end] for start, end in record["offsets"])
        assert record | {"text": "", "offsets": []} == expected | {"text": "", "offsets": []}


def test_standard_input_is_text_or_json_lines(path):
    expected = records(path)
    given = records("-", "--encoding", "cp1252", input=TEXT.encode("cp1252"))
    assert given == [record | {"source": "-"} for record in expected]
    given = records("-", "--text-field", "body", input=json.dumps({"body": TEXT}))
    assert given == [record | {"source": "-:1"} for record in expected]


def test_the_table_has_a_row_for_each_record(path):
    header, *rows = run(path).stdout.splitlines()
    assert header.split()[:4] == ["source", "offsets", "text", "lu"]
    assert len(rows) == len(records(path))
    assert "snarf.v" in rows[-1]


def test_the_page_keeps_sentences_without_a_target_and_text_stays_text():
    page = run("-", "--format", "html", input=f"It is <b>so</b>.\n\n{TEXT}").stdout
    assert "It is &lt;b&gt;so&lt;/b&gt;." in page
    assert ">snarfed</mark>" in page


def test_a_text_without_a_target_gives_no_records():
    assert records("-", input="It is.") == []


def test_an_unreadable_file_in_a_folder_is_named_and_the_rest_is_done(path):
    (path.parent / "0.png").write_bytes(b"\x89PNG\0")
    result = run(path.parent)
    assert result.exit_code == 1
    assert "snarf.v" in result.stdout
    assert "0.png" in result.stderr
    assert "1 file was skipped" in result.stderr


@pytest.mark.parametrize("content", [None, b"", b"\0\1\2", b"caf\xe9"])
def test_a_bad_file_gets_one_message_and_no_output(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    result = run(tmp_path / "bad.txt", "--format", "html")
    assert (result.exit_code, result.stdout) == (1, "")
    (message,) = result.stderr.splitlines()
    assert "bad.txt" in message


def test_a_missing_spacy_pipeline_is_named(path):
    result = run(path, "--spacy-model", "en_absent")
    assert result.exit_code == 1
    assert "spacy download en_absent" in result.stderr


def test_a_package_that_is_no_pipeline_is_named(path):
    result = run(path, "--spacy-model", "numpy")
    assert result.exit_code == 1
    assert "numpy is neither" in result.stderr


def test_new_senses_are_reported_only_on_request(path):
    path.write_text("The bank pays 5 percent interest on deposits.\n\nHe bought a car.")
    known = {r["lu"] for r in records(path, "--include-known") if r["status"] == "known"}
    assert not known & {record["lu"] for record in records(path)}
    new = known & {r["lu"] for r in records(path, "--new-senses", "--spans-key", "other")}
    assert "interest.n" in new and "buy.v" in known - new
