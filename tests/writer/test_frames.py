"""Users' own frames, from a YAML file to what NLTK reads."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from fnexpand import DraftFrame, ExpandedFramenetReader, InputError, export
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.storage import files

FRAMES = """\
- name: Paying_off
  definition: A Payer gives <b>money</b> back.
  elements: [Payer]
  relations:
    - {type: Precedes, parent: Indebtedness, elements: {Payer: Debtor}}
    - {type: Causative_of, child: Possession, elements: {Payer: Owner}}
- name: Indebtedness
  definition: A Debtor owes an Amount to a Creditor.
  elements:
    - {name: Debtor, core: true, definition: The party that owes.}
    - {name: Creditor, core: true, definition: The party that is owed.}
    - {name: Amount, core: false, definition: What is owed.}
  relations:
    - {type: Inheritance, parent: Being_obligated, elements: {Debtor: Responsible_party}}
    - {type: Using, parent: Lending}
"""
RELATIONS = {
    ("Inheritance", "Being_obligated", "Indebtedness"): [("Responsible_party", "Debtor")],
    ("Using", "Lending", "Indebtedness"): [],
    ("Precedes", "Indebtedness", "Paying_off"): [("Debtor", "Payer")],
    ("Causative_of", "Paying_off", "Possession"): [("Payer", "Owner")],
}


def relations_in(fn):
    return {
        (r.type.name, r.superFrameName, r.subFrameName): [
            (fe.superFE.name, fe.subFE.name) for fe in r.feRelations
        ]
        for name in ("Indebtedness", "Paying_off")
        for r in fn.frame_relations(name)
    }


@pytest.fixture(scope="module")
def lending(cut_release):
    others = dict.fromkeys(("Being_obligated", "Giving", "Possession"), ())
    return cut_release({"Lending": ("lend.v",), **others})


@pytest.fixture
def write(tmp_path, lending):
    """Exports a sheet that names a frame, with the given frames."""
    (tmp_path / "words.csv").write_text("lu,frame,decision\narrears.n,indebtedness,accept\n")

    def run(text=FRAMES, folder="out", **options):
        (tmp_path / "frames.yaml").write_text(text, encoding="utf-8")
        frames = tmp_path / "frames.yaml"
        return export(
            tmp_path / "words.csv", tmp_path / folder, frames=frames, framenet=lending, **options
        )

    return run


def test_nltk_shows_the_elements_and_the_relations(write, open_export, lending):
    summary = write()
    for fn in (
        open_export(summary.folder),
        ExpandedFramenetReader(lending).with_expansion(summary.folder),
    ):
        frame = fn.frame("Indebtedness")
        assert list(frame.lexUnit) == ["arrears.n"]
        assert [(fe.name, fe.coreType, fe.definition) for fe in frame.FE.values()] == [
            ("Debtor", "Core", "The party that owes."),
            ("Creditor", "Core", "The party that is owed."),
            ("Amount", "Peripheral", "What is owed."),
        ]
        assert relations_in(fn) == RELATIONS
    assert "Being_obligated, but leaves its core Duty" in summary.warnings[0]


def test_every_type_of_relation_can_be_written(write, open_export, release):
    listed = ", ".join(f"{{type: {kind}, parent: Lending}}" for kind in release.relation_types)
    fn = open_export(write(f"- name: Indebtedness\n  relations: [{listed}]").folder)
    written = [relation.type.name for relation in fn.frame_relations("Indebtedness")]
    assert sorted(written) == sorted(release.relation_types)
    assert len(written) == 10


def test_an_export_holds_its_frames_as_yaml_and_in_its_proposals(write, tmp_path):
    first = write().folder
    second = write((first / "frames.yaml").read_text(), "second").folder
    third = export(first / "proposals.csv", tmp_path / "third").folder
    frames = [Lexicon(expansion=folder).new_frames for folder in (first, second, third)]
    assert frames[0] == frames[1] == frames[2]


def test_a_file_as_people_type_it_reads_the_same(write):
    typed = FRAMES.replace("name:", "Name:").replace("true", "Yes").replace("Using", "using")
    typed = typed.replace("Responsible_party", "responsible party").replace("Lending", "LENDING")
    typed = f"\ufeff# Finance\n\n{typed}\n\n".replace("\n", "\r\n")
    frames = [
        Lexicon(expansion=write(t, n).folder).new_frames for t, n in [(FRAMES, "a"), (typed, "b")]
    ]
    assert frames[0] == frames[1]


def test_a_name_alone_accepts_a_draft_with_its_words(write, tmp_path, make_proposal, open_export):
    word = make_proposal("arrears.n", None)
    draft = DraftFrame("f1", "Indebtedness", "Owing.", (word.id,), ("Lending",), edited=True)
    files.write(tmp_path / "words.csv", files.ProposalFile([word], [draft]))
    frame = open_export(write("- name: indebtedness").folder).frame("Indebtedness")
    assert (frame.definition, list(frame.lexUnit)) == ("Owing.", ["arrears.n"])
    assert "Lender" in frame.FE


def test_a_later_export_may_relate_to_an_expansions_frame(write, lending):
    first = write().folder
    text = "- {name: Default, elements: [Defaulter], relations: [%s]}"
    text %= "{type: Using, parent: Indebtedness, elements: {Defaulter: Debtor}}"
    second = write(text, "second", expansion=first).folder
    fn = ExpandedFramenetReader(lending).with_expansion(first, second)
    added = {("Using", "Indebtedness", "Default"): [("Debtor", "Defaulter")]}
    assert relations_in(fn) == RELATIONS | added
    assert len(fn.frame_relations("Indebtedness")) == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Lending", "Lendng", "line 15, in Indebtedness: .* nearest name is Lending"),
        ("Using", "Usng", "line 15.* no relation 'Usng'. The nearest is Using"),
        ("{Debtor: R", "{Debter: R", "line 14.* Indebtedness has no element 'Debter'"),
        ("Responsible_party", "X", "line 14.* Give one of .*Duty"),
        ("name: Creditor", "name: debtor", "line 11.* already an element"),
        ("name: Paying_off", "name: indebtedness", "line 7: There is already a frame"),
        ("name: Paying_off", "name: Giving", "line 1: There is already a frame Giving"),
        ("Using, parent: Lending", "Using, parent: Indebtedness", "line 15.* cycle"),
        ("Using, parent: Lending", "Using, child: Being_obligated", "line 15.* cycle"),
        ("Using, parent: Lending", "Inheritance, parent: Being_obligated", "line 15.* twice"),
        ("Using, parent: Lending", "Using", "line 15.* its parent or its child"),
        ("core: false", "core: perhaps", "line 12: `core` cannot be"),
        ("What is owed.", "Money, or goods", "line 12: .* quotes around a text that has a comma"),
        ("  elements: [Payer]", "  elemnts: [Payer]", "line 3: .* Write `elements`"),
        ("  elements: [Payer]", "\telements: [Payer]", "line 3 is not YAML"),
        ("- name: Indebtedness", "  name: Indebtedness", "line 7: 'name' is given twice"),
        (FRAMES, "", "has no frames"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_refused_with_its_place(write, tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        write(FRAMES.replace(old, new))
    assert not (tmp_path / "out").exists()


def test_a_cycle_through_two_frames_is_spelled_out(write):
    text = FRAMES.replace("Precedes", "Inheritance").replace("Lending", "Paying_off")
    with pytest.raises(InputError, match="cycle: Indebtedness > Paying_off > Indebtedness"):
        write(text)


def test_force_keeps_what_was_edited_by_hand(write):
    folder = write().folder
    assert not any("changed" in warning for warning in write(force=True).warnings)
    file = folder / "frame" / "Indebtedness.xml"
    file.write_text(file.read_text().replace("The party that owes.", "My own words."))
    assert "changed frame/Indebtedness.xml" in write(force=True).warnings[1]
    write(force=True)
    assert "My own words." in (folder / "edited-1/frame/Indebtedness.xml").read_text()
    assert "My own words." not in file.read_text()


def test_a_manifest_of_version_1_gives_the_same_frames(tmp_path, make_proposal, small_release):
    word = replace(make_proposal("vape.v", None, decision="accept"), id="p1")
    draft = DraftFrame(
        "f1", "Vaping", "Breathing vapour.", ("p1",), ("Ingest_substance",), "accept"
    )
    options = {"drafts": [draft], "framenet": small_release, "force": True}
    folder = export([word], tmp_path / "out", **options).folder
    frames = Lexicon(expansion=folder).new_frames
    shutil.copy(Path(__file__).parent / "version_1/expansion.json", folder)
    assert Lexicon(expansion=folder).new_frames == frames
    # Version 1 wrote no frames.yaml, so that one is the user's.
    assert "changed frames.yaml" in export([word], folder, **options).warnings[0]
