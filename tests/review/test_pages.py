"""Both pages in Chromium."""

import re
import subprocess
import sys
from dataclasses import replace

import nltk
import pytest
from click.testing import CliRunner
from nltk.corpus.reader import FramenetCorpusReader
from playwright.sync_api import expect

from fnexpand.cli import main
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.records import DraftFrame, ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.proposals.storage.store import Store
from fnexpand.records import NO_DEFINITION, Example
from fnexpand.report.tagged import render

MARKUP = "</script><script>document.title = 'ran'</script><img src=x onerror=\"alert('&amp;')\">"

expect.set_options(timeout=30_000)


def shows(page, name):
    expect(page.locator("#detail h2")).to_have_text(name)


def saves(page, message):
    expect(page.get_by_role("status")).to_have_text(message)


def answer(page, key, text, definition=""):
    """Open a dialog by its key, type into it, and confirm."""
    page.keyboard.press(key)
    page.wait_for_selector("dialog[open]")
    page.keyboard.type(text)
    if definition:
        page.keyboard.press("Tab")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(definition)
    page.keyboard.press("Enter")


@pytest.fixture
def exported(path, tmp_path, monkeypatch):
    def export():
        folder = str(tmp_path / "out")
        result = CliRunner().invoke(main, ["export", str(path), "-o", folder, "--accepted-only"])
        assert result.exit_code == 0, result.output
        monkeypatch.setattr(nltk.data, "path", [folder, *nltk.data.path])
        return FramenetCorpusReader(folder, [])

    return export


@pytest.fixture
def command(path):
    arguments = [sys.executable, "-m", "fnexpand", "review", path, "--no-browser", "--as", "Bo"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        yield process
        process.kill()


@pytest.mark.parametrize("path", ["p.jsonl", "p.csv"], indirect=True)
def test_decisions_by_keyboard_survive_a_reload_and_a_kill_and_reach_nltk(page, command, exported):
    page.goto(re.search(r"http://\S+", command.stdout.readline())[0])
    shows(page, "snarf.v")
    expect(page.locator("mark")).to_have_text("snarfed")
    expect(page.locator(".frame .number")).to_have_text(["0.50", "0.25", "0.13", "0.06", "0.03"])
    expect(page.locator(".frame").first).to_contain_text("An Ingestor consumes food")
    expect(page.locator(".neighbours")).to_contain_text("gobble.v")

    page.keyboard.type("ar2r")
    saves(page, "Rejected skedadle.v")
    page.reload()
    shows(page, "doomscroll.v")
    expect(page.locator("#progress")).to_have_text("4 of 6 decided")
    page.keyboard.press("u")
    saves(page, "Undone: Rejected skedadle.v")
    answer(page, "e", "skedaddle.v", "run away")
    saves(page, "Edited skedaddle.v")
    answer(page, "f", "flee")
    saves(page, "Accepted skedaddle.v in Fleeing")
    page.keyboard.press("5")
    saves(page, "Accepted doomscroll.v in Reading_activity")

    command.kill()
    command.wait()
    page.keyboard.press("a")
    expect(page.locator("#problem")).to_contain_text("The server has stopped")
    expect(page.locator(".badge")).to_have_text("Undecided")

    units = {lu.name: lu for lu in exported().lus()}
    assert {name: lu.frame.name for name, lu in units.items()} == {
        "snarf.v": "Ingestion",
        "yoink.v": "Theft",
        "skedaddle.v": "Fleeing",
        "doomscroll.v": "Reading_activity",
    }
    assert {lu.cBy for lu in units.values()} == {"Bo"}
    assert units["skedaddle.v"].definition.endswith("run away")
    [sentence] = units["snarf.v"].exemplars
    assert [sentence.text[start:end] for start, end in sentence.Target] == ["snarfed"]


def test_drafts_are_renamed_regrouped_created_and_exported(page, address, exported):
    page.goto(address)
    shows(page, "snarf.v")
    page.keyboard.press("d")
    shows(page, "Doomscroll")
    answer(page, "e", "Theft")
    expect(page.locator("#editor [role=alert]")).to_contain_text("already a frame Theft")
    page.get_by_label("Name").fill("online life")
    page.keyboard.press("Enter")
    shows(page, "Online_life")
    page.keyboard.type("5a")
    saves(page, "Accepted Online_life")

    answer(page, "n", "Labels", "A sign that groups messages.")
    shows(page, "Labels")
    answer(page, "m", "hasht")
    saves(page, "Moved hashtag.n to Labels")
    answer(page, "f", "text")
    saves(page, "Made Text the parent of Labels")
    page.keyboard.press("a")
    saves(page, "Accepted Labels")
    page.get_by_role("button", name="hashtag.n", exact=True).click()
    shows(page, "hashtag.n")
    page.keyboard.type("aka")
    saves(page, "Accepted doomscroll.v in Online_life")

    framenet = exported()
    units = {lu.name: lu.frame.name for lu in framenet.lus()}
    assert units == {"doomscroll.v": "Online_life", "hashtag.n": "Labels"}
    parents = {r.subFrameName: r.superFrameName for r in framenet.frame_relations()}
    assert (parents["Online_life"], parents["Labels"]) == ("Reading_activity", "Text")


def test_a_decision_is_not_shown_until_it_is_saved(page, address):
    page.goto(address)
    shows(page, "snarf.v")
    held = []
    page.route("**/api/proposal", lambda route: held.append(route))
    with page.expect_request("**/api/proposal"):
        page.keyboard.type("aaa")
    saves(page, "Saving…")
    shows(page, "snarf.v")
    expect(page.locator(".accept")).to_have_count(0)
    held[0].fulfill(status=400, json={"error": "The disk is full."})
    expect(page.locator("#problem")).to_have_text("The disk is full.")
    page.keyboard.press("j")
    shows(page, "blorp.n")
    assert len(held) == 1
    expect(page.locator(".accept")).to_have_count(0)


def test_a_second_tab_overwrites_nothing_and_catches_up(page, address, path):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(address)
        shows(tab, "snarf.v")
    page.keyboard.press("a")
    saves(page, "Accepted snarf.v in Ingestion")
    other.keyboard.type("jr")
    for tab in (page, other):
        expect(tab.locator("#progress")).to_have_text("2 of 6 decided")
    decided = {p.lu: p.decision for p in files.read(path).proposals if p.decision}
    assert decided == {"snarf.v": "accept", "blorp.n": "reject"}


def test_a_long_list_is_drawn_in_part_and_searched_in_full(page, address, path, make_proposal):
    many = [make_proposal(f"word{n}.v", count=2_000 - n) for n in range(1_000)]
    files.write(path, ProposalFile([*many, *files.read(path).proposals]))
    page.goto(address)
    shows(page, "word0.v")
    page.keyboard.press("End")
    shows(page, "hashtag.n")
    expect(page.locator(".row[aria-selected=true]")).to_be_in_viewport()
    assert page.locator(".row").count() < 60
    page.locator("#list").evaluate("list => list.scrollTop = 3000")
    Store(path).update(lambda file: edits.decide(file, "word3", "reject"))
    expect(page.locator("#progress")).to_contain_text("1 of")
    assert page.locator("#list").evaluate("list => list.scrollTop") == 3000
    page.keyboard.type("/WORD777\na")
    saves(page, "Accepted word777.v in Ingestion")

    page.get_by_label("Search").fill("")
    page.get_by_label("Status").select_option("Anomalous")
    expect(page.locator(".row strong")).to_have_text(["doomscroll.v", "hashtag.n"])
    page.get_by_label("Part of speech").select_option("Nouns")
    expect(page.locator(".row strong")).to_have_text(["hashtag.n"])
    page.get_by_label("Decision").select_option("Accepted")
    page.get_by_role("button", name="Show all").click()
    shows(page, "word0.v")


def test_markup_stays_text_on_the_review_page(page, address, path, make_proposal):
    example = Example(f"Go {MARKUP}", ((0, 2),), MARKUP)
    proposal = replace(make_proposal("go.v", frame=None), definition=MARKUP, examples=(example,))
    opinion = dict.fromkeys(["by", "frame", "reason"], MARKUP) | {"definition": f"{MARKUP}."}
    proposal = replace(proposal, opinions=({**opinion, "decision": "accept"},))
    files.write(path, ProposalFile([proposal], [DraftFrame("f1", "Go", MARKUP, ("go",))]))
    page.goto(address)
    for name in ("go.v", "Go"):
        shows(page, name)
        expect(page.locator(".sentence")).to_have_text(example.text)
        expect(page.locator(".definition")).to_have_text(MARKUP)
        assert page.locator("body script, img").count() == 0
        page.keyboard.press("d")


def decided(path):
    return {p.lu: (p.decision, p.frame) for p in files.read(path).proposals if p.decision}


@pytest.fixture
def opened(page, address):
    page.goto(address)
    shows(page, "snarf.v")
    return page


@pytest.mark.parametrize("path", ["p.csv"], indirect=True)
def test_drafts_and_clearing_make_no_acceptance_and_drop_none(opened, path):
    page, before = opened, files.read(path)
    page.keyboard.press("End")
    page.keyboard.type("2c")
    saves(page, "Cleared the decision on hashtag.n")
    assert files.read(path) == before

    page.keyboard.press("Home")
    page.keyboard.type("2d")
    shows(page, "Doomscroll")
    page.keyboard.press("m")
    expect(page.locator("#choices li", has_text="snarf.v")).to_contain_text("accepted")
    page.keyboard.type("snarf\n")
    expect(page.locator("#notice")).to_have_text("snarf.v stays accepted in Theft.")
    answer(page, "m", "yoink")
    page.get_by_role("button", name="Accept yoink.v").click()
    expect(page.locator("#notice")).to_contain_text("Not exported until the draft Doomscroll is")
    page.get_by_role("button", name="Remove yoink.v").click()
    expect(page.locator("#notice")).to_have_text("yoink.v is undecided again.")
    page.keyboard.press("b")
    saves(page, "Accepted 2 words")
    page.keyboard.press("x")
    expect(page.locator("#notice")).to_have_text("2 accepted words are undecided again.")
    assert decided(path) == {"snarf.v": ("accept", "Theft")}


def test_what_the_export_will_lack_is_said_and_marked(opened):
    page = opened
    answer(page, "e", "eat.v")
    saves(page, "Edited eat.v")
    page.keyboard.press("a")
    expect(page.locator("#notice")).to_contain_text("Not exported: Ingestion already has eat.v.")
    expect(page.locator(".row:has(.caveat) strong")).to_have_text(["eat.v"])
    page.keyboard.type("da")
    expect(page.locator("#problem")).to_contain_text("Doomscroll needs a parent")
    page.keyboard.type("2a")
    expect(page.locator("#notice")).to_contain_text("No word is accepted in Doomscroll")


def test_a_refused_save_or_undo_loses_nothing(opened, path):
    page = opened
    page.keyboard.type("ar")
    saves(page, "Rejected blorp.n")
    away = path.rename(path.with_name("away"))
    page.keyboard.press("u")
    saves(page, "Not saved")
    away.rename(path).chmod(0o444)
    page.keyboard.press("a")
    expect(page.locator("#problem")).to_contain_text("read-only")
    path.chmod(0o644)
    page.keyboard.press("u")
    saves(page, "Undone: Rejected blorp.n")
    assert decided(path) == {"snarf.v": ("accept", "Ingestion")}

    page.evaluate("sessionStorage.run = 'an earlier server'")
    page.reload()
    shows(page, "blorp.n")
    expect(page.locator("#undo")).to_be_disabled()


def test_reading_a_frame_decides_nothing(opened, path):
    page, reading = opened, opened.locator("#reading")
    page.locator(".frame .gloss").nth(1).click()
    for text in ("Perpetrator", "steal.v", "Inherits from"):
        expect(reading).to_contain_text(text)
    expect(reading.locator(".sentence mark")).to_have_count(5)
    page.keyboard.type("a1")
    page.keyboard.press("ArrowRight")
    expect(reading).to_contain_text("Self_mover")
    page.keyboard.press("Escape")
    page.locator(".neighbours button").click()
    reading.get_by_role("button", name="Manipulation").click()
    expect(reading.locator("h2")).to_have_text("Manipulation")
    page.keyboard.press("Escape")
    page.keyboard.press("f")
    page.locator("#picker input").fill("purlo")
    page.locator("#choices .gloss").first.click()
    expect(reading.locator("h2")).to_have_text("Theft")
    page.keyboard.press("Escape")
    assert decided(path) == {}
    page.get_by_text("Choose", exact=True).first.click()
    saves(page, "Accepted snarf.v in Theft")


def test_many_are_accepted_after_a_sample_and_undone_at_once(opened, path):
    page = opened
    page.keyboard.type("rb")
    expect(page.get_by_role("button", name="Accept 0 words")).to_be_disabled()
    page.get_by_label("confidence of at least").fill("0.5")
    page.keyboard.press("Enter")
    expect(page.locator("#bulk mark")).to_have_count(3)
    page.get_by_role("button", name="Accept 3 words").click()
    saves(page, "Accepted 3 words")
    accepted = dict.fromkeys(["blorp.n", "yoink.v", "skedadle.v"], ("accept", "Ingestion"))
    assert decided(path) == accepted | {"snarf.v": ("reject", "Ingestion")}
    page.keyboard.press("u")
    saves(page, "Undone: Accepted 3 words")
    assert decided(path).keys() == {"snarf.v"}


def test_a_word_is_added_and_escape_keeps_what_was_typed(opened, path):
    page = opened
    page.keyboard.press("w")
    page.get_by_label("Name").fill("nick.v")
    page.get_by_label("A sentence with the word").fill("Someone nicked it.")
    for key in ("Escape", "Escape", "Enter"):
        page.keyboard.press(key)
    shows(page, "nick.v")
    expect(page.locator("#detail mark")).to_have_text("nicked")
    expect(page.locator("#editor")).to_be_hidden()
    answer(page, "a", "theft")
    saves(page, "Accepted nick.v in Theft")
    page.keyboard.type("uu")
    saves(page, "Undone: Added nick.v")
    assert len(files.read(path).proposals) == page.locator(".row").count() == 6


def test_opinions_are_listed_and_taken(page, address, path, make_proposal):
    def view(by, frame, **more):
        return {"by": by, "decision": "accept", "frame": frame, "reason": "", **more}

    views = {
        "nab.v": (view("m", "Theft", model=True, definition="to seize"),),
        "nosh.v": (view("m", "Ingestion", model=True),),
        "zoom.v": (view("Bo", "Self_motion"), view("Cy", "Sending")),
    }
    words = (replace(make_proposal(lu), definition=NO_DEFINITION) for lu in views)
    files.write(path, ProposalFile([replace(p, opinions=views[p.lu]) for p in words]))
    page.goto(address)
    page.get_by_label("Status").select_option("Disputed")
    expect(page.locator(".row strong")).to_have_text(["zoom.v"])
    page.locator(".opinions li", has_text="Cy").get_by_text("Accept there").click()
    saves(page, "Accepted zoom.v in Sending")
    page.get_by_label("Status").select_option("Model differs")
    expect(page.locator(".row strong")).to_have_text(["nab.v"])
    page.get_by_label("Status").press("o")
    saves(page, "Accepted nab.v in Theft")
    nab = files.read(path).by_id["nab"]
    assert (nab.decided_by, nab.definition) == ("Ann", "to seize")


def test_the_search_ranks_and_lasts_through_a_reload_and_back(opened, path, make_proposal):
    page, old = opened, files.read(path)
    words = [make_proposal(lu, count=n) for n, lu in enumerate(["gène.n", "genetic.a"], 1)]
    files.write(path, ProposalFile([*old.proposals, *words], old.frames))
    page.reload()
    page.get_by_label("Search").fill("doomscroll")
    expect(page.locator(".row strong")).to_have_text(["doomscroll.v"])
    page.get_by_label("Search").fill("gene")
    shows(page, "gène.n")
    page.reload()
    expect(page.locator(".row strong")).to_have_text(["gène.n", "genetic.a"])
    page.keyboard.press("d")
    shows(page, "Doomscroll")
    page.go_back()
    expect(page.locator(".row strong")).to_have_text(["gène.n", "genetic.a"])


def test_buttons_are_whole_and_take_quick_clicks_in_a_narrow_window(opened, path):
    page = opened
    page.set_viewport_size({"width": 760, "height": 700})
    reject = page.get_by_role("button", name="Reject", exact=True)
    reject.click()
    saves(page, "Rejected snarf.v")
    page.wait_for_timeout(400)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    saves(page, "Rejected blorp.n")
    page.keyboard.type("d1a")
    saves(page, "Accepted Doomscroll")
    for part in page.locator("#actions span, #saved").all():
        assert part.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_tagged_page_keeps_markup_as_text_and_explains_a_target(page, tmp_path, make_proposal):
    proposal = replace(make_proposal("snarf.v"), lu=MARKUP)
    record = vars(proposal) | {"offsets": [[3, 10]]}
    file = tmp_path / "tagged.html"
    file.write_text("".join(render([(MARKUP, f"He snarfed {MARKUP}", [record])])), encoding="utf-8")
    page.goto(file.as_uri())
    expect(page.locator("section h2")).to_have_text(MARKUP)
    expect(page.locator(".text")).to_have_text(f"He snarfedIngestion {MARKUP}")
    page.locator("main mark").hover()
    expect(page.locator("#card h3")).to_have_text(MARKUP)
    expect(page.locator("#card li")).to_have_count(5)
    assert page.title() != "ran"
    assert page.locator("img").count() == 0
    page.get_by_role("checkbox", name="assigned").uncheck()
    expect(page.locator(".label")).to_be_hidden()
