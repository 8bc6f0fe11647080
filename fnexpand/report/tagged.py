"""A text with its frames marked, as one HTML page that needs no other file."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any

from markupsafe import Markup, escape

from fnexpand.report.pages import template

Record = Mapping[str, Any]
Piece = tuple[str, str, Iterable[Record]]

_MARK = Markup('<mark class="{}" data-tags="{}">{}</mark>')
_ELEMENT = Markup('<span data-elements="{}">{}</span>')
_LABEL = Markup('<button class="label {}" id="t{}" data-record="{}">{}</button>')
_UNBROKEN = Markup('<span class="unbroken">{}</span>')
_REFLOWED = Markup('<span class="reflowed">{}</span>')
# Labels lengthen lines, so a hard-wrapped text would be ragged if its breaks were obeyed.
_HARD_WRAP = re.compile(r"(?<![\r\n])\r?\n(?=[a-z])")
_SHOWN = ("lu", "status", "frame", "confidence", "anomaly_score", "candidates")
_SHOWN_OF_ELEMENT = ("name", "text", "confidence")


def render(texts: Iterable[Piece]) -> Iterator[str]:
    """Yield the page bit by bit, holding one piece of text at a time.

    Each piece is a source's name, a text, and the `tag` records whose offsets index that text.
    Consecutive pieces with one source are one document.
    """
    marker = _Marker()
    documents = (
        (source, ((marker.mark(text, records), text.endswith("\n")) for _, text, records in pieces))
        for source, pieces in groupby(texts, key=lambda piece: piece[0])
    )
    return template("tagged.html").generate(documents=documents, totals=marker)


@dataclass
class _Marker:
    """Marks texts, and counts what it marked for the summary that ends the page."""

    statuses: Counter[str] = field(default_factory=Counter)
    frames: Counter[str] = field(default_factory=Counter)
    has_elements: bool = False

    def mark(self, text: str, records: Iterable[Record]) -> Markup:
        """Cut the text wherever a target starts or ends, since HTML's elements cannot overlap.

        Each stretch names the tags that cover it, and a label follows the last part of each. It
        names the frame elements that cover it too, each by its tag's number and its own.
        """
        tags = dict(enumerate(records, start=self.statuses.total()))
        starts: defaultdict[int, set[int]] = defaultdict(set)
        ends: defaultdict[int, set[int]] = defaultdict(set)
        for number, record in tags.items():
            self.statuses[record["status"]] += 1
            if record["frame"]:
                self.frames[record["frame"]] += 1
            for start, end in record["offsets"]:
                starts[start].add(number)
                ends[end].add(number)
        edges = _element_edges(tags)
        self.has_elements |= bool(edges)

        wraps = dict(match.span() for match in _HARD_WRAP.finditer(text))
        parts: list[Markup] = []
        covering: set[int] = set()
        elements: set[str] = set()
        done = 0
        for cut in sorted({*starts, *ends, *edges, *wraps, *wraps.values(), len(text)}):
            if covering:
                statuses = " ".join(sorted({tags[number]["status"] for number in covering}))
                numbers = " ".join(map(str, sorted(covering)))
                parts.append(_MARK.format(statuses, numbers, text[done:cut]))
            elif wraps.get(done) == cut:
                parts.append(_REFLOWED.format(text[done:cut]))
            else:
                parts.append(escape(text[done:cut]))
            if elements:
                parts[-1] = _ELEMENT.format(" ".join(sorted(elements)), parts[-1])
            last = [n for n in sorted(ends[cut]) if cut == max(e for _, e in tags[n]["offsets"])]
            if last:
                labels = Markup().join(_label(number, tags[number]) for number in last)
                parts[-1] = _UNBROKEN.format(parts[-1] + labels)
            covering = (covering - ends[cut]) | starts[cut]
            elements ^= edges.get(cut, set())
            done = cut
        return Markup().join(parts)


def _element_edges(tags: Mapping[int, Record]) -> dict[int, set[str]]:
    """The frame elements that start or end at each place."""
    edges: dict[int, set[str]] = defaultdict(set)
    for number, record in tags.items():
        for own, element in enumerate(record.get("elements", ())):
            for edge in chain(*element["offsets"]):
                edges[edge] ^= {f"{number}-{own}"}
    return edges


def _label(number: int, record: Record) -> Markup:
    fields = {key: record[key] for key in _SHOWN}
    if "elements" in record:
        fields["elements"] = [{k: e[k] for k in _SHOWN_OF_ELEMENT} for e in record["elements"]]
    shown = json.dumps(fields, separators=(",", ":"))
    return _LABEL.format(record["status"], number, shown, record["frame"] or "anomalous")
