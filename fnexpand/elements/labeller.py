"""Marks the frame elements of a target in its sentence."""

from typing import NamedTuple

from fnexpand.elements.parses import Parse
from fnexpand.records import Offsets


class Question(NamedTuple):
    parse: Parse
    target: Offsets
    frame: str
