import pytest

from fnexpand.documents.limits import MAX_LINE
from fnexpand.english.glossary import read_entries
from fnexpand.errors import InputError
from fnexpand.records import Entry, Example

ENTRIES = [
    Entry("snarf.v", "eat, greedily", (Example("He snarfed it.", ((3, 10),)),)),
    Entry("café.n"),
]
CSV = 'lu,definition,example\nsnarf.v,"eat, greedily",He snarfed it.\ncafé.n,,\n'
SEMICOLONS = "lu;definition;example\nsnarf.v;eat, greedily;He snarfed it.\ncafé.n;;\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="terms.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_entries(path, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("lu,definition,example", " LU , Definition,EXAMPLE"),
        CSV.replace("He snarfed it.", "['He snarfed it.']").replace("n,,", "n,,[]"),
        "sep=;\n" + SEMICOLONS,
        "Our words, 2024;;\n;;\n" + SEMICOLONS.replace("\nc", "\n;;\n\nc") + ";;\n",
        ',Example 1,note,lu,definition\n,He snarfed it.,x,snarf.v,"eat,\ngreedily"\n,,,café.n\n',
        '{"LU": "snarf.v", "definition": "eat, greedily", "examples": ["He [snarfed] it."]}\n\n'
        '{"lu": "café.n", "definition": null}',
    ],
)
def test_files_as_they_are_saved(read, content):
    assert read(content) == ENTRIES


def test_a_typed_tsv_may_open_a_cell_with_a_quotation(read):
    (entry,) = read('lu\texample\nsnarf.v\t"Stop," he said, and snarfed it.\n')
    assert entry.examples[0].text == '"Stop," he said, and snarfed it.'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, encoding):
    assert read(CSV.encode(encoding), encoding=encoding) == ENTRIES
    with pytest.raises(InputError, match="not utf-8 text"):
        read(CSV.encode(encoding))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "is empty"),
        ("lu,definition\n", "no entries"),
        ("word,definition\nsnarf.v,eat\n", "no column named 'lu'"),
        ("lu,LU\na.v,b.v\n", "two columns"),
        ("Title\nlu\nsnarf.v\n\nsnarf\n", "row 5: 'snarf' has no part of speech"),
        ("lu,example\nsnarf.v,He ate.\n", "row 2: The example"),
        ("lu,definition\nsnarf.v,eat, greedily\n", "row 2 has more cells"),
        ('lu,definition\nsnarf.v,"eat\nphish.v,lure\n', "row 2 cannot be read"),
        ('{"lu": "snarf.v"}\n{"lu": }\n', "line 2 is not valid JSON"),
        ('{"lu": "snarf.v"}\n["phish.v"]\n', "line 2 is not an object"),
        ('{"lu": 7}\n', "line 1: The field 'lu' must be text"),
    ],
)
def test_mistakes_are_placed(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_line_past_the_limit_is_refused(read):
    with pytest.raises(InputError, match="line 2 is longer than the limit"):
        read("lu\n" + "a" * (MAX_LINE + 1))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv cannot be read"):
        read_entries(tmp_path / "absent.csv")
