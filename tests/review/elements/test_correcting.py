"""Correcting frame elements in Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

from fnexpand.lexicon.new_frames import NewElement
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.proposals.storage.store import Store
from fnexpand.records import Element


def saves(page, message):
    expect(page.get_by_role("status")).to_have_text(message, timeout=30_000)


def spans(path):
    example = files.read(path).by_id["snarf"].examples[0]
    return {e.name: e.as_record(example.text)["text"] for e in example.elements}


def colour(locator):
    return locator.first.evaluate("node => getComputedStyle(node).borderBottomColor")


def test_elements_are_named_and_coloured_as_in_the_frames_own_sentences(opened):
    expect(opened.locator("#sentences .sentence .role")).to_have_text(
        ["Ingestor", "Ingestibles?", "Ingestor"]
    )
    expect(opened.locator(".valences .verdict").first).to_contain_text("✓", timeout=30_000)
    ours = [colour(opened.locator(f"#sentences [title^={n}]")) for n in ("Ingestor", "Ingestibles")]
    opened.keyboard.press("v")
    theirs = [colour(opened.locator(f"#reading [title={n}]")) for n in ("Ingestor", "Ingestibles")]
    assert ours == theirs
    assert ours[0] != ours[1]


def test_reading_another_frame_shows_the_word_in_it_and_saves_nothing(opened, path):
    before = path.read_bytes()
    opened.get_by_title("Read Theft").click()
    expect(opened.locator("#trial .sentence .role")).to_have_text(
        ["Perpetrator?"] * 2, timeout=30_000
    )
    expect(opened.locator("#trial .valences")).to_contain_text("Perpetrator NP.Ext")
    assert path.read_bytes() == before


def test_a_noun_is_not_faulted_for_lacking_the_patterns_of_verbs(opened, path, make_proposal):
    noun = make_proposal("haul.n", "The grain [haul] was good.", 9, "Food_gathering")
    [example] = noun.examples
    crop = (Element("Crop", ((4, 9),)),)
    example = replace(example, elements=crop, frame="Food_gathering")
    files.write(path, ProposalFile([replace(noun, examples=(example,))]))
    opened.reload()
    expect(opened.locator("#valences")).to_contain_text("other parts of speech", timeout=30_000)
    expect(opened.locator("#valences")).to_contain_text("Crop N.Dep")
    expect(opened.locator("#valences")).not_to_contain_text("✕")


def test_sentences_are_corrected_passed_and_dropped_by_keyboard(opened, path):
    opened.wait_for_selector("#sentences li")
    for key in ("l", "ArrowRight", "Shift+ArrowRight", "Enter"):
        opened.keyboard.press(key)
    opened.wait_for_selector("dialog[open]")
    opened.keyboard.type("mann\n")
    saves(opened, "Marked “He snarfed” as Manner")
    assert spans(path) == {"Manner": "He snarfed", "Ingestibles": "the cake"}
    for key in ("ArrowRight", "Delete"):
        opened.keyboard.press(key)
    saves(opened, "Unmarked “the cake”")
    for key in ("ArrowDown", "p"):
        opened.keyboard.press(key)
    expect(opened.locator("#sentences .verdict")).to_have_text(["✓ checked"] * 2)
    opened.keyboard.press("x")
    expect(opened.locator("#sentences li")).to_have_count(1)
    opened.keyboard.type("uuu")
    saves(opened, "Undone: Unmarked “the cake”")
    assert [e.checked for e in files.read(path).by_id["snarf"].examples] == [True, False]


def test_an_edit_elsewhere_cuts_no_drag_short_and_leaves_the_names_on_offer(opened, path):
    opened.wait_for_selector(".valences")
    first = opened.locator("#sentences li").first
    first.get_by_text("snarfed", exact=True).hover()
    opened.mouse.down()
    with opened.expect_response("**/api/proposal?*"):
        Store(path).update(lambda file: edits.redefine(file, "snarf", "to gobble"))
    opened.wait_for_timeout(200)
    first.get_by_text("cake", exact=True).hover()
    opened.mouse.up()
    expect(opened.locator("#detail .definition")).to_have_text("to gobble")
    first.get_by_role("button", name="Manner").click()
    saves(opened, "Marked “snarfed the cake” as Manner")


def test_a_correction_follows_an_element_that_is_renamed_in_the_page(opened, path):
    def define(file):
        word = file.by_id["doomscroll"]
        we = (Element("Reader", ((0, 2),)),)
        example = replace(word.examples[0], elements=we, frame="Doomscroll", checked=True)
        draft = replace(file.frames[0], members=(word.id,), elements=(NewElement("Reader"),))
        return ProposalFile([replace(word, examples=(example,))], [draft])

    Store(path).update(define)
    opened.reload()
    opened.wait_for_selector("#sentences li")
    opened.keyboard.type("ds")
    opened.get_by_label("Element", exact=True).fill("User")
    opened.keyboard.press("Enter")
    saves(opened, "Saved the elements and relations of Doomscroll")
    [example] = files.read(path).proposals[0].examples
    assert (example.checked, example.elements) == (True, (Element("User", ((0, 2),)),))


def test_spans_are_corrected_by_pointer_after_a_character_beyond_utf_16(opened, path):
    opened.wait_for_selector(".valences")
    first = opened.locator("#sentences li").first
    box = first.get_by_text("cake", exact=True).bounding_box()
    middle = box["y"] + box["height"] / 2
    opened.mouse.move(box["x"] + box["width"] / 3, middle)
    opened.mouse.down()
    opened.mouse.move(box["x"] + box["width"] - 1, middle)
    opened.mouse.up()
    first.get_by_role("button", name="Ingestibles").click()
    saves(opened, "Marked “cake” as Ingestibles")
    first.locator(".sentence .role").first.click()
    first.get_by_role("button", name="Source").click()
    saves(opened, "Marked “He” as Source")
    assert spans(path) == {"Source": "He", "Ingestibles": "cake"}

    opened.keyboard.type("2k")
    expect(opened.locator("#sentences .sentence .role")).to_have_text(["Perpetrator?"] * 2)
    opened.keyboard.press("u")
    expect(first.locator(".sentence .role")).to_have_text(["Source", "Ingestibles"])
