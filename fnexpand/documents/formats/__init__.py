"""The formats other than plain text."""

#: By suffix, a function from a `Source` to the number and the text of each of its documents. A file
#: that is one document has the number None. In place of a text there may be a tuple of `Token`.
FORMATS = {
    ".conllu": "fnexpand.documents.formats.conll:read",
    ".docx": "fnexpand.documents.formats.word:read",
    ".htm": "fnexpand.documents.formats.html:read",
    ".html": "fnexpand.documents.formats.html:read",
    ".json": "fnexpand.documents.formats.json_lines:read",
    ".jsonl": "fnexpand.documents.formats.json_lines:read",
    ".markdown": "fnexpand.documents.formats.markdown:read",
    ".md": "fnexpand.documents.formats.markdown:read",
    ".ndjson": "fnexpand.documents.formats.json_lines:read",
    ".pdf": "fnexpand.documents.formats.pdf:read",
    ".spacy": "fnexpand.documents.formats.docbin:read",
    ".srt": "fnexpand.documents.formats.subtitles:read",
    ".vtt": "fnexpand.documents.formats.subtitles:read",
    ".xhtml": "fnexpand.documents.formats.html:read",
}
