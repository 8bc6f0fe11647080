"""The two reports as a reader uses them, on made-up records."""

import random
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from fnexpand.report import frame_space, tagged

LONG = "Interrupt_process_of_transition_to_a_very_long_situation"
PHONE = {"width": 360, "height": 700}
# The elements under this selector whose text runs past their box, or past the window.
CUT = """(selector) => [...document.querySelectorAll(selector)].filter((e) =>
  e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth).length"""
# WCAG's ratio of each one's text to its background. A canvas turns any colour into sRGB.
CONTRASTS = """(selector) => [...document.querySelectorAll(selector)].map((e) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d"), style = getComputedStyle(e);
  const light = [style.color, style.backgroundColor].map((colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) =>
      v <= 10 ? v / 3294.6 : ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(...light) / Math.min(...light);
})"""


@pytest.fixture
def show(page, tmp_path):
    def show(content):
        (tmp_path / "page.html").write_text(content, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    return show


@pytest.fixture
def text(show):
    """Every fortieth of 200 paragraphs has the frame `LONG`, and the others a known word."""
    pieces = []
    for number in range(200):
        frame, status = ("Motion", "known") if number % 40 else (LONG, "assigned")
        record = {"lu": f"word{number}.v", "status": status, "frame": frame, "offsets": [[3, 10]]}
        record |= {"confidence": 0.8, "anomaly_score": 0.1}
        record["candidates"] = [{"frame": frame, "probability": 0.8}]
        pieces.append(("a.txt", "He snarfed it.\n\n", [record]))
    return show("".join(tagged.render(pieces)))


@pytest.fixture
def atlas(show):
    rng = random.Random(0)

    def spot():
        return {"x": rng.random(), "y": rng.random(), "nearest": [[n, 0.5] for n in range(8)]}

    frames = [
        {"name": f"Frame_{n:03}", "sentences": 300 - n, "silhouette": 0, "add": 1, **spot()}
        for n in range(300)
    ]
    words = [{"lu": f"word{n:02}.n", "frame": None, "count": 1, **spot()} for n in range(60)]
    counts = dict.fromkeys(("sentences", "frames", "documents", "corpora", "proposals"), 60)
    return show(frame_space.render([], {"e": frames}, {"e": words}, counts))


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_keyboard_goes_through_a_frames_targets(text):
    text.locator(f"aside [value={LONG}]").press("Enter")
    for key, place, word in [(None, 1, 0), ("Enter", 2, 40), ("p", 1, 0), ("p", 5, 160)]:
        if key:
            text.keyboard.press(key)
        expect(text.get_by_role("status")).to_have_text(f"{LONG} {place} of 5")
        expect(text.locator(f"#t{word}")).to_be_in_viewport()
        expect(text.get_by_role("heading", name=f"word{word}.v")).to_be_visible()
    text.get_by_role("button", name="Previous").press("Enter")
    text.keyboard.press("Enter")
    expect(text.get_by_role("status")).to_contain_text("3 of 5")
    assert text.evaluate(CUT, "aside button span, #card li span") == 0
    text.keyboard.press("Escape")
    expect(text.locator(f"aside [value={LONG}]")).to_be_focused()


def test_a_hidden_status_has_no_rows_and_a_word_out_of_view_no_card(text):
    text.locator("aside [value=Motion]").click()
    text.get_by_label("known").uncheck()
    expect(text.locator("aside button:visible")).to_have_text(["assigned 5", f"{LONG} 5"])
    expect(text.locator("#stepper")).to_be_hidden()
    text.locator("#t0").focus()
    expect(text.locator("#card")).to_be_visible()
    text.evaluate("scrollTo(0, 2000)")
    expect(text.locator("#card")).to_be_hidden()


def test_on_a_phone_the_summary_comes_first_and_nothing_is_cut(text):
    text.set_viewport_size(PHONE)
    expect(text.locator(f"aside [value={LONG}]")).to_be_in_viewport()
    text.locator(f"aside [value={LONG}]").click()
    text.get_by_role("button", name="Next").click()
    expect(text.locator("#t40")).to_be_in_viewport()
    assert text.evaluate(CUT, "aside button span, #card li span, #stepper, .current") == 0


def test_a_name_on_the_map_opens_its_own_frame(atlas):
    for number in range(0, 20, 4):
        name = atlas.locator("#map text").nth(number)
        expected = name.text_content()
        atlas.mouse.click(*middle(name))
        expect(atlas.locator("#panel h3")).to_have_text(expected)
        atlas.keyboard.press("Escape")


def test_a_double_click_keeps_its_dot_under_the_pointer(atlas):
    atlas.get_by_label("Search the map").fill("Frame_007")
    dot = atlas.locator("#map path", has_text="Frame_007")
    place = middle(dot)
    for _ in range(3):
        atlas.mouse.dblclick(*place)
        expect(atlas.locator("#panel h3")).to_have_text("Frame_007")
        assert middle(dot) == pytest.approx(place, abs=3)
        place = middle(dot)


def test_search_finds_hidden_words_and_brings_matches_into_view(atlas):
    for _ in range(4):
        atlas.get_by_label("Zoom in").click()
    atlas.get_by_label("Search the map").fill("Frame_12")
    box = atlas.locator("#map").bounding_box()
    places = [middle(dot) for dot in atlas.locator("#map .lit").all()]
    assert len(places) == 10
    assert all(
        0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"] for x, y in places
    )
    atlas.get_by_label("anomalies").uncheck()
    atlas.get_by_label("Search the map").fill("word")
    atlas.get_by_role("button", name="word59.n anomalous · hidden").click()
    expect(atlas.get_by_label("anomalies")).to_be_checked()
    expect(atlas.locator("#panel h3")).to_have_text("word59.n")


def test_a_new_list_starts_at_its_top(atlas):
    atlas.locator("#panel button").last.scroll_into_view_if_needed()
    assert atlas.evaluate("panel.scrollTop") > 0
    atlas.get_by_label("Search the map").fill("Frame")
    assert atlas.evaluate("panel.scrollTop") == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_targets_elements_are_shown_under_their_names(show, scheme):
    def record(lu, start, end, *elements):
        scores = {"confidence": 0.8, "anomaly_score": 0.1, "candidates": []}
        named = [
            {"name": name, "text": "<i>", "offsets": parts, "confidence": 0.9}
            for name, *parts in elements
        ]
        where = {"offsets": [[start, end]], "elements": named}
        return {"lu": lu, "status": "known", "frame": "Giving", **scores, **where}

    text = "I gave him a red\ncup today."
    give = [("Donor", [0, 1]), ("Recipient", [7, 10]), ("Theme", [11, 16], [17, 20])]
    records = [record("give.v", 2, 6, *give), record("red.a", 13, 16, ("Entity", [17, 20]))]
    page = show("".join(tagged.render([("a.txt", text, records)])))
    page.emulate_media(color_scheme=scheme)
    before = page.locator("#t1").bounding_box()
    page.locator("#t0").focus()
    expect(page.locator("#roles span")).to_have_text(["Donor", "Recipient", "Theme"])
    expect(page.locator("main .painted")).to_have_text(["I", "him", "a ", "red", "cup"])
    expect(page.locator("#card .elements li").first).to_have_text("Donor <i>0.90")
    boxes = [role.bounding_box() for role in page.locator("#roles span").all()]
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(boxes))
    assert page.locator("#t1").bounding_box() == before
    assert min(page.evaluate(CONTRASTS, "#roles span, main .painted")) >= 4.5
    page.keyboard.press("Tab")
    expect(page.locator("main .painted")).to_have_text(["cup"])
    page.keyboard.press("Escape")
    expect(page.locator(".painted")).to_have_count(0)
