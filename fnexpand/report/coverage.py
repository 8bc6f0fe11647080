"""The page of `fnexpand coverage`: a chart to save, its figures, and the most frequent gaps."""

import base64
from collections.abc import Sequence
from typing import NamedTuple

from fnexpand.corpus.coverage import CLASSES
from fnexpand.records import Record
from fnexpand.report.pages import template


class _Class(NamedTuple):
    key: str
    label: str
    fill: str
    ink: str


# Each fill is lighter than the one before, so that the chart also reads in grey.
_CLASSES = [
    _Class(key, *style)
    for key, style in zip(
        CLASSES,
        [
            ("In the release", "#173f73", "#fff"),
            ("Added by expansions", "#13876a", "#fff"),
            ("Listed in another sense", "#e3a23c", "#000"),
            ("Missing, a frame fits", "#c3c9d1", "#000"),
            ("Missing, none fits", "#eceef1", "#000"),
        ],
        strict=True,
    )
]
_PARTS = {"all": "All", "n": "Nouns", "v": "Verbs", "a": "Adjectives", "adv": "Adverbs"}


def render(records: Sequence[Record], texts: Sequence[str], expansions: Sequence[str]) -> str:
    shared = {"records": records, "classes": _CLASSES, "parts": _PARTS}
    chart = template("coverage.svg").render(shared)
    saved = base64.b64encode(chart.encode()).decode()
    return template("coverage.html").render(shared, saved=saved, texts=texts, expansions=expansions)
