import json
import random

import pytest
from lxml import html

from fnexpand.report.tagged import render


def record(lu, *offsets, frame="Ingestion"):
    return {
        "lu": lu,
        "status": "assigned" if frame else "anomalous",
        "frame": frame,
        "confidence": 0.8,
        "anomaly_score": 0.1,
        "candidates": [{"frame": "Ingestion", "probability": 0.8}],
        "offsets": [list(part) for part in offsets],
    }


def parse(*pieces):
    return html.fromstring("".join(render(pieces)))


def marked(page):
    """The words under each label, by its LU."""
    words = {}
    for label in page.find_class("label"):
        marks = page.iterfind(".//mark[@data-tags]")
        own = (mark.text for mark in marks if label.get("id")[1:] in mark.get("data-tags").split())
        words[json.loads(label.get("data-record"))["lu"]] = "".join(own)
    return words


def text_of(page):
    for label in page.find_class("label"):
        label.drop_tree()
    return "".join(block.text_content() for block in page.find_class("text"))


def test_a_split_target_has_one_label_after_its_last_part():
    records = [record("spin up.v", (3, 7), (19, 21)), record("server.n", (12, 18), frame=None)]
    page = parse(("a.txt", "We spun the server up.", records))
    assert marked(page) == {"spin up.v": "spunup", "server.n": "server"}
    assert [label.text for label in page.find_class("label")] == ["anomalous", "Ingestion"]


@pytest.mark.parametrize("seed", range(20))
def test_any_targets_leave_the_text_as_it_was(seed):
    rng = random.Random(seed)
    pieces, expected = [], {}
    for _ in range(3):
        text = "".join(rng.choices(["a", "é", "😀", "<b>", "&amp;", '"', " ", "\n", "{}"], k=30))
        records = []
        for _ in range(4):
            a, b, c, d = sorted(rng.sample(range(len(text) + 1), 4))
            records.append(record(f"word{len(expected)}.v", (a, b), (c, d)))
            expected[records[-1]["lu"]] = text[a:b] + text[c:d]
        pieces.append(("a.txt", text, records))
    page = parse(*pieces)
    assert marked(page) == expected
    assert text_of(page) == "".join(text for _, text, _ in pieces)


def test_pieces_of_one_source_are_one_document_and_the_summary_counts_them_all():
    piece = "He snarfed it.\n", [record("snarf.v", (3, 10))]
    page = parse(("a.txt", *piece), ("a.txt", *piece), ("-", *piece))
    assert page.xpath("//section/h2/text()") == ["a.txt", "standard input"]
    assert page.xpath("//aside//span/text()") == ["assigned", "3", "Ingestion", "3"]


def test_only_a_break_inside_a_sentence_is_reflowed():
    page = parse(("a.txt", "A title\n\nan old\nline ends.\nAnother.", []))
    assert [span.tail for span in page.find_class("reflowed")] == ["line ends.\nAnother."]


def test_the_page_streams():
    pieces = iter([("a.txt", "First.\n", []), ("a.txt", "Second.\n", []), ("b.txt", "Third.", [])])
    assert any("First." in chunk for chunk in render(pieces))
    assert list(pieces)[-1][1] == "Third."


def test_no_text_gives_a_page_that_says_so():
    assert parse().findtext(".//main/p") == "There was no text."
