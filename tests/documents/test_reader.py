import json

import pytest
from spacy.tokens import DocBin

from fnexpand.documents.limits import MAX_LINE
from fnexpand.documents.reader import DocumentReader
from fnexpand.errors import InputError

TEXT = "He snarfed the café’s cake.\r\n\r\nShe doomscrolled.\r\n"


def read(*paths, **options):
    """Each document's text, by its source."""
    documents = {}
    for passage in DocumentReader(**options).read(paths):
        documents[passage.source] = documents.get(passage.source, "") + passage.text
    return documents


@pytest.mark.parametrize(
    ("saved", "named"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "UTF-16"), ("cp1252", "cp1252")],
)
def test_a_text_keeps_its_line_ends_and_loses_its_bom(tmp_path, saved, named):
    path = tmp_path / "a.txt"
    path.write_bytes(TEXT.encode(saved))
    assert read(path, encoding=named) == {str(path): TEXT}


def test_json_lines_are_documents_named_by_their_line(tmp_path):
    path = tmp_path / "posts.JSONL"
    lines = [{"text": TEXT}, {"text": None}, {"Text": "A clipped \ud83d"}]
    path.write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig", newline="")
    assert read(path) == {f"{path}:1": TEXT, f"{path}:5": "A clipped \ufffd"}


def test_another_field_can_hold_the_text(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_text('{"text": "no", "body": "yes"}')
    assert read(path, text_field="body") == {f"{path}:1": "yes"}


def test_stored_docs_are_documents_named_by_their_number(tmp_path, nlp):
    path = tmp_path / "docs.spacy"
    DocBin(docs=map(nlp.make_doc, [TEXT, "Two."])).to_disk(path)
    assert read(path) == {f"{path}:1": TEXT, f"{path}:2": "Two."}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.txt", b"ELF\0\0\1", "is binary"),
        ("a.txt", "café".encode("cp1252"), "not UTF-8.*--encoding"),
        ("a.txt", "café".encode("utf-16"), "--encoding utf-16"),
        ("a.jsonl", b"\n", "is empty"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ', "line 2 is not a JSON object"),
        ("a.jsonl", b'{"body": "a"}', 'no field "text", only body.*--text-field'),
        ("a.jsonl", b'{"text": 3}', "must be a string"),
        ("a.spacy", b"He snarfed.", "not a spaCy DocBin"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path / name)


def test_a_record_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "a" * MAX_LINE}))
    with pytest.raises(InputError, match="line 1 is longer than"):
        read(tmp_path / "a.jsonl")


def test_a_missing_path_or_an_unknown_encoding_is_refused_before_reading(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        DocumentReader().read([__file__, tmp_path / "absent.txt"])
    with pytest.raises(InputError, match="has no files"):
        DocumentReader().read([tmp_path])
    with pytest.raises(InputError, match="utf-9 is not an encoding"):
        DocumentReader(encoding="utf-9")


def test_a_folder_is_read_once_in_order_and_none_of_a_bad_file_is_used(tmp_path):
    (tmp_path / "c").mkdir()
    for name in ("c/d.txt", "a.txt", ".DS_Store"):
        (tmp_path / name).write_text(name)
    (tmp_path / "b.txt").write_bytes(b"Fine so far.\n\n" * 20_000 + b"\xff")
    skipped = []
    documents = read(tmp_path, tmp_path / "a.txt", on_skip=skipped.append)
    assert list(documents.values()) == ["a.txt", "c/d.txt"]
    assert ["b.txt" in str(error) for error in skipped] == [True]


def test_a_folder_with_nothing_readable_is_an_error(tmp_path):
    for name in "ab":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="None of the 2 files"):
        read(tmp_path, on_skip=lambda error: None)
