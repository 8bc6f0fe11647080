"""Telling what a file is: by its content where that is plain, and else by its name."""

import re

import filetype

from fnexpand.documents.formats import FORMATS
from fnexpand.documents.source import STANDARD_INPUT, Source
from fnexpand.errors import InputError

# A text may begin with a signature's letters, as "BMW" does with a bitmap's, but has none of these.
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_PRINTABLE_SIGNATURES = {b"%PDF-": "pdf", b"{\\rtf": "rtf", b"%!PS": "ps"}
#: How a text of some format opens, for one that is piped in or named `.txt`.
_OPENINGS = {
    ".html": r"(?i)(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype\s+html|html[\s>]|head[\s>])",
    ".vtt": r"WEBVTT\b",
    ".srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    ".conllu": r"(#.*\n\s*)*1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}\n",
}
_UNPACK = "Unpack it, and give what it holds."
_SAVE = "Save it as .docx, PDF or plain text."
_SHEET = "Save it as .xlsx or CSV."
#: What the kinds that are not read are called, and what to do with one.
_REFUSED = {
    "ole": ("an old Office file, or one with a password", "Save it as .docx or .xlsx, with none."),
    "doc": ("an old Word file (.doc)", _SAVE),
    "rtf": ("an RTF document", _SAVE),
    "odt": ("an OpenDocument text", _SAVE),
    "ps": ("a PostScript file", _SAVE),
    "epub": ("an EPUB book", "Unzip it, and give its HTML files."),
    "xls": ("an old Excel workbook (.xls)", _SHEET),
    "ods": ("an OpenDocument spreadsheet", _SHEET),
    "xlsx": ("an Excel workbook", "Give a glossary to `assign --from` or to --terms."),
    "pdf": ("a PDF", ""),
    "docx": ("a Word document", ""),
    "sqlite": ("an SQLite database", "Export its texts as JSON Lines."),
    "exe": ("a program", ""),
    "elf": ("a program", ""),
    **dict.fromkeys(("ppt", "pptx", "odp"), ("a presentation", "Save it as PDF.")),
    **{kind: (f"a {kind} archive", _UNPACK) for kind in ("zip", "tar", "rar", "7z")},
    "gz": ("compressed twice with gzip", _UNPACK),
    "bz2": ("compressed with bzip2", _UNPACK),
    "xz": ("compressed with xz", _UNPACK),
    "zst": ("compressed with Zstandard", _UNPACK),
}
_MEDIA = {"image": "an image", "audio": "a sound recording", "video": "a video"}


def binary_kind(source: Source) -> str | None:
    """The usual extension for the content, if it has a known signature."""
    head = source.head
    if printable := [kind for s, kind in _PRINTABLE_SIGNATURES.items() if head.startswith(s)]:
        return printable[0]
    if not _BINARY.search(head):
        return None
    kind: str | None = filetype.guess_extension(head)
    if kind == "zip" and source.suffix in (".docx", ".xlsx"):
        return source.suffix[1:]  # Their parts may come in any order.
    return kind or ("ole" if head.startswith(b"\xd0\xcf\x11\xe0") else None)


def refusal(source: Source, kind: str, wanted: str, otherwise: str) -> InputError:
    """`wanted` is what should have been given, and `otherwise` the repair for a kind with none."""
    media = filetype.guess_mime(source.head) or ""
    other = f"{_MEDIA.get(media.partition('/')[0], 'a binary file')} (.{kind})", ""
    what, repair = _REFUSED.get(kind, other)
    return InputError(f"{source.name} is {what}, not {wanted}. {repair or otherwise}")


def format_of(source: Source) -> str | None:
    """Its key in `FORMATS`, or None for plain text."""
    if kind := binary_kind(source):
        if f".{kind}" not in FORMATS:
            raise refusal(source, kind, "a text that can be read", "Give a file of text.")
        return f".{kind}"
    if source.text_field and source.path == STANDARD_INPUT:
        return ".jsonl"
    if source.suffix in FORMATS:
        return source.suffix
    head = source.head.decode(source.encoding, "replace").lstrip("\ufeff \t\r\n")
    return next((suffix for suffix, start in _OPENINGS.items() if re.match(start, head)), None)
