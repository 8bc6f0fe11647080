"""Correcting frame elements in Chromium."""

from playwright.sync_api import expect

from fnexpand.proposals.storage import files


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
