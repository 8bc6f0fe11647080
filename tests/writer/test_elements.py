"""Frame elements and valences in an LU's file."""

from dataclasses import replace

import pytest
from lxml import etree

from fnexpand import DraftFrame, Example, InputError, export, framenet
from fnexpand.elements.valences import frame_patterns
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewElement
from fnexpand.records import Element


def example(text, frame="Ingestion", *, checked=False, target="snarfed", **elements):
    def place(words):
        return ((text.index(words), text.index(words) + len(words)),)

    marked = tuple(Element(name, place(words)) for name, words in elements.items())
    return Example(text, place(target), "", marked, frame, checked)


ACTIVE = example("The boy snarfed the cake.", Ingestor="The boy", Ingestibles="the cake")
AGAIN = example("She snarfed a pie.", checked=True, Ingestor="She", Ingestibles="a pie")
PASSIVE = example("The cake was snarfed by a dog.", Ingestibles="The cake", Ingestor="by a dog")
BARE = Example("They snarfed it.", ((5, 12),))


@pytest.fixture
def exported(tmp_path, small_release, make_proposal, open_export):
    def run(*examples, frame="Ingestion", **options):
        proposal = make_proposal(frame=frame, examples=examples, decision="accept", decided_by="rv")
        summary = export([proposal], tmp_path / "out", framenet=small_release, **options)
        (lu,) = open_export(tmp_path / "out").lus("snarf")
        return lu, summary

    return run


@pytest.mark.parametrize("merged", [False, True])
def test_nltk_reads_and_prints_every_layer(exported, merged):
    lu, _ = exported(PASSIVE, AGAIN, BARE, merged=merged)
    passive, checked, bare = lu.exemplars
    assert passive.FE == ([(0, 8, "Ingestibles"), (21, 29, "Ingestor")], {})
    assert passive.GF == [(0, 8, "Ext"), (21, 29, "Dep")]
    assert passive.PT == [(0, 8, "NP"), (21, 29, "PP")]
    assert (passive.POS_tagset, passive.POS[:2]) == ("PENN", [(0, 3, "DT"), (4, 8, "NN")])
    assert (bare.FE, bare.POS) == (([], {}), [])
    for sentence, mark in ((passive, ("AUTO_APP", "fnexpand")), (checked, ("MANUAL", "rv"))):
        (layer,) = (x for x in sentence.frameAnnotation.layer if x.name == "FE")
        assert {(sentence.frameAnnotation.status, label.cBy) for label in layer.label} == {mark}
        assert [x.feID for x in layer.label] == [lu.frame.FE[x.name].ID for x in layer.label]
    guessed = (x for x in checked.frameAnnotation.layer if x.name in ("GF", "PT"))
    assert {label.cBy for layer in guessed for label in layer.label} == {"fnexpand"}
    assert "3 sentences" in str(lu)
    assert "Ingestor" in str(passive) and "Ingestor" in str(passive.frameAnnotation)
    assert "VBD" in str(passive.annotationSet[0])


def test_the_valences_count_the_annotation_sets(exported, tmp_path, small_release):
    lu, _ = exported(ACTIVE, AGAIN, PASSIVE, BARE)
    active, again, passive, _ = (sentence.frameAnnotation.ID for sentence in lu.exemplars)
    found = [
        (
            [fe.get("name") for fe in group.iterfind("{*}FE")],
            group.get("total"),
            {
                " ".join(f"{u.get('PT')}.{u.get('GF')}" for u in p.iterfind("{*}valenceUnit")): {
                    int(one.get("ID")) for one in p.iterfind("{*}annoSet")
                }
                for p in group.iterfind("{*}pattern")
            },
        )
        for group in etree.parse(tmp_path / f"out/lu/lu{lu.ID}.xml").find("{*}valences")
    ]
    both = {active, again}
    assert found == [
        (["Ingestibles"], "3", {"NP.Ext": {passive}, "NP.Obj": both}),
        (["Ingestor"], "3", {"NP.Ext": both, "PP[by].Dep": {passive}}),
        (["Ingestibles", "Ingestor"], "3", {"NP.Ext PP[by].Dep": {passive}, "NP.Obj NP.Ext": both}),
    ]
    before, after = (
        frame_patterns(Lexicon(small_release, e), "Ingestion") for e in (None, tmp_path / "out")
    )
    assert sorted((after - before).values()) == [1, 2]
    assert framenet.with_expansion(tmp_path / "out").lu(lu.ID).exemplars[0].GF[1] == (16, 24, "Obj")


@pytest.mark.parametrize("examples", [(), (BARE,)])
def test_an_lu_without_elements_has_empty_valences(exported, tmp_path, examples):
    lu, _ = exported(*examples)
    assert len(etree.parse(tmp_path / f"out/lu/lu{lu.ID}.xml").find("{*}valences")) == 0


def test_an_element_that_is_the_target_has_no_function(exported):
    lu, _ = exported(example("A snarfer ate.", target="snarfer", Ingestor="snarfer"))
    (sentence,) = lu.exemplars
    assert (sentence.FE[0], sentence.GF, sentence.PT) == ([(2, 9, "Ingestor")], [], [])


@pytest.mark.parametrize(
    "stale", [replace(AGAIN, frame="Theft"), example("She snarfed it.", checked=True, Thief="She")]
)
def test_another_frames_elements_are_never_written(exported, stale):
    lu, summary = exported(stale)
    assert (lu.exemplars[0].FE[0], lu.exemplars[0].frameAnnotation.status) == ([], "AUTO_APP")
    assert "--elements" in summary.warnings[0]


def test_on_request_only_the_stale_and_the_bare_are_labelled(exported):
    odd = example("We snarfed lunch.", checked=True, Place="We")
    lu, summary = exported(odd, replace(AGAIN, frame="Theft"), BARE, elements=True)
    kept, *fresh = lu.exemplars
    assert (kept.FE[0], summary.warnings) == ([(0, 2, "Place")], ())
    for sentence in fresh:
        assert sentence.frameAnnotation.status == "AUTO_APP"
        assert (sentence.FE[0][0][2], sentence.GF[0][2]) == ("Ingestor", "Ext")


def test_a_new_frames_elements_have_its_ids(exported):
    roles = (NewElement("Glutton"), NewElement("Meal"))
    draft = DraftFrame("f1", "Gorging", "To gorge.", decision="accept", elements=roles)
    marked = example("She snarfed a pie.", "Gorging", Glutton="She", Meal="a pie")
    lu, _ = exported(marked, frame="Gorging", drafts=[draft])
    (layer,) = (x for x in lu.exemplars[0].frameAnnotation.layer if x.name == "FE")
    assert {x.name: x.feID for x in layer.label} == {n: fe.ID for n, fe in lu.frame.FE.items()}


@pytest.mark.parametrize("spans", [[(0, 3), (2, 5)], [(12, 99)], [(3, 4)], [(5, 5)]])
def test_elements_that_overlap_or_mark_nothing_are_refused(exported, tmp_path, spans):
    elements = tuple(Element("Ingestor", (span,)) for span in spans)
    with pytest.raises(InputError, match=r"snarf\.v has elements at"):
        exported(replace(AGAIN, elements=elements))
    assert not (tmp_path / "out").exists()
