"""Decisions, lasting IDs and new frames."""

from dataclasses import replace

import pytest

from fnexpand import DraftFrame, InputError, export
from fnexpand.proposals.storage import files
from fnexpand.writer import identifiers


@pytest.fixture
def exported(tmp_path, small_release, open_export):
    def run(proposals, folder="out", **options):
        export(proposals, tmp_path / folder, framenet=small_release, **options)
        return open_export(tmp_path / folder)

    return run


@pytest.fixture
def decided(make_proposal):
    return [
        make_proposal("undecided.v"),
        make_proposal("accepted.v", decision="accept"),
        make_proposal("rejected.v", decision="reject"),
        make_proposal("anomalous.v", None),
        replace(make_proposal("rescued.v", None), frame="Ingest_substance", decision="accept"),
        make_proposal("devour.v"),
    ]


@pytest.fixture
def vape(make_proposal):
    return make_proposal("vape.v", None, "She [vapes].", decision="accept")


@pytest.fixture
def vaping(vape):
    parents = ("Ingest_substance", "Ingestion")
    return DraftFrame("f1", "Vaping", "Breathing vapour.", (vape.id,), parents, "accept")


def test_decisions_choose_the_units(tmp_path, decided, open_export):
    summary = export(decided, tmp_path / "out")
    assert {(lu.name, lu.frame.name, lu.status) for lu in open_export(tmp_path / "out").lus()} == {
        ("undecided.v", "Ingestion", "Proposed"),
        ("accepted.v", "Ingestion", "Accepted"),
        ("rescued.v", "Ingest_substance", "Accepted"),
    }
    assert (summary.proposed, summary.accepted) == (1, 2)
    assert summary.left_out == {"rejected": 1, "anomalous": 1, "already in FrameNet": 1}
    listed = files.read(tmp_path / "out/proposals.csv").proposals
    assert {(p.lu, p.decision) for p in listed} == {(p.lu, p.decision) for p in decided}


def test_accepted_only_leaves_out_the_undecided(exported, decided):
    names = exported(decided, accepted_only=True).lu_ids_and_names().values()
    assert sorted(names) == ["accepted.v", "rescued.v"]


def test_nothing_to_export_says_why(tmp_path, exported, make_proposal):
    with pytest.raises(InputError, match=r"nothing to export \(1 anomalous\)"):
        exported([make_proposal(frame=None)])
    assert list(tmp_path.iterdir()) == []


def test_a_unit_keeps_its_id_through_edits_and_in_any_folder(exported, make_proposal):
    snarf = make_proposal()
    (first,) = exported([snarf]).lus()
    edited = replace(snarf, lu="snarf down.v", frame="Ingest_substance", decision="accept")
    later = exported([make_proposal("scoff.v"), edited], "elsewhere")
    assert later.lu(first.ID).name == "snarf down.v"


def test_a_unit_keeps_its_id_when_another_sense_is_accepted_into_it(exported, make_proposal):
    (first,) = exported([make_proposal()]).lus()
    sibling = replace(make_proposal(frame=None), frame="Ingestion", decision="accept")
    (later,) = exported([make_proposal(), sibling], "elsewhere").lus()
    assert (later.ID, later.status) == (first.ID, "Accepted")


def test_ids_last_and_stay_distinct_when_hashes_collide(exported, make_proposal, monkeypatch):
    monkeypatch.setattr(identifiers, "END", identifiers.FIRST + 24)
    proposals = [make_proposal(f"word{number}.v", text="") for number in range(20)]
    first = exported(proposals[10:]).lu_ids_and_names()
    second = exported(proposals, force=True).lu_ids_and_names()
    assert len(second) == 20
    assert first.items() <= second.items()


def test_two_proposals_with_one_id_are_refused(exported, make_proposal):
    with pytest.raises(InputError, match="same id"):
        exported([make_proposal(id="p1"), make_proposal("scoff.v", id="p1")])


@pytest.mark.parametrize(
    ("frame", "message"),
    [("Ingestoin", "nearest name is Ingestion"), ("Transitive_action", "non-lexical")],
)
def test_a_frame_that_takes_no_words_is_refused(tmp_path, make_proposal, frame, message):
    with pytest.raises(InputError, match=message):
        export([make_proposal(frame=frame)], tmp_path / "out")


def test_an_accepted_draft_inherits_provisional_elements(exported, vape, vaping):
    fn = exported([vape], drafts=[vaping])
    frame, parent = fn.frame("Vaping"), fn.frame("Ingest_substance")
    assert (frame.definition, list(frame.lexUnit)) == ("Breathing vapour.", ["vape.v"])
    (relation,) = frame.frameRelations
    assert (relation.type.name, relation.Parent.name) == ("Inheritance", "Ingest_substance")
    assert {(r.superFE.name, r.subFE.name) for r in relation.feRelations} == {
        (name, name) for name in parent.FE
    }
    assert list(frame.FE) == list(parent.FE)
    assert all(fe.definition.startswith("Provisional") for fe in frame.FE.values())
    assert not {fe.ID for fe in frame.FE.values()} & {fe.ID for fe in parent.FE.values()}


def test_a_parents_constraints_point_at_the_new_elements(tmp_path, open_export, vape, vaping):
    export([vape], tmp_path / "out", drafts=[replace(vaping, parents=("Collaboration",))])
    frame = open_export(tmp_path / "out").frame("Vaping")
    assert frame.FE["Partner_1"].requiresFE is frame.FE["Partner_2"]
    assert frame.FE["Partner_1"].excludesFE is frame.FE["Partners"]


def test_a_draft_without_a_parent_gets_one_element(exported, vape, vaping):
    frame = exported([vape], drafts=[replace(vaping, parents=(), definition="")]).frame("Vaping")
    assert [fe.definition[:11] for fe in frame.FE.values()] == ["Provisional"]
    assert frame.frameRelations == []


def test_a_draft_may_descend_from_another(exported, vape, vaping):
    child = DraftFrame("f0", "Cloud_chasing", parents=("Vaping",), decision="accept")
    fn = exported([vape], drafts=[child, vaping])
    assert [r.Parent.name for r in fn.frame_relations("Cloud_chasing")] == ["Vaping"]


def test_an_undecided_draft_stays_out(exported, make_proposal, vape, vaping):
    fn = exported([vape, make_proposal()], drafts=[replace(vaping, decision="")])
    assert list(fn.frame_ids_and_names().values()) == ["Ingestion"]


def test_an_expansions_frame_comes_along_with_its_id(
    tmp_path, exported, make_proposal, vape, vaping
):
    first = exported([vape], drafts=[vaping])
    second = exported([make_proposal("juul.v", "Vaping")], "second", expansion=tmp_path / "out")
    assert second.lus()[0].frame.ID == first.frame("Vaping").ID


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "INGESTION"}, "already a frame"),
        ({"name": "Vaping/smoking"}, "cannot name a frame"),
        ({"name": "vaping it"}, "as Vaping_it"),
        ({"parents": ("Vaping",)}, "Choose another parent"),
    ],
)
def test_a_faulty_draft_is_refused(exported, vape, vaping, changes, message):
    with pytest.raises(InputError, match=message):
        exported([vape], drafts=[replace(vaping, **changes)])
