"""Frame elements in proposal files: as fnexpand writes them, and as a user edits them."""

import csv
import json
from dataclasses import replace

import pytest

from fnexpand.errors import InputError
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.records import Element, Example

TEXT = '=He snarfed the "cake"; the 🍰 was\ngone.'
HE, CAKE = Element("Ingestor", ((1, 3),), 0.97), Element("Ingestibles", ((12, 22), (24, 29)))
BARE = Example(TEXT, ((4, 11),), "a.txt")
CHECKED = replace(BARE, elements=(HE, CAKE), frame="Ingestion", checked=True)


@pytest.fixture
def typed(tmp_path):
    """Reads a file whose second line's second example has these fields."""

    def read(**fields):
        plain = {"text": TEXT, "offsets": [[4, 11]]}
        record = {"lu": "snarf.v", "frame": "ingestion", "examples": [plain, plain | fields]}
        (path := tmp_path / "p.jsonl").write_text(f"\n{json.dumps(record)}\n")
        return files.read(path).proposals[0].examples[1]

    return read


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
def test_elements_survive_each_format(tmp_path, make_proposal, suffix):
    stale = replace(BARE, elements=(replace(HE, name="Theme"),), frame="Motion")
    examples = (CHECKED, BARE, stale, replace(BARE, frame="Ingestion"))
    files.write(path := tmp_path / f"p{suffix}", ProposalFile([make_proposal(examples=examples)]))
    assert files.read(path).proposals[0].examples == examples


@pytest.mark.parametrize(
    ("frame", "preview"),
    [
        ("Food", "{Descriptor: Hot} {Food: [pastrami]}!"),
        ("Gizmo", "Hot [pastrami]!"),
    ],
)
def test_a_sheets_preview_has_the_elements_of_the_rows_frame(
    tmp_path, make_proposal, frame, preview
):
    elements = Element("Descriptor", ((0, 3),)), Element("Food", ((4, 12),))
    example = Example("Hot pastrami!", ((4, 12),), elements=elements, frame="Food")
    word = replace(make_proposal(examples=(example,)), frame=frame)
    files.write(path := tmp_path / "p.csv", ProposalFile([word]))
    [row] = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    assert row["preview"] == preview


def test_only_a_labelled_example_has_the_fields(tmp_path, make_proposal):
    file = ProposalFile([make_proposal(examples=(BARE, CHECKED))])
    files.write(path := tmp_path / "p.jsonl", file)
    bare, checked = json.loads(path.read_text(encoding="utf-8"))["examples"]
    assert list(bare) == ["text", "offsets", "source"]
    assert checked["elements"][0] == {
        "name": "Ingestor",
        "text": "He",
        "offsets": [[1, 3]],
        "confidence": 0.97,
    }


def test_a_full_cell_gives_up_automatic_elements_before_sentences(tmp_path, make_proposal):
    def stored(*examples):
        files.write(path := tmp_path / "p.csv", ProposalFile([make_proposal(examples=examples)]))
        return files.read(path).proposals[0].examples

    automatic = replace(CHECKED, checked=False)
    some, many = stored(*[automatic] * 200, CHECKED), stored(*[automatic] * 600, CHECKED)
    assert (len(some), some[0], some[-2:]) == (201, automatic, (BARE, CHECKED))
    assert len(many) < 600 and set(many) == {BARE, CHECKED}
    with pytest.raises(InputError, match=r"checked examples of snarf\.v are too long"):
        stored(*[CHECKED] * 200)


def test_an_element_may_be_typed_by_its_words_alone(typed):
    elements = [{"name": "ingestibles", "text": 'the "cake"'}, {"name": "INGESTOR", "text": "He"}]
    example = typed(elements=elements)
    assert example.frame == "Ingestion"
    assert example.elements == (replace(HE, confidence=1), Element("Ingestibles", ((12, 22),)))


@pytest.mark.parametrize(
    ("element", "message"),
    [
        ("He", 'without a name.*"name": "Buyer"'),
        ({"name": "Ingester", "text": "He"}, "no element 'Ingester'. The nearest is Ingestor"),
        ({"name": "Place"}, "neither text nor offsets"),
        ({"name": "Place", "text": "here"}, "lacks 'here'. Copy"),
        ({"name": "Place", "text": "the"}, r"more than once. Give .*\[\[12, 15\]\] or"),
        ({"name": "Place", "text": "He", "offsets": [[0, 2]]}, "hold '=H'. Delete"),
        ({"name": "Place", "offsets": [1, 3]}, r"Write \[\[start, end\]\]"),
        ({"name": "Place", "offsets": [[3, 1]]}, "no part of the sentence"),
        ({"name": "Place", "offsets": [[1, 300]]}, "from 0 to 39"),
        ({"name": "Place", "text": "He", "confidence": 97}, "not from 0 to 1"),
        ({"name": "Place", "text": "was\ngone"}, "Place and Time overlap"),
    ],
)
def test_a_damaged_element_is_reported_with_its_place_and_repair(typed, element, message):
    with pytest.raises(InputError, match=rf"p\.jsonl, line 2: Example 2.*{message}"):
        typed(elements=[element, {"name": "Time", "text": "gone"}])


@pytest.mark.parametrize("fields", [{"elements": "none"}, {"checked": "no"}, {"frame": 1}])
def test_a_damaged_field_beside_them_is_reported(typed, fields):
    with pytest.raises(InputError, match=f"line 2: Example 2 has (a )?{next(iter(fields))}"):
        typed(**{"elements": []} | fields)
