import bz2
import gzip
import io
import sys
import tarfile
import zipfile
from types import SimpleNamespace

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from fnexpand.documents import source
from fnexpand.documents.limits import ALWAYS_UNPACKED, MAX_MARKUP
from fnexpand.documents.reader import DocumentReader
from fnexpand.errors import InputError

HTML = """<!DOCTYPE html><html><head><title>Site</title><style>p {font-family: serif}</style>
<script>var p = "<p>no</p>";</script></head><body><nav><a href="/">Home</a></nav><!-- note -->
<h1>The caf&eacute;</h1><p>He <b>re</b>booted the
   router.<sup><a href="#n">[1]</a></sup> Call <code>reset</code><p hidden>No.</p>
<pre><code>import os</code></pre><ul><li>One<li>Two<br>lines</ul>
<table><tr><td>left</td><td>right</td></table>"""
MARKDOWN = """---
layout: post
---
The café
========

He **re**booted the
[router](https://example.org/a "tip").[^1] Call `reset`

```python
import os
```

$$x = y$$

- One
- Two\\
  lines

| left | right |
|---|---|

[^1]:
"""
SHOWN = "The café\n\nHe rebooted the router. Call `reset`\n\nOne\n\nTwo\nlines\n\nleft\n\nright"
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>He snarfed</i>

2
00:00:02,100 --> 00:00:03,000
the <font color="red">cake</font>.

3
00:00:04,000 --> 00:00:05,000
- Who?
-Tom & Jo.
"""
VTT = """WEBVTT - a film
Kind: captions

STYLE
::cue { font-family: serif }

opening
00:01.000 --> 00:02.000 align:start
<v Ann>He<00:00:01.200><c> snarfed</c><00:00:01.500>

NOTE check this

00:02.000 --> 00:03.000
He snarfed
the cake.

reply
00:04.000 --> 00:05.000
- Who?
-Tom &amp; Jo.
"""
SAID = {":1": "He snarfed the cake.", ":3": "Who?\n\nTom & Jo."}
CONLLU = """# text = I don't, Jo.
1	I	I	PRON	PRP	_	2	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	SpaceAfter=No
2	do	do	AUX	VBP	_	0	root	_	_
3	n't	not	PART	RB	_	2	advmod	_	_
3.1	go	go	VERB	VB	_	_	_	2:conj	_
4	,	,	PUNCT	,	_	2	punct	_	_
5	Jo	Jo	PROPN	NNP	_	2	vocative	_	SpaceAfter=No
6	.	.	PUNCT	.	_	2	punct	_	_

1	Yes	_	_	_	_	_	_	_	_
"""
TEXTS = {
    "a.html": (HTML, {"": SHOWN}),
    "a.md": (MARKDOWN, {"": SHOWN}),
    "a.srt": (SRT, SAID),
    "a.vtt": (VTT, SAID),
    "a.conllu": (CONLLU, {":1": "I don't, Jo.", ":2": "Yes"}),
    "a.jsonl": ('{"text": "Yes."}\n', {":1": "Yes."}),
}


@pytest.fixture
def read(tmp_path):
    """Saves a file, and gives each document's text by what its source adds to the path."""

    def read(name, content, **options):
        (path := tmp_path / name).write_bytes(content)
        documents = {}
        for passage in DocumentReader(**options).read([path]):
            place = passage.source.removeprefix(str(path))
            documents[place] = documents.get(place, "") + passage.text
        return documents

    return read


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def pdf(*pages):
    with PdfPages(file := io.BytesIO()) as document:
        for lines in pages:
            figure = Figure()
            for number, line in enumerate(lines):
                figure.text(0.1, 0.9 - number / 25, line)
            document.savefig(figure)
    return file.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def tarred():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return file.getvalue()


@pytest.mark.parametrize("name", TEXTS)
def test_a_format_gives_its_text_however_it_is_saved(read, name):
    text, expected = TEXTS[name]
    assert read(name, text.encode()) == expected
    assert read(name.upper(), text.replace("\n", "\r\n").encode("utf-8-sig")) == expected
    assert read(name, text.replace("\n", "\r").encode("utf-16"), encoding="utf-16") == expected
    assert read(f"{name}.gz", gzip.compress(text.encode())) == expected


@pytest.mark.parametrize("name", ["a.html", "a.srt", "a.vtt", "a.conllu"])
def test_a_format_is_known_without_its_name_and_in_a_pipe(read, monkeypatch, name):
    text, expected = TEXTS[name]
    assert read("a.txt", text.encode()) == expected
    piped = io.BytesIO(gzip.compress(text.encode()))
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=piped))
    assert "".join(p.text for p in DocumentReader().read(["-"])) == "".join(expected.values())


@pytest.mark.parametrize("text", ["BMW rebooted.", "MZ is a brand.", "<b>Bold</b> text", "1\n2\n"])
def test_plain_text_that_starts_like_something_else_is_plain_text(read, text):
    assert read("a.txt", text.encode()) == {"": text}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_page_is_read_in_the_encoding_that_it_declares_or_in_utf_8(read, encoding):
    page = '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1"><p>café’s'
    assert read("a.htm", page.encode(encoding)) == {"": "café’s"}


def test_unclosed_tags_and_preformatted_prose_lose_nothing(read):
    page = "<font>" * 3000 + "Deep.<pre>An old\nletter.</pre></body></html><p>After."
    assert read("a.html", page.encode()) == {"": "Deep.\n\nAn old\nletter.\n\nAfter."}


def test_a_word_document_has_its_tables_and_insertions_but_no_deletions(read):
    document = docx.Document()
    document.add_heading("The café")
    paragraph = document.add_paragraph("He re")
    paragraph.add_run("booted the <router>").bold = True
    paragraph.add_run("2").font.superscript = True
    for change in (
        "del {}><w:r><w:delText>, no</w:delText></w:r></w:del",
        "ins {}><w:r><w:t>.</w:t></w:r></w:ins",
    ):
        paragraph._p.append(parse_xml(f"<w:{change.format(nsdecls('w'))}>"))
    document.add_table(1, 1).cell(0, 0).text = "A cell."
    content, expected = saved(document.save), "The café\n\nHe rebooted the <router>.\n\nA cell."
    assert read("a.docx", content) == {"": expected}
    assert read("download", gzip.compress(content)) == {"": expected}


def test_a_pdf_has_its_pages_without_running_heads_or_divided_words(read):
    content = pdf(
        ["Annual report 1", "He rebooted the rou-", "ter for the infor-", "Draft", "1"],
        ["Annual report 2", "mation.", "Draft", "2"],
        ["Annual report 3", "The end.", "Draft", "3"],
    )
    assert read("a.pdf", content) == {
        ":1": "He rebooted the rou-\nter for the ",
        ":2": "infor-\nmation.",
        ":3": "The end.",
    }


def test_pages_that_are_alike_keep_all_their_lines(read):
    assert set(read("a.pdf", pdf(*[["He rebooted", "it."]] * 3)).values()) == {"He rebooted\nit."}


REFUSED = [
    ("a.pdf", lambda: pdf([]), "without text, such as a scan"),
    ("a.pdf", lambda: pdf(["Yes."])[:300], "damaged, or is not a PDF"),
    ("a.docx", lambda: saved(docx.Document().save)[:900], "damaged, or is not a Word"),
    ("a.docx", lambda: saved(docx.Document().save), "is empty"),
    ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "with a password"),
    ("a.txt", lambda: saved(openpyxl.Workbook().save), "an Excel workbook.*--terms"),
    ("a.txt", lambda: saved(Figure((1, 1)).savefig), "an image"),
    ("a.doc", lambda: b"{\\rtf1 Yes.}", "an RTF document"),
    ("a.zip", lambda: zipped("a.txt", "Yes."), "a zip archive"),
    ("a.tar.gz", tarred, "a tar archive"),
    ("a.bz2", lambda: bz2.compress(bytes(range(256))), "bzip2"),
    ("a.txt.gz", lambda: gzip.compress(b"Yes.\n" * 9000)[:-9], "gzip file that is cut off"),
    ("a.txt.gz", lambda: gzip.compress(b"a " * ALWAYS_UNPACKED), "more than 100 times"),
    ("a.docx", lambda: zipped("word/a.xml", b"a " * ALWAYS_UNPACKED), "more than 100 times"),
    ("a.html", lambda: b"<script>app()</script>", "is empty"),
    ("a.html", lambda: b"<p>caf\xe9", "--encoding cp1252"),
    ("a.srt", lambda: b"Just words.", "no cue with times"),
    ("a.conllu", lambda: b"Just words.", "line 1: .* not valid CoNLL-U"),
    ("a.conllu", lambda: CONLLU[:-9].encode(), "line 11: .*ten columns"),
    ("a.conllu", lambda: CONLLU.replace("\n\n", "\n").encode(), "empty line after"),
    ("a.conllu", lambda: CONLLU.replace("0\troot", "1\troot").encode(), "lead to no root"),
    ("a.conllu", lambda: CONLLU.replace("0\troot", "9\troot").encode(), "lead to no root"),
    ("a.conllu", lambda: CONLLU.replace("PROPN", "NNP").encode(), "NNP for UPOS"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_file_is_refused_by_what_it_is(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, content())


def test_a_page_past_the_limit_is_refused_unread(tmp_path):
    with open(path := tmp_path / "a.html", "wb") as file:
        file.write(b" " * 10_000)
        file.truncate(MAX_MARKUP + 1)
    with source.opened(str(path)) as page, pytest.raises(InputError, match="larger than 100 MB"):
        page.text()
