"""FrameNet's XML in the small: its elements, its dates, and text that NLTK reads back whole."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from lxml import etree

from fnexpand.errors import InputError
from fnexpand.lexicon.release import NAMESPACE
from fnexpand.proposals.decisions.rulings import moment, now

Element = etree._Element

#: What stands in `cBy`, where the release has its authors' initials.
CREATOR = "fnexpand"

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NOT_CHARACTERS = re.compile("[\ud800-\udfff\ufffe\uffff]")
_STRIPPED_BY_NLTK = re.compile(r'</?(?:t|fen|fex|m|ment|ex|gov|x|def-root)>|<fex name="[^"]+">')
_ANGLE_QUOTES = str.maketrans("<>", "‹›")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def plain_text(text: str) -> str:
    """The text, character for character, without what XML refuses or NLTK would drop."""
    text = _NOT_CHARACTERS.sub("\ufffd", _CONTROLS.sub(" ", text))
    return _STRIPPED_BY_NLTK.sub(lambda markup: markup[0].translate(_ANGLE_QUOTES), text)


def timestamp(written: str = "") -> str:
    """A time in ISO 8601, or else the present, as FrameNet writes it whatever the locale."""
    try:
        time = moment(written or now())
    except ValueError:
        raise InputError(f"{written[:40]!r} is not a time. Write it as {now()}.") from None
    return f"{time:%m/%d}/{time.year:04} {time:%H:%M:%S} UTC {_WEEKDAYS[time.weekday()]}"


def tag(name: str) -> str:
    return f"{{{NAMESPACE}}}{name}"


def document(name: str, sheet: str = "", /, **attributes: object) -> Element:
    """A root element, with one of the release's style sheets: by default, that of its name."""
    # NLTK reads no prefixes, so FrameNet's namespace is the default one.
    namespaces: Any = {None: NAMESPACE}
    root = etree.Element(tag(name), _attributes(attributes), nsmap=namespaces)
    root.addprevious(etree.PI("xml-stylesheet", f'type="text/xsl" href="{sheet or name}.xsl"'))
    return root


def add(parent: Element, name: str, text: str | None = None, /, **attributes: object) -> Element:
    child = etree.SubElement(parent, tag(name), _attributes(attributes))
    child.text = text
    return child


def remove(elements: list[Element]) -> None:
    for element in elements:
        parent = element.getparent()
        assert parent is not None
        parent.remove(element)


def save(root: Element, path: Path) -> None:
    etree.indent(root, "    ")
    path.write_bytes(
        b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        + etree.tostring(root.getroottree(), encoding="UTF-8", pretty_print=True)
    )


def _attributes(values: dict[str, object]) -> dict[str, str]:
    return {name: _attribute(value) for name, value in values.items() if value is not None}


def _attribute(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else plain_text(str(value))
    # NLTK takes every attribute of digits for a number, and fails on a digit such as ².
    return "".join(str(unicodedata.digit(c)) for c in text) if text.isdigit() else text
