"""Frames of the reviewer's own, and the order by keyness."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from fnexpand import InputError, export
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewElement, NewRelation
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.storage import files
from fnexpand.review import server

expect.set_options(timeout=30_000)


def test_a_frame_that_is_defined_in_the_page_exports_as_xml_and_yaml(
    page, address, path, tmp_path, open_export
):
    page.goto(f"{address}#drafts=f1")
    page.get_by_role("button", name="Define").click()
    for name in ("Scroler", "<b>"):
        page.get_by_role("button", name="Add an element").click()
        page.keyboard.type(name)
    page.get_by_label("Its definition").first.fill("Who <i>scrolls</i>.")
    page.get_by_role("checkbox").last.uncheck()
    page.get_by_role("button", name="Add a relation").click()
    page.keyboard.type("reading activity")
    page.get_by_label("Map Scroler to").select_option("Reader")
    page.get_by_label("Element", exact=True).first.fill("Scroller")
    page.keyboard.press("Enter")
    expect(page.locator("#structure [role=alert]")).to_contain_text("element 2: '<b>' cannot")
    page.get_by_label("Element", exact=True).last.fill("Feed")
    page.keyboard.press("Enter")
    expect(page.locator("#detail")).to_contain_text("Scroller core Who <i>scrolls</i>.")
    expect(page.locator("#detail")).to_contain_text("leaves its core Text")
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_have_text("Accepted Doomscroll")

    frame = open_export(export(path, tmp_path / "out").folder).frame("Doomscroll")
    assert {name: fe.coreType for name, fe in frame.FE.items()} == {
        "Scroller": "Core",
        "Feed": "Peripheral",
    }
    ((mapping,),) = (relation.feRelations for relation in frame.frameRelations)
    assert (mapping.superFE.name, mapping.subFE.name) == ("Reader", "Scroller")
    assert "Scroller: Reader" in (tmp_path / "out/frames.yaml").read_text()


def test_the_list_sorts_by_keyness(page, address, path):
    file = files.read(path)
    keyed = [replace(p, keyness=float(len(p.lu))) for p in file.proposals]
    files.write(path, replace(file, proposals=keyed))
    page.goto(address)
    expect(page.locator("#detail h2")).to_have_text("snarf.v")
    page.get_by_label("Order").select_option("keyness")
    page.get_by_label("Part of speech").select_option(".v")
    names = ["doomscroll.v", "skedadle.v", "snarf.v", "yoink.v"]
    expect(page.locator(".row strong")).to_have_text(names)


def test_review_takes_a_file_of_frames_in(tmp_path, run_command, monkeypatch):
    monkeypatch.setattr(server.BaseWSGIServer, "serve_forever", lambda self: self.server_close())
    (sheet := tmp_path / "p.csv").write_text("lu,frame,decision\ndebtor.n,owing,accept\n")
    (tmp_path / "frames.yaml").write_text("- {name: Owing, elements: [Debtor]}")
    run_command(
        "review", sheet, "--no-browser", "--as", "Ann", "--frames", tmp_path / "frames.yaml"
    )
    file = files.read(sheet)
    assert [(d.name, d.elements) for d in file.frames] == [("Owing", (NewElement("Debtor"),))]
    assert file.final_frame(file.proposals[0]) == "Owing"


def test_a_relation_between_drafts_follows_their_edits(path):
    frames = FrameNames(Lexicon())
    file = edits.create_frame(files.read(path), "Lurking", frames)
    lurking = file.frames[-1].id
    file = edits.shape_draft(file, lurking, [], [NewRelation("using", "doomscroll")], frames)
    with pytest.raises(InputError, match="cycle: Doomscroll > Lurking > Doomscroll"):
        edits.shape_draft(file, "f1", [], [NewRelation("Subframe", "Lurking")], frames)
    file = edits.rename_draft(file, "f1", "Scrolling", frames)
    assert file.frames[-1].relations == (NewRelation("Using", "Scrolling"),)
    assert edits.delete_draft(file, "f1").frames[-1].relations == ()
