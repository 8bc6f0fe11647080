"""The formats that hold several documents to a file. Any other file is plain text."""

#: By suffix, a function from a `Source` to the number and the text of each of its documents.
FORMATS = {
    ".json": "fnexpand.documents.formats.json_lines:read",
    ".jsonl": "fnexpand.documents.formats.json_lines:read",
    ".ndjson": "fnexpand.documents.formats.json_lines:read",
    ".spacy": "fnexpand.documents.formats.docbin:read",
}
